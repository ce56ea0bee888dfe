// Just enough of SPIR-V to say what a module holds.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Whether an instruction of four words has this opcode and this last word, and `third` unless that is 0.
static inline int has(const void *module, size_t bytes, uint32_t opcode, uint32_t third, uint32_t last) {
  const uint32_t *words = (const uint32_t *)module;
  for (size_t at = 5; at < bytes / 4; at += words[at] >> 16)
    if (words[at] == (4u << 16 | opcode) && (!third || words[at + 2] == third) && words[at + 3] == last) return 1;
  return 0;
}

enum { OP_CONSTANT = 43, OP_DECORATE = 71, BINDING = 33 };

static inline int has_constant(const void *module, size_t bytes, uint32_t value) {
  return has(module, bytes, OP_CONSTANT, 0, value);
}

static inline int has_binding(const void *module, size_t bytes, uint32_t binding) {
  return has(module, bytes, OP_DECORATE, BINDING, binding);
}

#version 450
// run: -V --target-env vulkan1.1 -g0 --spirv-dis
// The shader only stores a half, so it must not need the Float16 capability for the constant.
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Halves { float16_t halves[]; };

void main() { halves[0] = float16_t(1.5); }

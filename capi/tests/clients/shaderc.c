// A client of libshaderc.
#include <assert.h>
#include <shaderc/shaderc.h>
#include <string.h>

#include "spirv.h"

static shaderc_include_result *resolve(void *held, const char *name, int type, const char *asking, size_t depth) {
  static shaderc_include_result found = {"n.h", 3, "#define N (M + 1)", 17, NULL};
  assert(!strcmp(name, "n.h") && type == shaderc_include_type_relative && !strcmp(asking, "a.comp") && depth == 1);
  ++*(int *)held;
  return &found;
}

static void release(void *held, shaderc_include_result *result) { --*(int *)held; }

int main(void) {
  const char *source = "#version 450\n#include \"n.h\"\nbuffer B { int x; };\nvoid main() { x = N; }";
  int held = 0;
  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_include_callbacks(options, resolve, release, &held);
  shaderc_compile_options_set_auto_bind_uniforms(options, true);
  shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_storage_buffer, 7);

  shaderc_compilation_result_t result =
      shaderc_compile_into_spv(compiler, source, strlen(source), shaderc_compute_shader, "a.comp", "main", options);
  assert(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_compilation_error);
  assert(strstr(shaderc_result_get_error_message(result), "a.comp:4: error"));
  shaderc_result_release(result);

  shaderc_compile_options_add_macro_definition(options, "M", 1, "41", 2);
  result = shaderc_compile_into_spv(compiler, source, strlen(source), shaderc_compute_shader, "a.comp", "main", options);
  const char *module = shaderc_result_get_bytes(result);
  size_t size = shaderc_result_get_length(result);
  assert(has_constant(module, size, 42) && has_binding(module, size, 7) && held == 0);
  shaderc_result_release(result);

  int version;
  shaderc_profile profile;
  assert(shaderc_parse_version_profile("310es", &version, &profile) && version == 310 && profile == shaderc_profile_es);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
}

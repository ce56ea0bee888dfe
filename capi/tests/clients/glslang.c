// A client of glslang's C interface. What it asserts holds for glslang's own library too.
#include <assert.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdio.h>
#include <string.h>

#include "spirv.h"

static glsl_include_result_t *include(void *held, const char *name, const char *asking, size_t depth) {
  static glsl_include_result_t found = {"lib/n.h", "const int N = M + 1;\n", 21};
  assert(!strcmp(name, "n.h") && !strcmp(asking, "") && depth == 1);
  ++*(int *)held;
  return &found;
}

static int release(void *held, glsl_include_result_t *result) { return --*(int *)held; }

static glslang_input_t input_of(glslang_stage_t stage, const char *code) {
  return (glslang_input_t){
      .language = GLSLANG_SOURCE_GLSL, .stage = stage, .code = code,
      .client = GLSLANG_CLIENT_VULKAN, .client_version = GLSLANG_TARGET_VULKAN_1_2,
      .target_language = GLSLANG_TARGET_SPV, .target_language_version = GLSLANG_TARGET_SPV_1_4,
      .default_version = 100, .default_profile = GLSLANG_NO_PROFILE, .resource = glslang_default_resource()};
}

static void parse(glslang_shader_t *shader, const glslang_input_t *input) {
  int is_parsed = glslang_shader_preprocess(shader, input) && glslang_shader_parse(shader, input);
  fputs(glslang_shader_get_info_log(shader), stderr);
  assert(is_parsed);
}

static glslang_program_t *link_all(glslang_shader_t **shaders, int count) {
  glslang_program_t *program = glslang_program_create();
  for (int index = 0; index < count; index++) glslang_program_add_shader(program, shaders[index]);
  assert(glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT));
  assert(glslang_program_map_io(program));
  return program;
}

#define MODULE(program) glslang_program_SPIRV_get_ptr(program), 4 * glslang_program_SPIRV_get_size(program)

static void a_preamble_and_includes_reach_the_module(void) {
  glslang_input_t input = input_of(GLSLANG_STAGE_COMPUTE,
      "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"n.h\"\n"
      "layout(binding = 1) buffer B { int y; };\nvoid main() { y = N; }");
  int held = 0;
  input.callbacks = (glsl_include_callbacks_t){.include_local = include, .free_include_result = release};
  input.callbacks_ctx = &held;
  glslang_shader_t *shader = glslang_shader_create(&input);
  glslang_shader_set_preamble(shader, "#define M 41\n");
  glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_SSBO, 6);
  parse(shader, &input);
  assert(strstr(glslang_shader_get_preprocessed_code(shader), "41 + 1") && held == 0);
  glslang_program_t *program = link_all(&shader, 1);
  glslang_program_SPIRV_generate(program, GLSLANG_STAGE_COMPUTE);
  assert(!glslang_program_SPIRV_get_messages(program) && glslang_program_SPIRV_get_ptr(program)[1] == GLSLANG_TARGET_SPV_1_4);
  assert(has_constant(MODULE(program), 42) && has_binding(MODULE(program), 7));
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

static void stages_agree_on_bindings(void) {
  const char *code = "#version 450\n#ifdef VERTEX\nuniform A { vec4 a; };\n#endif\nuniform B { vec4 b; };\n"
                     "#ifdef VERTEX\nvoid main() { gl_Position = a + b; }\n"
                     "#else\nlayout(location = 0) out vec4 c;\nvoid main() { c = b; }\n#endif\n";
  glslang_input_t inputs[] = {input_of(GLSLANG_STAGE_VERTEX, code), input_of(GLSLANG_STAGE_FRAGMENT, code)};
  glslang_shader_t *shaders[2];
  for (int index = 0; index < 2; index++) {
    shaders[index] = glslang_shader_create(&inputs[index]);
    glslang_shader_set_preamble(shaders[index], index ? "" : "#define VERTEX\n");
    glslang_shader_set_options(shaders[index], GLSLANG_SHADER_AUTO_MAP_BINDINGS);
    parse(shaders[index], &inputs[index]);
  }
  glslang_program_t *program = link_all(shaders, 2);
  glslang_mapper_t *mapper = glslang_glsl_mapper_create();
  glslang_resolver_t *resolver = glslang_glsl_resolver_create(program, GLSLANG_STAGE_VERTEX);
  assert(glslang_program_map_io_with_resolver_and_mapper(program, resolver, mapper));
  glslang_program_SPIRV_generate(program, GLSLANG_STAGE_FRAGMENT);
  assert(has_binding(MODULE(program), 1));
  glslang_glsl_resolver_delete(resolver);
  glslang_glsl_mapper_delete(mapper);
  glslang_program_delete(program);
  for (int index = 0; index < 2; index++) glslang_shader_delete(shaders[index]);
}

static void hlsl_has_its_entry_point(void) {
  glslang_input_t input = input_of(GLSLANG_STAGE_FRAGMENT, "uint go() : SV_Target { return 42; }");
  input.language = GLSLANG_SOURCE_HLSL;
  input.messages = GLSLANG_MSG_READ_HLSL_BIT;
  glslang_shader_t *shader = glslang_shader_create(&input);
  glslang_shader_set_entry_point(shader, "go");
  parse(shader, &input);
  glslang_program_t *program = link_all(&shader, 1);
  glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_FRAGMENT, &(glslang_spv_options_t){.optimize_size = true});
  assert(has_constant(MODULE(program), 42));
  glslang_program_delete(program);
  glslang_shader_delete(shader);
}

static void limits_are_checked(void) {
  glslang_resource_t limits = *glslang_default_resource();
  assert(limits.max_samples == 4 && limits.max_dual_source_draw_buffers_ext == 1 && limits.limits.while_loops);
  glslang_decode_resource_limits(&limits, (char[]){"MaxComputeWorkGroupSizeX 8\n"});
  assert(limits.max_compute_work_group_size_x == 8);
  glslang_input_t input = input_of(GLSLANG_STAGE_COMPUTE, "#version 450\n\nlayout(local_size_x = 9) in;\nvoid main() {}");
  input.resource = &limits;
  glslang_shader_t *shader = glslang_shader_create(&input);
  assert(glslang_shader_preprocess(shader, &input) && !glslang_shader_parse(shader, &input));
  assert(strstr(glslang_shader_get_info_log(shader), "ERROR: 0:3:"));
  glslang_shader_delete(shader);
}

int main(void) {
  assert(glslang_initialize_process());
  a_preamble_and_includes_reach_the_module();
  stages_agree_on_bindings();
  hlsl_has_its_entry_point();
  limits_are_checked();
  glslang_finalize_process();
}

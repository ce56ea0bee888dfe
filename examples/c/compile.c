/* Compiles a shader with an include through the C API, and prints its assembly.
 *
 *     capi/install out
 *     cc examples/c/compile.c -Iout/include -Lout/lib -Wl,-rpath,out/lib -lshaderc -o compile && ./compile
 */
#include <shaderc/shaderc.h>
#include <stdio.h>
#include <string.h>

static const char SOURCE[] =
    "#version 450\n"
    "#include \"palette.glsl\"\n"
    "layout(location = 0) out vec4 target;\n"
    "void main() { target = ORANGE * GAIN; }\n";

static const char PALETTE[] = "const vec4 ORANGE = vec4(1.0, 0.5, 0.0, 1.0);\n";

static shaderc_include_result *resolve(void *user_data, const char *requested, int type,
                                       const char *requesting, size_t depth) {
    static shaderc_include_result palette = {"palette.glsl", 12, PALETTE, sizeof PALETTE - 1, NULL};
    static shaderc_include_result missing = {"", 0, "no such file", 12, NULL};
    (void)user_data, (void)type, (void)requesting, (void)depth;
    return strcmp(requested, palette.source_name) == 0 ? &palette : &missing;
}

static void release(void *user_data, shaderc_include_result *result) {
    (void)user_data, (void)result;
}

int main(void) {
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_add_macro_definition(options, "GAIN", 4, "0.5", 3);
    shaderc_compile_options_set_include_callbacks(options, resolve, release, NULL);

    shaderc_compilation_result_t result = shaderc_compile_into_spv_assembly(
        compiler, SOURCE, sizeof SOURCE - 1, shaderc_fragment_shader, "flat.frag", "main", options);
    bool compiled = shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
    fputs(shaderc_result_get_error_message(result), stderr);
    fwrite(shaderc_result_get_bytes(result), 1, shaderc_result_get_length(result), stdout);

    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return compiled ? 0 : 1;
}

// run: -V -D -e main -DVULKAN=1 --spirv-dis
// glslang's HLSL has the macros of GLSL 5.00, and a build may still define one itself.
#if __VERSION__ != 500 || !GL_core_profile || !GL_FRAGMENT_SHADER || VULKAN != 1
#error a macro of glslang's is missing
#endif
#ifdef __hlsl_dx_compiler
#error this is not DXC's dialect
#endif

float main() : SV_Target { return 1; }

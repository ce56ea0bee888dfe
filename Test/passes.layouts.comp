#version 450
// run: -V --target-env vulkan1.2 -O -g0 --spirv-dis
// The copy of `palette` changes its layout, but one element is read in place. Nothing reads `scratch`.
struct Palette { float gain; float shades[16]; };
layout(binding = 0) buffer Results { float result; };
layout(binding = 1) uniform Scene { Palette palette; };
shared float scratch;

void main() {
    Palette copy = palette;
    scratch = copy.gain;
    result = copy.shades[gl_LocalInvocationIndex];
}

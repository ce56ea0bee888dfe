#version 450
// run: -V -O -g0 --spirv-dis
// words: 3 2 1 9
layout(binding = 0) buffer Vectors { uvec4 vectors[]; };

void main() {
    uvec4 source = vectors[2] + uvec4(0, 1, 2, 3), result;
    result.x = source.w;
    result.yz = source.xyz.zy;
    result.w = 9;
    vectors[0] = result;
}

// run: -V --spirv-dis
// words: 30 2 10 20
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { ivec4 results[]; };

void main() {
    ivec4 v = ivec4(1, 2, 3, 4);
    v.zwx = ivec3(10, 20, 30);
    results[0].wzyx.yxzw = v.zwyx;
}

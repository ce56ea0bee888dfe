// run: -V --spirv-dis
// words: 1 0 3
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

struct Pair { float key; ivec2 values[2]; };

void main() {
    Pair a = Pair(0.0, ivec2[](ivec2(1), ivec2(2))), b = { -0.0, { { 1, 1 }, { 2, 2 } } };
    results[0] = int(a == b);
    b.values[1].y++;
    results[1] = int(a == b);
    results[2] = b.values[b.values.length() - 1].y;
}

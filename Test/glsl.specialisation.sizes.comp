// run: -V --spirv-dis
// words: 9 4
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

layout(constant_id = 7) const int COUNT = 4;
shared int cells[2 * COUNT + 1];

void main() {
    results[0] = cells.length();
    results[1] = COUNT;
}

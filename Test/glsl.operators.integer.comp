// run: -V --spirv-dis
// words: -3 -4 2147483644 1 -2147483648 1
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

void main() {
    int seven = 7 + results[0];
    results[0] = -seven / 2;
    results[1] = -seven >> 1;
    results[2] = int(uint(-seven) >> 1);
    results[3] = seven % 3;
    results[4] = 2147483641 + seven;
    results[5] = int(-seven > 1u);
}

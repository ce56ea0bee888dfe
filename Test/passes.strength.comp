#version 450
// run: -V -O -g0 --spirv-dis
// words: 35 42 28 49 63 0 42
// Each of the first four products is one stride from an earlier one. The fifth is two strides away,
// and the last cannot see the one in the branch.
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    int row = int(words[8]) + int(gl_LocalInvocationIndex) ^ 5;
    uint stride = words[9] ^ 7;
    words[0] = row * stride;
    words[1] = (row + 1) * stride;
    words[2] = stride * (row - 1);
    words[3] = (uint(row) + 2) * stride;
    words[4] = (row + 4) * stride;
    uint column = words[10] ^ 5;
    if (row == 0) words[5] = column * stride;
    words[6] = (column + 1) * stride;
}

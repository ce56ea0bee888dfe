#version 450
// run: -V -O -g0 --spirv-dis
// words: 3 9
// When a branch becomes a select, its test comes last, but for what the arms read.
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint n = words[8] ^ 7, half_ = 0, next = 0;
    if ((n & 1) != 0) half_ = n >> 1;
    words[0] = half_;
    if ((n & 8) == 0) next = (n & 8) + 9;
    words[1] = next;
}

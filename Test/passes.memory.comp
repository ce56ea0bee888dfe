#version 450
// run: -V -O -g0 --spirv-dis
// words: 2 2 7 7
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint zero = words[9];
    words[0] = 1;         // overwritten unseen
    words[0] = 2;
    words[1] = words[0];  // known
    words[2] = 5;
    words[zero + 2] = 7;  // may be the same word
    words[3] = words[2];
}

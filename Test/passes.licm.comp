#version 450
// run: -V -O -g0 --spirv-dis
// words: 25 26 27
// The square leaves the loop. The load stays, since the loop may write it, and so does the division.
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint n = words[8] + 5, zero = words[9];
    for (uint i = 0; i < 3; i++) words[i] = n * n + i + words[10];
    for (uint i = 0; i < zero; i++) words[i] = n / zero;
}

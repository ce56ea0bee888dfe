#version 450
// run: -V -O -g0 --spirv-dis
// words: 8 13
layout(binding = 0) buffer Words { uint words[]; };

uint previous = 1;

// The two values swap on each trip, so their phis must be read before either is written.
void main() {
    uint current = 1;
    for (uint i = words[9]; i < 6; i++) {
        if (i == 2) continue;
        uint sum = previous + current;
        previous = current;
        current = sum;
    }
    words[0] = previous;
    words[1] = current;
}

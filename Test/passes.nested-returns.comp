#version 450
// run: -V -O -g0 --spirv-dis
// words: 1 12 7
// What follows an early return becomes its `else`, with no switch.
layout(binding = 0) buffer Words { uint words[]; };

void classify(uint slot, uint n) {
    if (n == 0) { words[slot] = 1; return; }
    if (n > 5) {
        words[slot] = n;
        if (n == 7) return;
    } else {
        words[slot] = n * 4;
    }
}

void main() {
    // With 0, 3 and 7.
    for (uint slot = 0; slot < 3; slot++) classify(slot, slot * 7 / 2);
}

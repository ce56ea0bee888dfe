#version 450
// run: -V -O -g0 --spirv-dis
// words: 4
// The return leaves the loop, and then skips the rest of the inlined body.
layout(binding = 0) buffer Words { uint words[]; };

uint root(uint square) {
    for (uint guess = words[1]; guess < 10; ++guess)
        if (guess * guess == square) return guess;
    return 99;
}

void main() { words[0] = root(16); }

#version 450
// run: -V -O -g0 --spirv-dis
// words: 2
// The table is read where it lies, with no copy in the function.
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint primes[4] = { 2, 3, 5, 7 };
    words[0] = primes[words[1]];
}

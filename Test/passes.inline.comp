#version 450
// run: -V -O -g0 --spirv-dis
// words: 3 9 2
layout(binding = 0) buffer Words { uint words[]; };

// Early returns, one of them from a loop, become breaks.
uint first_multiple(uint of, uint from) {
    if (of == 0) return 2;
    for (uint n = from; n < 100; n++)
        if (n % of == 0) return n;
    return 0;
}

void set(out uint target, uint value) { target = value; }

void main() {
    uint zero = words[9];
    set(words[0], 3);
    words[1] = first_multiple(zero + 3, 7);
    words[2] = first_multiple(0, 7);
}

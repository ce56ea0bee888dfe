#version 450
// run: -V -O -g0 --spirv-dis
// words: 7 4 6
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint zero = words[9], mode = 1, total = 0;
    switch (mode) {
    case 0: total += 100;
    case 1: total += 3;
    case 2: total += 4; break;
    default: total += 100;
    }
    words[0] = total;

    do { words[1] = 4; } while (mode == 0);

    uint chosen;
    if (zero != 0) chosen = 5; else chosen = zero + 6;
    words[2] = chosen;
}

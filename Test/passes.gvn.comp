#version 450
// run: -V -O -g0 --spirv-dis
// words: 1 0 12
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint a = words[8] + 2, b = words[9] + 3;
    if (a < b) words[2] = a * b + b * a;
    // The product above is not visible here, until it is hoisted.
    words[0] = a * b - 5;
}

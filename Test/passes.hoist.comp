#version 450
// run: -V -O -g0 --spirv-dis
// words: 0 36 37
// The square is computed once. The division stays in its branches, since the divisor may be 0.
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint n = words[8] + 6, zero = words[9];
    if (zero != 0) words[0] = n * n / zero;
    if (zero > 1) words[0] += n * n / zero;
    else words[1] = n * n;
    words[2] = n * n + 1;
}

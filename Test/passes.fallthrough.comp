// run: -V -O -g0 --spirv-dis
// words: 11
// The second case has a phi of the sum: 1 if it is chosen, and 10 if it is fallen into.
#version 450
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint sum = 1;
    switch (words[0]) {
    case 0: sum *= 10;
    case 1: sum += 1;
    }
    words[0] = sum;
}

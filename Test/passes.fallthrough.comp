// run: -V -O -g0 --spirv-dis
// words: 11 5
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

    // Only one value is ever given, but it cannot be seen from a later case.
    uint late;
    switch (words[1]) {
    case 0: late = words[2] + 5;
    case 1: words[3] = 1;
    case 2: words[1] = late;
    }
}

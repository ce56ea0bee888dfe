#version 450
// run: -V
// run: -V -O --spirv-dis
// words: 3 3
layout(binding = 0) buffer Words { uint words[]; };

struct Pair { uint first, second; };

// The left side is evaluated before the right (GLSL 4.60, 5.8), for a struct too.
void main() {
    Pair pairs[2] = { Pair(2, 0), Pair(3, 0) };
    uint i = 0;
    pairs[i++] = pairs[i];
    words[0] = pairs[0].first;
    words[1] = pairs[1].first;
}

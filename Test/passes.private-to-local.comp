#version 450
// run: -V -O -g0 --spirv-dis
// words: 7
// Once `advance` is inlined only the entry point uses `state`, so it is a value like any local.
layout(binding = 0) buffer Words { uint words[]; };
uint state = 1;

void advance() { state = state * 2 + 1; }

void main() {
    advance();
    advance();
    words[0] = state;
}

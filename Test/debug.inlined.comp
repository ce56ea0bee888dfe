#version 450
// run: -V -O -gV --spirv-dis
// `doubled` keeps its own scope and line, and has a DebugValue in place of a variable.
layout(binding = 0) buffer Words { uint word; };

uint twice(uint value) {
    uint doubled = value * 2;
    return doubled;
}

void main() { word = twice(word); }

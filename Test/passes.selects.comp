#version 450
// run: -V -O -g0 --spirv-dis
// words: 1.0 -1.0 1
// Arithmetic on a choice of constants is folded into the choice.
layout(binding = 0) buffer Words { vec2 signs; uint count; };

void main() {
    signs = step(0.0, vec2(signs.x, signs.y - 3.0)) * 2.0 - 1.0;
    count = uint(int(count != 0u) * 3 + 1);
}

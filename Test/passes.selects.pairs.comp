#version 450
// run: -V -O -g0 --spirv-dis
// words: 1.0 0.0 0 5 2
// Arithmetic on two choices of constants is one choice, if three of its four outcomes are equal. The
// sum has three different ones.
layout(binding = 0) buffer Words { vec2 inside; uint both, first, sum; };

void main() {
    vec2 uv = inside + vec2(0.5, 1.5);
    inside = step(0.0, uv) * step(uv, vec2(1.0));
    bool yes = both == 0, no = first != 0;
    both = uint(yes) & uint(no);
    first = (yes ? 5 : 0) * (no ? 0 : 1);
    sum = uint(yes) + uint(!no);
}

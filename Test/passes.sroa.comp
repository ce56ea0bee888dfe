#version 450
// run: -V -O -g0 --spirv-dis
// words: 5 7
layout(binding = 0) buffer Words { uint words[]; };

struct Inner { uint fixed_list[2]; uint indexed_list[2]; };
struct Outer { uint unused; Inner inner; };

// Only the list that is indexed by a value stays in memory.
void main() {
    Outer outer;
    outer.inner.fixed_list[1] = 5;
    outer.inner.indexed_list = uint[](7, 8);
    words[1] = outer.inner.indexed_list[words[9]];
    words[0] = outer.inner.fixed_list[1];
}

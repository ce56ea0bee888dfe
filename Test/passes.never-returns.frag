#version 450
// run: -V -O -g0 --spirv-dis
// A function with no return at all, and one that discards after an early return.
layout(location = 0) in float x;
layout(location = 0) out float y;

void drop() { discard; }

void drop_unless(bool keep) {
    if (keep) return;
    discard;
}

void main() {
    if (x < 0.0) drop();
    drop_unless(x < 1.0);
    y = x;
}

#version 450
// run: -V -g0 --spirv-dis
// Outputs are declared in the order of their first uses, and unused ones last.
layout(location = 0) out float unused;
layout(location = 1) out float second;
layout(location = 2) out float first;

void main() {
    first = 1.0;
    second = 2.0;
}

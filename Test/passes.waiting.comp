#version 450
// run: -V -O -g0 --spirv-dis
// The first loop waits for another invocation, and stays. The second has no effect, and goes.
layout(binding = 0) coherent buffer Flag { uint is_ready; };
layout(binding = 1) readonly buffer Plain { uint count; };

void main() {
    while (is_ready == 0) {}
    for (uint index = 0; index < count; ++index) {}
}

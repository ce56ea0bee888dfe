#version 450
// run: -V -O -g0 --spirv-dis
// `near` is known to be bound, so its second test needs no branch. `far` is not.
layout(binding = 0) uniform Near { float low, high; } near;
layout(binding = 1) uniform Far { float limit; } far;
layout(location = 0) in float x;
layout(location = 0) out vec2 inside;

void main() {
    bvec2 both = bvec2(false);
    if (x > near.low) both.x = x < near.high;
    if (x > 1.0) both.y = x < far.limit;
    inside = vec2(both);
}

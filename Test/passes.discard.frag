// run: -V -O --spirv-dis
// The discard stays in the first arm, where drivers look for it.
#version 450
layout(location = 0) flat in uvec2 id;

void main() {
    if (!(id.x != 0 && id.y != 8)) discard;
}

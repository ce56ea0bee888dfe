#version 450
// run: -V -O -g0 --spirv-dis
// words: 1 1
layout(binding = 0) buffer Words { uint words[]; };

layout(binding = 1) uniform sampler2D unused_texture;
uint only_written;

void main() {
    vec4 unused = textureLod(unused_texture, vec2(0), 0);
    for (uint i = 0; i < words[9]; i++) unused += unused;
    only_written = words[8];
    uint old = atomicAdd(words[0], 1);  // its result is unused, but not its effect
    words[1] = 1;
}

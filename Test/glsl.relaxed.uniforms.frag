// run: -V -R --amb --aml --spirv-dis
#version 460
uniform vec4 tint;
layout(binding = 1) uniform atomic_uint drawn;
out vec4 colour;

void main() {
    colour = tint * atomicCounterIncrement(drawn);
}

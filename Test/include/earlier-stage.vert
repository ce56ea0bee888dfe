#version 450
out vec3 colour;
layout(location = 1) out vec2 moved;
out Surface { vec3 normal; } other;
layout(binding = 0) uniform Camera { mat4 view; };
uniform float gain = 1.0;
void main() {}

// run: -l --validate-io include/earlier-stage.vert
#version 450
in vec4 colour;
layout(location = 2) in vec2 moved;
in Surface { vec3 normal; } surface;
in float unwritten;
layout(binding = 1) uniform Camera { mat4 view; };
uniform float gain = 2.0;
out vec4 target;
void main() { target = vec4(unwritten); }

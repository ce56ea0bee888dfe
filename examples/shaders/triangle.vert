#version 450

layout(location = 0) out vec3 colour;

const vec2 corners[3] = {vec2(0.0, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)};

void main() {
    gl_Position = vec4(corners[gl_VertexIndex], 0.0, 1.0);
    colour = vec3(equal(ivec3(gl_VertexIndex), ivec3(0, 1, 2)));
}

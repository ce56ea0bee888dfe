#version 460
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 loose;
precise gl_Position;

void main() {
    vec4 square = a * a;
    gl_Position = square + a;
    loose = a * a + a;
}

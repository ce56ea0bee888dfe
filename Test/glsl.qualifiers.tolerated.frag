#version 330
#extension GL_ARB_shader_image_load_store : require
// Desktop GLSL takes a precision anywhere, and a memory qualifier on a local changes nothing.
layout(location = 0) mediump out vec4 colour;

void main() {
    volatile float level = 0.5;
    colour = vec4(level);
}

#version 450
#extension GL_GOOGLE_include_directive : require
#include "gamma.glsl"

layout(location = 0) in vec3 colour;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(encodeGamma(colour), 1.0);
}

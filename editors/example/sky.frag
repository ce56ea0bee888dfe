#version 450

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 colour;

vec3 sky(float height) {
    return mix(vec3(0.9), vec3(0.2, 0.4, 0.9), height);
}

void main() {
    colour = vec4(sky(normalize(direction).y), 1);
}

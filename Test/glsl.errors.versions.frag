#version 300 es
// run: -C
layout(binding = 0) uniform sampler2D image;
float undecided;

void main() {
    highp float converted = 1;
    textureGather(image, vec2(0));
    subgroupElect();
}

#version 450
layout(binding = 0) buffer Particles { layout(xfb_offset = 0) float age; };

void main() {}

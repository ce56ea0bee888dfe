// Only OpenGL gives a uniform a location.
// run: -V
// run: -G --spirv-dis
#version 450
layout(binding = 0, location = 3) uniform sampler2D map;
void main() { textureSize(map, 0); }

#version 460
layout(location = 0) in mat2 basis;
layout(location = 1) in float overlapping;
out vec4 unplaced;
uniform float loose;
layout(binding = 0) uniform Block { layout(offset = 2) float misaligned; };

void main() {}

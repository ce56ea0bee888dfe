#version 450
// run: -V -O --spirv-dis
// run: glslc -O -fpreserve-bindings -S -o -
// The output stays for the next stage, and `per_sample` because it sets the rate of shading.
layout(location = 0) in float unread;
layout(location = 1) sample in float per_sample;
layout(location = 0) out float unwritten;
layout(binding = 0) uniform sampler unused;

void main() {}

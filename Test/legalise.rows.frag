// run: -V -O --spirv-dis
// A row of an array of arrays can be passed whole, and a specialisation constant can size one.
#version 450
layout(constant_id = 0) const int LAYERS = 2;
layout(binding = 0) uniform sampler2D maps[3][2];
layout(binding = 1) uniform sampler2D masks[4][LAYERS];
layout(push_constant) uniform Choice { int row, column; };
layout(location = 0) out vec4 colour;

vec4 fetch(sampler2D pair[2]) { return texelFetch(pair[column], ivec2(0), 0); }

void main() { colour = fetch(maps[row]) * texelFetch(masks[row][1], ivec2(0), 0); }

#version 460
#extension GL_EXT_scalar_block_layout : require
#define MEMBERS { float a; vec3 b; float c[2]; mat2x3 d; float e; }
layout(binding = 0, std140) buffer Std140 MEMBERS std140;
layout(binding = 1, std430) buffer Std430 MEMBERS std430;
layout(binding = 2, scalar, row_major) buffer Scalar MEMBERS scalars;

void main() {}

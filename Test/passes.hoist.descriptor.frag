#version 450
// run: -V -O -g0 --spirv-dis
// The texture is chosen in each branch, since outside them the index may be out of range.
layout(binding = 0) uniform sampler2D images[4];
layout(push_constant) uniform Material { int index; };
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(0);
    if (index >= 0) colour = texelFetch(images[index], ivec2(0), 0);
    if (index > 0) colour += texelFetch(images[index], ivec2(1), 0);
}

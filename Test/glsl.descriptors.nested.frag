#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Vulkan's arrays of descriptors have one dimension. An array in the block keeps its own.
layout(binding = 0) uniform sampler2D maps[2][3];
layout(binding = 1) uniform Tints { vec4 values[2][2]; } tints[2][2];
layout(location = 0) flat in int layer;
layout(location = 0) out vec4 colour;

void main() {
    colour = texture(maps[1][nonuniformEXT(layer)], vec2(0)) * tints[1][0].values[0][1];
}

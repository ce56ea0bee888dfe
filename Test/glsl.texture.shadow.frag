#version 460
layout(binding = 0) uniform sampler2DShadow depths;
layout(binding = 1) uniform texture2DArray layers;
layout(binding = 2) uniform sampler nearest;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colour;

void main() {
    colour = textureProj(depths, at) * textureGatherOffset(sampler2DArray(layers, nearest), at.xyz, ivec2(1, -1), 2);
}

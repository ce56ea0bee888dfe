#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
layout(push_constant) uniform Arguments { uint start; };
layout(buffer_type) uniform Tint { vec4 tint; };
struct Material { float gain; texture2D albedo; Tint constants; };
layout(heap_offset = start) resourceheap Materials { Material materials[]; };
samplerheap Samplers { sampler linear; };
layout(location = 0) out vec4 colour;

vec4 corner(texture2D image) { return texture(sampler2D(image, linear), vec2(0)); }

void main() {
    colour = corner(materials[2].albedo) * materials[2].constants.tint * materials[2].gain;
}

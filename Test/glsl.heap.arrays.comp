#version 460
#extension GL_EXT_descriptor_heap : require
layout(descriptor_heap, r32ui) uniform uimage2D images[];
layout(descriptor_heap, descriptor_stride = 64) readonly buffer Step { uint size; } steps[];

void main() {
    imageAtomicAdd(images[gl_WorkGroupID.x], ivec2(0), steps[3].size);
}

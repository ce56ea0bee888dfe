#version 460
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; float weight; };
layout(push_constant) uniform Arguments { Node first; };

void main() {
    first.next.weight = first[2].weight;
}

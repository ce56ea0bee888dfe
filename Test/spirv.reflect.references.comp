#version 450
// run: -V --reflect -
// A block that holds an array of references to itself, whose type the module declares forward.
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int value; Node children[2]; };
layout(push_constant) uniform Root { Node root; };

void main() { root.children[1].value = 1; }

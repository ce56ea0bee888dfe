// run: -V -O --target-env vulkan1.2 --spirv-dis
// A reference has no descriptor, so its block's members become coherent. The loop stays.
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Gate { uint is_open; };
layout(push_constant) uniform Roots { Gate gate; };

void wait(coherent Gate watched) { while (watched.is_open == 0) {} }

void main() { wait(gate); }

// run: -V -O --target-env vulkan1.2 --spirv-dis
// run: -V -O --target-env vulkan1.2 --spirv-dis -DMODEL
// The loop stays. A reference has no descriptor, so its block says `Coherent`, or else each access.
#version 450
#extension GL_EXT_buffer_reference : require
#ifdef MODEL
#pragma use_vulkan_memory_model
#endif
layout(buffer_reference) buffer Gate { uint is_open; };
layout(push_constant) uniform Roots { Gate gate; };

void wait(Gate watched) { while (watched.is_open == 0) {} }

void main() {
    coherent Gate shared_gate = gate;
    wait(shared_gate);
}

// run: -V --target-env vulkan1.1 --spirv-dis
// words: 0 0 1 -10 3 -20 6 -30
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Results { ivec2 results[]; };

void main() {
    uint thread = gl_LocalInvocationIndex;
    results[thread] = subgroupExclusiveAdd(ivec2(thread + 1, -10));
}

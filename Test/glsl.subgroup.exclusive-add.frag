// run: -V --target-env vulkan1.1 --spirv-dis
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer Results { ivec2 sum; };

void main() {
    sum = subgroupExclusiveAdd(ivec2(1));
}

#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : enable
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#include "shading.h"

layout (local_size_x = 64) in;
layout (binding = 0) readonly buffer Weights { float16_t weights[]; };
layout (binding = 1, rgba16f) uniform image2D target;
layout (push_constant) uniform Parameters { uint columns; uint stride; } p;

shared vec4 sums[gl_WorkGroupSize.x];

void main()
{
    const uint lane = gl_LocalInvocationID.x;
    uint state = gl_GlobalInvocationID.x + 1;
    sums[lane] = vec4(0.0f);
    [[unroll]] for (uint column = lane; column < p.columns; column += 64) {
        const vec3 direction = sample_hemisphere(decode_normal(vec2(lane / 8, lane % 8) / 8.0), state);
        sums[lane].xyz += direction * float(weights[gl_WorkGroupID.y * p.stride + column]);
    }
    for (uint width = 32; width > 0; width >>= 1) {
        barrier();
        if (lane < width) {
            sums[lane] += sums[lane + width];
        }
    }
    imageStore(target, ivec2(gl_WorkGroupID.xy), unpack_unorm(pack_unorm(sums[0])));
}

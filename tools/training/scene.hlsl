#include "shading.h"

struct Camera
{
    float4x4 view_projection;
    float3 position;
    float exposure;
    uint2 resolution;
    uint flags;

    inline bool is_orthographic() { return HAS_FLAG(flags, 1); }
    inline float2 to_uv(uint2 pixel) { return ((float2)pixel + 0.5f) / resolution; }
    float3 view_from(float3 at) { return is_orthographic() ? float3(0, 0, 1) : normalize(position - at); }
};

namespace material
{
    enum Map { BASE_COLOUR, NORMAL, MAP_COUNT };

    struct Constants
    {
        uint first_map;
        uint tint;
        half roughness;
        min16float metalness;
    };

    template<typename T> T blend(T a, T b, float weight) { return a + (b - a) * weight; }
}

cbuffer Frame : register(b0)
{
    Camera camera;
    row_major float4x4 model;
    uint light_count;
};
[[vk::push_constant]] ConstantBuffer<material::Constants> push;
StructuredBuffer<Light> lights : register(t1);
ByteAddressBuffer vertices : register(t2);
Texture2D<float> depth : register(t3);
Texture2D maps[] : register(t0, space1);
SamplerState linear_sampler : register(s4);
SamplerComparisonState shadow_sampler : register(s5);
RWTexture2D<float4> output : register(u6);
RWStructuredBuffer<uint> histogram : register(u7);

struct Varyings
{
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

Varyings vertex(uint index : SV_VertexID, float2 uv : TEXCOORD0)
{
    const uint4 data = vertices.Load4(index * 16);
    Varyings result = (Varyings)0;
    result.position = mul(model, float4(asfloat(data.xyz), 1)).xyz;
    result.normal = mul((float3x3)model, decode_normal(f16tof32(uint2(data.w, data.w >> 16))));
    result.clip = mul(camera.view_projection, float4(result.position, 1.0f));
    result.uv = uv;
    return result;
}

float4 sample_map(Texture2D map, SamplerState filter, float2 uv, float bias = 0)
{
    return map.SampleBias(filter, uv, bias);
}

float4 pixel(Varyings input) : SV_Target
{
    float4 base = sample_map(maps[push.first_map + material::BASE_COLOUR], linear_sampler, input.uv);
    clip(base.a - 0.5);

    Surface surface;
    surface.position = input.position;
    surface.normal = normalize(input.normal + maps[push.first_map + 1].Sample(linear_sampler, input.uv).xyz * 2 - 1);
    surface.view = camera.view_from(input.position);
    surface.albedo = material::blend(base.rgb, unpack_unorm(push.tint).rgb, 0.5);
    surface.roughness = push.roughness;
    surface.metalness = push.metalness;

    float3 colour = 0;
    [loop]
    for (uint i = 0; i < min(light_count, MAX_LIGHTS); i++)
    {
        Light light = lights[i];
        float shadow = 1;
        [branch]
        if (light.kind != LIGHT_POINT && any(light.colour > 0))
            shadow = depth.SampleCmpLevelZero(shadow_sampler, input.uv, input.clip.z).r;
        colour += shade(surface, light) * shadow;
    }
    return float4(tone_map(colour, camera.exposure), base.a);
}

static const int2 OFFSETS[4] = { int2(-1, 0), int2(1, 0), int2(0, -1), int2(0, 1) };
groupshared float tile[10][10];

[numthreads(8, 8, 1)]
void compute(uint3 id : SV_DispatchThreadID, uint2 local : SV_GroupThreadID)
{
    tile[local.y + 1][local.x + 1] = depth[id.xy];
    GroupMemoryBarrierWithGroupSync();
    if (any(id.xy >= camera.resolution))
        return;

    uint state = id.x * 1973 + id.y * 9277;
    float4 sum = 0;
    [unroll]
    for (int i = 0; i < 4; i++)
    {
        const int2 at = int2(local) + 1 + OFFSETS[i];
        const float weight = exp(-abs(tile[at.y][at.x] - depth.Load(int3(id.xy, 0))));
        float2 uv = camera.to_uv(id.xy) + encode_normal(sample_hemisphere(float3(0, 0, 1), state));
        sum += float4(maps[0].SampleLevel(linear_sampler, uv, 0).rgb, 1) * weight;
    }
    output[id.xy] = sum / max(sum.w, EPSILON);
    InterlockedAdd(histogram[pack_unorm(sum) & 0xFF], WaveActiveSum(1u));
}

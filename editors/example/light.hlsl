#include "lights.hlsli"

Texture2D albedoMap : register(t0);
Texture2D<float> shadowMap : register(t1);
SamplerState linearSampler : register(s0);
SamplerComparisonState shadowSampler : register(s1);

struct Input {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float3 uv : TEXCOORD;
};

float4 main(Input input) : SV_Target {
    float4 albedo = albedoMap.Sample(linearSampler, input.uv.xy);
    float3 colour = 0;
    for (uint i = 0; i < min(lightCount, MAX_LIGHTS); i++) {
        colour += shade(lights[i], input.normal, input.position);
    }
#if SHADOWS
    colour *= shadowMap.SampleCmp(shadowSampler, input.uv.xy, input.uv.z);
#endif
    return float4(colour, 1) * albedo;
}

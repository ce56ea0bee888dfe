#pragma once

#define MAX_LIGHTS 8

struct Light {
    float3 position;
    float radius; // Where its light ends, in metres.
    float3 colour;
};

cbuffer Scene : register(b0) {
    uint lightCount;
    Light lights[MAX_LIGHTS];
};

// Lambert's law, with a linear falloff.
float3 shade(Light light, float3 normal, float3 position) {
    float3 toLight = light.position - position;
    float falloff = saturate(1 - length(toLight) / light.radius);
    return light.colour * falloff * saturate(dot(normal, normalize(toLight)));
}

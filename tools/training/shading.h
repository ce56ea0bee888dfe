// What an engine's headers are made of, in the part of HLSL that macros can turn into GLSL.
#ifndef SHADING_H
#define SHADING_H

#ifndef __HLSL_VERSION
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define float3x3 mat3
#define float4x4 mat4
#define int2 ivec2
#define uint2 uvec2
#define uint3 uvec3
#define uint4 uvec4
#define static
#define lerp mix
#define frac fract
#define rsqrt inversesqrt
#define asfloat uintBitsToFloat
#define asuint floatBitsToUint
#define saturate(x) clamp(x, 0.0, 1.0)
#define mul(a, b) ((a) * (b))
#endif

#define PI 3.14159265358979323846
#define EPSILON 1e-5f
#define SQUARE(x) ((x) * (x))
#define SPLAT(x) float3(x, x, x)
#define HAS_FLAG(flags, bit) (((flags) & (1u << (bit))) != 0u)

static const uint LIGHT_DIRECTIONAL = 0u;
static const uint LIGHT_POINT = 1u;
static const uint LIGHT_SPOT = 2u;
static const uint MAX_LIGHTS = 4u * 8u;
static const float3 LUMINANCE = float3(0.2126, 0.7152, 0.0722);

#define DEFINE_HELPERS(T)                                                          \
    T pow5(T x) { T x2 = x * x; return x2 * x2 * x; }                              \
    T remap(T x, T low, T high) { return saturate((x - low) / (high - low)); }     \
    T smoother(T t) { return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f); }       \
    T min_of(T a, T b, T c) { return min(a, min(b, c)); }                          \
    T max_of(T a, T b, T c) { return max(a, max(b, c)); }
DEFINE_HELPERS(float)
DEFINE_HELPERS(float2)
DEFINE_HELPERS(float3)
DEFINE_HELPERS(float4)

struct Light
{
    float3 position;
    float range;
    float3 direction;
    uint kind;
    float3 colour;
    uint flags;
    float2 cone; // cosines of the outer and the inner angle
    uint2 padding;
};

struct Surface
{
    float3 position;
    float3 normal;
    float3 view;
    float3 albedo;
    float roughness;
    float metalness;
};

/*
 * Packing
 */
uint pack_unorm(in float4 value)
{
    const uint4 bytes = uint4(saturate(value) * 255.0f + 0.5f);
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

float4 unpack_unorm(in uint bits)
{
    float4 value;
    value.x = float((bits >> 0u) & 0xFFu) / 255.0f;
    value.y = float((bits >> 8u) & 0xFFu) / 255.0f;
    value.z = float((bits >> 16u) & 0xFFu) / 255.0f;
    value.w = float((bits >> 24u) & 0xFFu) / 255.0f;
    return value;
}

float2 encode_normal(float3 n)
{
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    float2 folded = (1.0 - abs(n.yx)) * float2(n.x >= 0.0 ? 1.0 : -1.0, n.y >= 0.0 ? 1.0 : -1.0);
    n.xy = n.z >= 0.0 ? n.xy : folded;
    return n.xy * 0.5 + 0.5;
}

float3 decode_normal(float2 encoded)
{
    encoded = encoded * 2.0 - 1.0;
    float3 n = float3(encoded.xy, 1.0 - abs(encoded.x) - abs(encoded.y));
    n.xy -= sign(n.xy) * saturate(-n.z);
    return normalize(n);
}

float next_random(inout uint state)
{
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return asfloat(0x3f800000u | (state >> 9)) - 1.0f;
}

void make_basis(float3 normal, out float3 tangent, out float3 bitangent)
{
    float3 up = abs(normal.z) < 0.999f ? float3(0, 0, 1) : float3(1, 0, 0);
    tangent = normalize(cross(up, normal));
    bitangent = cross(normal, tangent);
}

float3 sample_hemisphere(float3 normal, inout uint state)
{
    float angle = 2.0 * PI * next_random(state);
    float radius = sqrt(next_random(state));
    float3 tangent, bitangent;
    make_basis(normal, tangent, bitangent);
    float3 local = float3(cos(angle) * radius, sin(angle) * radius, sqrt(1.0 - SQUARE(radius)));
    return mul(local, float3x3(tangent, bitangent, normal));
}

/*
 * Lighting
 */
float3 reflectance(const Surface surface, float3 to_light)
{
    const float3 halfway = normalize(surface.view + to_light);
    const float NoL = saturate(dot(surface.normal, to_light));
    const float NoV = abs(dot(surface.normal, surface.view)) + EPSILON;
    const float NoH = saturate(dot(surface.normal, halfway));
    float a2 = SQUARE(surface.roughness * surface.roughness);
    float distribution = a2 / (PI * SQUARE((NoH * a2 - NoH) * NoH + 1.0f));
    float visibility = 0.5f / lerp(2.0f * NoL * NoV, NoL + NoV, sqrt(a2));
    float3 f0 = lerp(SPLAT(0.04), surface.albedo, surface.metalness);
    float3 fresnel = f0 + (1.0f - f0) * pow5(1.0f - saturate(dot(surface.view, halfway)));
    float3 diffuse = surface.albedo * (1.0 - surface.metalness) / PI;
    return (diffuse + distribution * visibility * fresnel) * NoL;
}

float3 shade(const Surface surface, const Light light)
{
    if (!HAS_FLAG(light.flags, 0) || light.range <= 0.0)
        return SPLAT(0.0);

    float3 to_light = light.position - surface.position;
    float attenuation = 1.0;
    switch (light.kind)
    {
    case LIGHT_DIRECTIONAL:
        to_light = -light.direction;
        break;
    case LIGHT_SPOT:
        attenuation = smoother(remap(dot(normalize(to_light), -light.direction), light.cone.x, light.cone.y));
        break;
    default:
        attenuation = SQUARE(saturate(1.0 - pow(length(to_light) / light.range, 4.0)));
        break;
    }
#if QUALITY > 1 && !defined(NO_FALLOFF)
    attenuation /= max(dot(to_light, to_light), 0.01f);
#endif
    return light.colour.rgb * attenuation * reflectance(surface, to_light * rsqrt(dot(to_light, to_light)));
}

float3 tone_map(float3 colour, float exposure)
{
#if QUALITY == 0
    colour = 1.0 - exp(-colour * exposure);
#else
    colour *= exp2(exposure) / (1.0 + dot(colour, LUMINANCE));
#endif
    for (int i = 0; i < 3; ++i)
    {
        if (colour[i] < 0.0031308)
            colour[i] *= 12.92;
        else
            colour[i] = 1.055 * pow(colour[i], 1.0 / 2.4) - 0.055;
    }
    return colour;
}

#endif // SHADING_H

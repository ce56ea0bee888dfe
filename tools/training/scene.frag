#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.h"

layout (constant_id = 0) const bool ALPHA_TEST = false;
layout (set = 1, binding = 0) uniform sampler2D baseColour;
layout (set = 1, binding = 1) uniform samplerCube environment;
layout (set = 1, binding = 2, std430) readonly buffer Lights { Light lights[]; };

layout (location = 0) in vec3 inPosition;
layout (location = 1) in vec3 inNormal;
layout (location = 2) in vec2 inUV;
layout (location = 0) out vec4 outColour;

void main()
{
    vec4 base = texture(baseColour, inUV);
    if (ALPHA_TEST && base.a < 0.5) {
        discard;
    }
    Surface surface = Surface(inPosition, normalize(inNormal), normalize(-inPosition), base.rgb, 0.4, base.a);
    vec3 colour = textureLod(environment, reflect(-surface.view, surface.normal), 2.0).rgb;
    for (int i = 0; i < lights.length(); i++) {
        colour += shade(surface, lights[i]);
    }
    outColour = vec4(tone_map(colour, 1.0), 1.0);
}

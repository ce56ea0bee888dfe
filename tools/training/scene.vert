#version 450

layout (location = 0) in vec3 inPosition;
layout (location = 1) in vec3 inNormal;
layout (location = 2) in vec2 inUV;

layout (set = 0, binding = 0) uniform Frame
{
    mat4 projection;
    mat4 view;
    vec4 camera;
} frame;

layout (push_constant) uniform Object { mat4 model; } object;

layout (location = 0) out vec3 outPosition;
layout (location = 1) out vec3 outNormal;
layout (location = 2) out vec2 outUV;

out gl_PerVertex { vec4 gl_Position; };

void main()
{
    vec4 position = object.model * vec4(inPosition.xyz, 1.0);
    outPosition = frame.camera.xyz - position.xyz;
    outNormal = normalize(mat3(object.model) * inNormal);
    outUV = inUV + vec2(gl_InstanceIndex & 1, 0.0);
    gl_Position = frame.projection * frame.view * position;
}

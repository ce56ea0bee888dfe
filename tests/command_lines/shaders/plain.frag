#version 450
layout(binding = 1) uniform texture2D colours;
layout(binding = 2) uniform sampler smooth_;
layout(binding = 3, rgba8) uniform writeonly image2D target;
layout(binding = 4) uniform Frame { float scale; vec3 tint; };
layout(binding = 5) buffer Items { float first; };
layout(binding = 9) uniform texture2D idle;
layout(location = 0) out vec4 colour;

void uncalled() {}

void main() {
    if (first > 1) discard;
    imageStore(target, ivec2(0), tint.xyzz);
    colour = texture(sampler2D(colours, smooth_), vec2(min(scale, first)));
}

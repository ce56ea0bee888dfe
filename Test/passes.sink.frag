#version 450
// run: -V -O -g0 --spirv-dis
// The tint is computed only in the branch. The coordinate stays, since the sample reads it from
// neighbours that may not take the branch.
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec2 scaled = uv * 3.0;
    float tint = sqrt(uv.y);
    colour = vec4(0);
    if (uv.x > 0.5) colour = texture(image, scaled) * tint;
}

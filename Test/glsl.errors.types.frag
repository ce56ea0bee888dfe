#version 460
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    int whole = 1.5;
    vec3 shade = mix(normal, colour, 0.5);
    normal.x = 1.0;
    colour = vec4(norml, 1);
    if (whole) colour.rgq = shade;
    colour = lerp(colour, colour, 0.5) % 2.0;
}

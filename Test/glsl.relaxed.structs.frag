// run: -V -R --amb --spirv-dis
#version 450
// Each sampler is a variable of its own, and the default block keeps an `int` in its place.
struct Light { sampler2D shadow; vec3 colour; };
uniform Light lights[2];
layout(location = 0) flat in int chosen;
layout(location = 0) out vec3 colour;

float lit(Light light) { return texture(light.shadow, light.colour.xy).x; }

void main() {
    colour = lights[chosen].colour.zyx * lit(lights[1]);
}

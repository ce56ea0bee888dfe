// run: -V -Os --spirv-dis
#version 450
struct Light { float range, unread, power; };
layout(binding = 0) buffer Results { float stays, result; };
layout(binding = 1) uniform Scene { float unread; Light lights[2]; } scene;
layout(push_constant) uniform Draw { int unread, index; } draw;

void main() {
    result = scene.lights[draw.index].power * scene.lights[0].range;
}

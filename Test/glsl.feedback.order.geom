#version 460
layout(points) in;
layout(points, max_vertices = 1) out;
layout(xfb_buffer = 1, xfb_offset = 16) out gl_PerVertex { float gl_PointSize; vec4 gl_Position; };
layout(stream = 2) out;
layout(location = 0) out float other;

void main() {
    gl_Position = gl_in[0].gl_Position;
    EmitStreamVertex(0);
}

#version 310 es
precision mediump float;
layout(location = 0) in highp float exact;
layout(location = 1) in float rough;
layout(location = 0) out vec2 colour;

void main() {
    colour.x = rough * 2.0;
    // A constructor never lowers the precision of its operands.
    colour *= vec2(exact) * vec2(exact);
}

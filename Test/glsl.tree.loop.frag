#version 310 es
// run: -i
layout(location = 0) out mediump float total;

void main() {
    for (int i = 0; i < 2; ++i)
        total += i > 0 ? sin(total) : 1.0;
}

#version 450
// run: -V -g --spirv-dis
layout(binding = 0) buffer Words { uint first, second; };
void main() {
    first = 1;
#line 40
    second = 2;
}

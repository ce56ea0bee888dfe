// run: -V -H
#version 460
layout(location = 0) in float alpha;

void main() {
    if (alpha < 0.5)
        discard;
}

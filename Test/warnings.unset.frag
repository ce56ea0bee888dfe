// run: -V -Wall
#version 450
layout(location = 0) out vec4 written;
layout(location = 1) out vec4 forgotten;

void split(float x, out float whole, out float neglected) { whole = floor(x); }

void main() {
    float early, byCall, other, byBuiltin, inLoop, summed;
    written = vec4(early);
    early = 1.0;
    split(early, byCall, other);
    modf(byCall, byBuiltin);
    for (int i = 0; i < 2; ++i) {
        if (i > 0) written.x = inLoop;
        inLoop = byBuiltin;
    }
    summed += 1.0;
}

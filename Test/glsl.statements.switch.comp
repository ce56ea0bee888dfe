// run: -V --spirv-dis
// words: 11 10 100 1011
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

void main() {
    for (int i = 0; i < 5; i++) {
        switch (i) {
        case 0: results[i] += 1;
        case 1: results[i] += 10; break;
        default: results[i] += 100; continue;
        case 3: results[i] += 1011; return;
        }
    }
}

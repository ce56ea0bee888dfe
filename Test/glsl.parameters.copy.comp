// run: -V --spirv-dis
// words: 1 12 3
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

int global = 1;

// The callee has copies, so it does not see its own writes through `global`.
void update(inout int a, out float b) {
    a = 12;
    results[0] = global;
    b = 3.0;
}

void main() {
    double wide;
    update(global, wide);
    results[1] = global;
    results[2] = int(wide);
}

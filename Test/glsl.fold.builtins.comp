// run: -V --spirv-dis
// words: 3.0 0.5 2.0 -2.0 1.0 5.0 0.0
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { float results[]; };

void main() {
    results[0] = sqrt(9.0);
    results[1] = smoothstep(0.0, 2.0, 1.0);
    results[2] = roundEven(2.5);
    results[3] = determinant(mat2(1, 2, 3, 4));
    results[4] = mod(-5.0, 3.0);
    results[5] = length(vec2(3, 4));
    results[6] = 16777216.0 + 1.0 - 16777216.0;
}

// run: -V --spirv-dis
// words: 7.0 10.0 5.0 11.0 1.0 0.0 4.0
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { float results[]; };

void main() {
    mat2 m = mat2(1, 2, 3, 4) + results[0];
    vec2 right = m * vec2(1, 2), left = vec2(1, 2) * m;
    mat3 padded = mat3(m);
    results[0] = right.x;
    results[1] = right.y;
    results[2] = left.x;
    results[3] = left.y;
    results[4] = padded[2][2];
    results[5] = padded[2][0];
    results[6] = padded[1][1];
}

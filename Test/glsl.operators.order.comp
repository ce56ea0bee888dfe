// run: -V --spirv-dis
// words: 1 0 5 3 2
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int results[]; };

bool count() { return ++results[0] > 0; }

void main() {
    bool either = count() || count();
    either ? results[1] : results[1]++;
    int at = 2;
    results[at++] += 5;
    results[3] = at;
    results[4] = (at--, at);
}

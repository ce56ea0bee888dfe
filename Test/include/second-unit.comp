#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { int result[]; };
struct Pair { int a, b; };
int total;
int table[];

int product(Pair pair) { return pair.a * pair.b; }

void fill() {
    table[3] = 0;
    for (int i = 0; i < 3; ++i) {
        switch (i) {
        case 1: table[3] += total; break;
        default: table[3] += i;
        }
    }
    result[2] = table[1];
    result[3] = table[3] + 21;
}

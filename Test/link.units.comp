// run: -V include/second-unit.comp --spirv-dis
// words: 7 12 5 30
#version 450
layout(binding = 0) buffer Results { int result[]; };
struct Pair { int a, b; };
int total = 7;
int table[];
int product(Pair pair);
void fill();

void main() {
    result[0] = total;
    result[1] = product(Pair(3, 4));
    table[1] = 5;
    fill();
}

// run: -V -D -e main --spirv-dis
// words: 2 0 0 7
// Zeros fill what a list leaves out, and a list is one argument of a macro.
#define SET(name, value) name = value
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int4 SET(vector4, { 1, 2 });
    int table[3] = { 7 };
    words[0] = vector4.y;
    words[1] = vector4.w;
    words[2] = table[2];
    words[3] = table[0];
}

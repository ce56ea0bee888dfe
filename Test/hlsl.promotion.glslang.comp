// run: -V -D -e main --spirv-dis
// words: -1 0 1 2 3
RWStructuredBuffer<int> words : register(u0);

// As in C, and from left to right.
[numthreads(1, 1, 1)]
void main() {
    uint zero = 0;
    int64_t minusOne = int(zero) - 1;
    words[0] = (1 << (zero + 31)) >> 31;
    words[1] = minusOne > zero;
    for (uint i = 2; i < 5;)
        words[i++] = i - 2;
}

// run: -V -D -e main --spirv-dis
// words: 1 0
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    bool left = true, right = true;
    left <<= 3;
    right >>= 1;
    results[0] = left;
    results[1] = right;
}

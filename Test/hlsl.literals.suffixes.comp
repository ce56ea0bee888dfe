// run: dxc -spirv -T cs_6_6 -Fc -
// words: 4 4 8 0 -1 -1 1 0 1 0
RWStructuredBuffer<int> words : register(u0);

int high(uint64_t x) { return x >> 32; }
int which(float) { return 1; }
int which(half) { return 2; }
struct Empty {};

// Before HLSL 202x, only `LL` gives 64 bits. A literal without a suffix has them until it is used.
[numthreads(1, 1, 1)]
void main() {
    words[0] = sizeof(1L);
    words[1] = sizeof(1UL);
    words[2] = sizeof(1ULL);
    words[3] = high(0x100000000UL);
    words[4] = high(3000000000L);
    words[5] = high(~0xffffffff);
    words[6] = which(0.5h);
    words[7] = sizeof(Empty[2]);
    words[8] = -1 < 0xffffffff;
    words[9] = 16777217 == 16777216.0;
}

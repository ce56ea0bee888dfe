// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 -1 0 1 4 0x2a05f200 256 4 0
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    uint zero = 0;
    int64_t minusOne = int(zero) - 1;
    words[0] = (1 << (zero + 31)) >> 31;
    words[1] = (1 << (int(zero) + 31)) >> 31;
    words[2] = uint64_t(1 << (zero + 31)) >> 32;
    words[3] = minusOne > zero;
    words[4] = sizeof(zero + 5000000000);
    words[5] = zero + 5000000000;
    words[6] = 1 << uint64_t(zero + 40);
    words[7] = sizeof(1 << uint64_t(zero));
    words[8] = max(minusOne, zero) != minusOne;
}

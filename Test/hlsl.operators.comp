// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: -3 -3 2 0
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int negative = words[9] - 7;
    words[0] = negative % 4;
    words[1] = fmod(negative, 4);
    words[2] = 1 << (26 - negative);  // The count is masked.
    int calls = 0;
    bool neither = negative > 0 && ++calls > 0;
    words[3] = calls;
}

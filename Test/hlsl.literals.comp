// run: dxc -spirv -T cs_6_6 -enable-16bit-types -Od
// run: dxc -spirv -T cs_6_6 -enable-16bit-types -Fc -
// words: 2 2 4 1 4
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    half small = 1;
    bool is_first = words[9] == 0;
    words[0] = sizeof(small * (is_first ? 0.5 : 2.0));
    words[1] = sizeof(small * sqrt(2.0));
    words[2] = sizeof(small * 2.0f);
    words[3] = (double)(is_first ? 0.1 : 0.2) == 0.1L;
    words[4] = (1 << 40) >> 38;
}

// run: dxc -spirv -T cs_6_6 -HV 2018 -Od
// run: dxc -spirv -T cs_6_6 -HV 2018 -Fc -
// words: 1 5 3
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool neither = words[9] > 0 && ++calls > 0;
    words[0] = calls;
    words[1] = (int2(0, 1) ? 5 : 6).y;
    for (int i = 0; i < 3; i++) {}
    words[2] = i;
}

// run: dxc -spirv -T cs_6_0 -Od
// run: dxc -spirv -T cs_6_0 -Fc -
// words: 3 6 6 9
RWStructuredBuffer<uint> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float2x3 wide = float2x3(1, 2, 3, 4, 5, 6);
    float3x2 tall = float3x2(wide);
    words[0] = tall[1][0];
    words[1] = tall[2][1];

    uint at = 1;
    words[2] = wide._13_23[at];
    wide._11_22[at] = 9;
    words[3] = wide[1][1];
}

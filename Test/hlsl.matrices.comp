// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 4 652 63 9 25 84
RWStructuredBuffer<int> words : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float2x3 wide = { 1, 2, 3, 4, 5, 6 };
    wide._m01_m10 = wide._m10_m01;
    int2x2 square = (int2x2)wide;
    words[0] = square[0][1];
    words[1] = mul(wide, float3(1, 10, 100)).y;
    words[2] = mul(float2(1, 10), wide).z;
    words[3] = mul(square, square)._11;
    words[4] = (square * square)._22;
    (float2x2)wide += square;
    words[5] = wide[0][1] * 10 + wide[1][0];
}

// run: dxc -spirv -T ps_6_0 -Fc -
// Both loops are unrolled, and the second reads what the first left.
Texture2D<float> map;
SamplerState nearest;

float main(float2 uv : UV) : SV_Target {
    float level = 0, sum = 0;
    for (int i = 0; i < 2 && level < 1; i++) level += map.SampleLevel(nearest, uv, 0, int2(i, 0));
    for (int j = 0; j < 2; j++) sum += map.SampleLevel(nearest, uv, level, int2(0, j));
    return sum;
}

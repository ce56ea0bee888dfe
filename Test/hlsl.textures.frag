// run: dxc -spirv -T ps_6_7 -Fc -
Texture2D<float2> plane;
Texture2DMS<float> samples;
SamplerState filter;
SamplerComparisonState comparison;

float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    float4 sum = plane.GatherGreen(filter, uv, offset);
    sum.xy += plane.Sample(filter, uv, int2(1, -1));
    sum.zw += plane.Load(int3(0, 0, 2), offset);
    sum.x += plane.SampleCmpLevelZero(comparison, uv, 0.5);
    sum.y += samples.sample[3][offset];
    return sum;
}

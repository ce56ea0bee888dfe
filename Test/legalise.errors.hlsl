// run: dxc -spirv -O0 -T ps_6_0 -Fc -
Texture2D first;
SamplerState linear_sampler;

float4 main(float2 uv : UV) : SV_Target {
    Texture2D neither;
    float4 sum = neither.Sample(linear_sampler, uv);
    sum.xy += EvaluateAttributeCentroid(uv * 2);
    return sum + first.Sample(linear_sampler, uv);
}

// run: dxc -spirv -O0 -T ps_6_0 -Fc -
Texture2D first, second;
SamplerState linear_sampler;

float4 main(float2 uv : UV, nointerpolation int2 offset : OFFSET) : SV_Target {
    Texture2D either = first, neither;
    if (uv.x > 0) either = second;
    float4 sum = either.Sample(linear_sampler, uv);
    sum += neither.Sample(linear_sampler, uv);
    return sum + first.Sample(linear_sampler, uv, offset);
}

// run: dxc -spirv -O0 -T ps_6_0 -Fc -
Texture2D image;
SamplerState linear_sampler;

float4 main(float2 uv : UV) : SV_Target {
    float4 sum = 0;
    for (int x = -1; x <= 1; x += 2)
        sum += image.Sample(linear_sampler, uv, int2(x, 0));
    return sum;
}

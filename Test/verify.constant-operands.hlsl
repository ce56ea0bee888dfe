// run: dxc -spirv -T ps_6_0
Texture2D colours;
SamplerState linear_sampler;
float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    return colours.Sample(linear_sampler, uv, offset);
}

// run: dxc -spirv -O0 -T ps_6_0 -Fc -
Texture2D textures[8];
SamplerState linear_sampler;

// Both returns are elements of one array, so the index can be chosen instead.
Texture2D pick(uint index) {
    if (index > 7) return textures[0];
    return textures[NonUniformResourceIndex(index)];
}

float4 main(float2 uv : UV, nointerpolation uint index : INDEX) : SV_Target {
    return pick(index).Sample(linear_sampler, uv);
}

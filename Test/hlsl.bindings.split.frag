// run: dxc -spirv -T ps_6_0 -Fc -
// The struct needs four bindings in a row, so it takes 2 to 5, and leaves 0 to the sampler after it.
struct Material {
    Texture2D maps[3];
    SamplerState filter;
};
Texture2D fixed : register(t1);
Material material;
SamplerState later;

float4 main() : SV_Target {
    return material.maps[2].Sample(material.filter, 0) + fixed.Sample(later, 0);
}

// run: dxc -spirv -T cs_6_0
struct Light { float3 colour; };
Texture2D albedo;
float shade(Light light) { return 1; }
float shade(float3 colour, float scale) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    Light light;
    light.color = albeedo.Load(0);
    albedo.Lod(0);
    int light;
    shade(1, 2, 3);
    float3 wide = float2(1, 2);
}

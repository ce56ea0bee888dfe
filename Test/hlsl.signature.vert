// run: dxc -spirv -T vs_6_0 -pack-optimized -Fc -
// The unused input stays, the distances are joined by index, and the rest share locations.
struct Output {
    float4 position : SV_Position;
    float2 later : SV_ClipDistance3;
    float earlier : SV_ClipDistance0;
    float2 pairs[2] : PAIRS;
    float single : SINGLE;
};

Output main(float4 position : POSITION, float3 unused : NORMAL) {
    Output output = { position, 2, 3, 1, 4, 5, 6, 7, 8 };
    return output;
}

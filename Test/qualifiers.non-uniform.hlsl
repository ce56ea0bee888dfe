// run: dxc -spirv -T ps_6_0 -Fc -
// run: dxc -spirv -O0 -T ps_6_0 -Fc -
// The mark passes through a result, a member, a local and an argument. `layers[0]` stays uniform.
Texture2D<float> layers[];
struct Material { uint slot; };

Material find(uint id) { Material found = { NonUniformResourceIndex(id) }; return found; }
float fetch(Texture2D<float> layer) { return layer[uint2(0, 0)]; }

float main(nointerpolation uint id : ID) : SV_Target {
    uint slot = find(id).slot + 1;
    return fetch(layers[slot]) + layers[0][uint2(0, 0)];
}

// run: dxc -spirv -T cs_6_0 -Fc -
RWTexture2D<uint> near, far;

// An atomic needs the descriptor itself, and not this copy.
void count(RWTexture2D<uint> image, uint2 texel) {
    InterlockedAdd(image[texel], 1);
}

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
    RWTexture2D<uint> both[2] = { near, far };
    count(both[group.z], group.xy);
}

// run: dxc -spirv -T cs_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3 -Fc -
float4 sampled(Texture2D picture, SamplerState filter) { return picture.SampleLevel(filter, 0.5, 0); }

[numthreads(8, 1, 1)]
void main(uint thread : SV_DispatchThreadID) {
    RWTexture2D<uint> counts = ResourceDescriptorHeap[1];
    const float4 colour = sampled(ResourceDescriptorHeap[NonUniformResourceIndex(thread)], SamplerDescriptorHeap[0]);
    InterlockedAdd(counts[uint2(colour.xy)], 1);
}

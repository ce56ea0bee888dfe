// run: dxc -spirv -T cs_6_6 -Fc -
[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Texture2D<float> source = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
    AppendStructuredBuffer<float> list = ResourceDescriptorHeap[1];
    list.Append(source.SampleLevel(SamplerDescriptorHeap[2], 0, 0));
}

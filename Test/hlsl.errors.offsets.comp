// run: dxc -spirv -T cs_6_0
cbuffer Packed {
    float4 whole : packoffset(c0);
    float inside : packoffset(c0.z);
    float3 across : packoffset(c1.z);
};

[numthreads(1, 1, 1)]
void main() {}

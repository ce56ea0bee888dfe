// run: dxc -spirv -fvk-use-dx-layout -T cs_6_0 -Fc -
// Direct3D gives each column of a column-major matrix a register, also where the column is one number.
cbuffer Constants {
    float1x3 spread;  // at 0, 16 and 32
    float after;      // at 36
    float3x1 packed;  // at 48
};
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    results[0] = spread[0][index] + after + packed[1][0];
}

// run: -V --target-env vulkan1.1 -Od --spirv-dis
// words: 0 0 1 -10 3 -20 6 -30
RWStructuredBuffer<int2> sums;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    sums[thread] = WavePrefixSum(int2(thread + 1, -10));
}

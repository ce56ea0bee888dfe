// run: -V --target-env vulkan1.1 -Od --spirv-dis
RWStructuredBuffer<int2> sums;

void main() {
    sums[0] = WavePrefixSum(int2(1, 1));
}

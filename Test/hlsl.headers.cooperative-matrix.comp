// run: dxc -spirv -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3 -Fc -
#include <vk/khr/cooperative_matrix.h>

globallycoherent RWStructuredBuffer<int> data;
groupshared uint tile[256];

[numthreads(32, 1, 1)]
void main() {
    using Narrow = vk::khr::CooperativeMatrixA<uint16_t, vk::ScopeSubgroup, 16, 16>;
    using B = vk::khr::CooperativeMatrixB<int, vk::ScopeSubgroup, 16, 8>;
    using Sum = vk::khr::CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 8>;
    Narrow a = Narrow::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(vk::GetGroupSharedAddress(tile[0]), 8);
    B b = B::CoherentLoad<vk::CooperativeMatrixLayoutColumnMajorKHR>(data, 0, 16);
    Sum sum = cooperativeMatrixSaturatingMultiplyAdd(a.cast<int>(), b.negate() * 2, Sum::Splat(1));
    sum.Set(sum.Get(0), Sum::GetLength() - 1);
    (sum / sum).Store<vk::MemoryAccessNontemporalMask, vk::CooperativeMatrixLayoutRowMajorKHR>(data, 128, 8);
}

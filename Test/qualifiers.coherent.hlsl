// run: dxc -spirv -T cs_6_6 -fspv-target-env=vulkan1.2 -Fc -
// run: dxc -spirv -T cs_6_6 -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model -Fc -
// Both loops stay, and only `plain` is not coherent.
RWBuffer<uint> ready, plain;
struct Pair { globallycoherent RWBuffer<uint> watched; RWBuffer<uint> other; };

void wait(globallycoherent RWByteAddressBuffer flags) { while (flags.Load(0) == 0) {} }

[numthreads(1, 1, 1)]
void main() {
    wait(ResourceDescriptorHeap[2]);
    Pair pair = { ready, plain };
    while (pair.watched[0] == 0) {}
    pair.other[0] = 1;
}

// run: dxc -spirv -T cs_6_8 -Fc -
[numthreads(1, 1, 1)]
void main() {
    Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
    Barrier(UAV_MEMORY, DEVICE_SCOPE);
}

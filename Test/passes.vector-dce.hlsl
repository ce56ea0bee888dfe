// run: dxc -spirv -T cs_6_0 -Fc -
// words: 6
// Neither buffer stays: one feeds a component that nothing reads, and one a loop that never runs.
RWStructuredBuffer<uint> result;
Buffer<uint> unread, unreached;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint2 sum = 0;
    for (uint i = lane; i < 4; i++) sum += uint2(i, unread[i]);
    for (uint j = 0; j < 0; j++) sum.x += unreached[j];
    result[0] = sum.x;
}

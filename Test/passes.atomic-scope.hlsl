// run: dxc -spirv -T cs_6_0 -Fc -
// words: 4
RWStructuredBuffer<uint> total;
groupshared uint tally;

void count(inout uint counter) { InterlockedAdd(counter, 1); }

[numthreads(4, 1, 1)]
void main() {
    tally = 0;
    GroupMemoryBarrierWithGroupSync();
    count(tally);
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(total[0], tally);
}

// run: dxc -spirv -T lib_6_6 -Od -Fc -
// An entry point runs the initialisers that it can read, and all those that have effects.
RWStructuredBuffer<uint> data;
static uint base = data[0];
static uint scaled = base * 2;
static uint unrelated = data[1];
static uint counted = data[2]++;

[shader("compute"), numthreads(1, 1, 1)] void first() { data[3] = scaled; }
[shader("compute"), numthreads(1, 1, 1)] void second() { data[4] = unrelated; }

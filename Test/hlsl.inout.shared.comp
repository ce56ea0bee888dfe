// run: dxc -spirv -T cs_6_0 -Od
// run: dxc -spirv -T cs_6_0 -Fc -
// words: 1 2 3 4 10 10 10 10
struct Words { uint own[4]; uint sums[4]; };
RWStructuredBuffer<Words> words : register(u0);

struct Tile { uint cells[4]; };
groupshared Tile tile;

void set(inout uint cells[4], uint lane, uint value) { cells[lane] = value; }

// A part of a parameter is handed on in place too, so a barrier shows what the others wrote.
uint total(inout Tile shared_tile, uint lane) {
    set(shared_tile.cells, lane, lane + 1);
    GroupMemoryBarrierWithGroupSync();
    return shared_tile.cells[0] + shared_tile.cells[1] + shared_tile.cells[2] + shared_tile.cells[3];
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    set(words[0].own, lane, lane + 1);
    set(words[0].sums, lane, total(tile, lane));
}

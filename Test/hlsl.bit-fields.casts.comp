// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 513 4 3 5 1 2
// A cast to a scalar packs bit-fields, and one from a scalar unpacks them.
struct Colour { uint red : 8; uint green : 8; };
struct Wide { uint red : 16; uint green : 16; };
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
    Colour colour = { 1, 2 };
    results[0] = (uint)colour;
    Colour unpacked = (Colour)0x304;
    results[1] = unpacked.red;
    results[2] = unpacked.green;
    results[3] = ((Wide)0x50000).green;
    Wide wide = (Wide)colour;
    results[4] = wide.red;
    results[5] = wide.green;
}

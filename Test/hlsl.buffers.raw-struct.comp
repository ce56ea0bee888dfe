// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 0 0 0 2 3 4 0 5 7 6 8 9 10 11 12
// Members start where std430 has them, a matrix is column-major, and an array's numbers are packed.
struct Item { uint first; uint3 aligned; row_major uint2x2 turn; uint2 pairs[2]; };
RWByteAddressBuffer results;

[numthreads(1, 1, 1)]
void main() {
    Item item = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };
    results.Store<Item>(0, item);
}

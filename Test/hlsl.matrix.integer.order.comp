// run: dxc -spirv -T cs_6_0 -fvk-use-scalar-layout -Od
// run: dxc -spirv -T cs_6_0 -fvk-use-scalar-layout -Fc -
// words: 1 4 2 7 9 6 1 2 9 4 7 6 1 0 1 1
struct Item {
    int2x3 by_column;
    row_major int2x3 by_row;
    bool2x2 flags;
};
RWStructuredBuffer<Item> items : register(u0);

[numthreads(1, 1, 1)]
void main() {
    items[0].by_column = int2x3(1, 2, 3, 4, 5, 6);
    items[0].by_column[0][2] = 9;
    items[0].by_column[1].yx = int2(7, 4);
    items[0].by_row = items[0].by_column;
    items[0].flags = bool2x2(true, true, false, true);
}

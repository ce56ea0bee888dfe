// run: dxc -spirv -T cs_6_6 -Od
// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 4 -2 1 8
RWStructuredBuffer<int> words : register(u0);

struct Packed {
    uint low : 4;
    uint : 4;
    uint high : 8;
    uint : 0;
    int offset : 4;
    bool flag : 1;
};

[numthreads(1, 1, 1)]
void main() {
    Packed packed = { 17, 3, -2, false };
    packed.high++;
    packed.flag = 2;
    words[0] = packed.low;
    words[1] = packed.high;
    words[2] = packed.offset;
    words[3] = packed.flag;
    // An `int` and a `bool` share a word in `sizeof`, though not in a module.
    words[4] = sizeof(Packed);
}

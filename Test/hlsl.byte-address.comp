// run: dxc -spirv -T cs_6_6 -Fc -
// words: 1 0 0x40000000 0x40800000 0x40400000 0x40a00000 2
struct Record {
    bool flag;
    int count;
    float2x2 square;
};
RWByteAddressBuffer bytes : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Record record = { true, 0, 2, 3, 4, 5 };
    bytes.Store(0, record);
    bytes.Store(24, (int)bytes.Load<float>(8));
}

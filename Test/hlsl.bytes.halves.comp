// run: dxc -spirv -T cs_6_6 -enable-16bit-types -Fc -
// words: 0x22221111 0x3c004444 0x2222 0x3e00 0x40400000 0xfffffffe
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)] void main() {
    bytes.Store2(0, uint2(0x2222ffff, 0xffff4444));
    bytes.Store<uint16_t>(0, 0x1111);
    bytes.Store<half>(6, 1.0);
    bytes.Store(8, uint(bytes.Load<uint16_t>(2)));
    bytes.Store(12, uint(asuint16(bytes.Load<half>(6) * half(1.5))));
    float old;
    bytes.InterlockedExchangeFloat(16, 3.0, old);
    bytes.Store(20, 5);
    bytes.InterlockedMin(20, -2);
}

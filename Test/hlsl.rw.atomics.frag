// run: -V -i --spirv-dis -Od
// Each form of `Interlocked*`, signed and unsigned, on each kind of memory that a pixel shader has.
RWTexture1D<int> strip;
RWTexture2D<uint> plane;
RWTexture3D<int> volume;
RWTexture2DArray<uint> layers;
RWBuffer<uint> texels;
RWStructuredBuffer<int> numbers;
RWByteAddressBuffer bytes;

uniform uint at;
uniform uint2 at2;
uniform uint3 at3;
uniform int step;

float4 main() : SV_Target
{
    int signed_old;
    uint unsigned_old;

    InterlockedAdd(strip[at], step);
    InterlockedMin(strip[at], step, signed_old);
    InterlockedMin(plane[at2], at, unsigned_old);
    InterlockedMax(volume[at3], step);
    InterlockedMax(layers[at3], at);
    InterlockedAnd(texels[at], at);
    InterlockedOr(texels[at], at);
    InterlockedXor(numbers[at], step);
    InterlockedExchange(numbers[at], step, signed_old);
    InterlockedCompareExchange(plane[at2], 0, 1, unsigned_old);
    InterlockedCompareStore(strip[at], 0, 1);
    bytes.InterlockedMin(4, step);
    bytes.InterlockedMax(8, at);

    return signed_old + unsigned_old;
}

// run: dxc -spirv -T cs_6_8
RWByteAddressBuffer bytes;
NodeOutput<int> next;
auto twice(float x) { return x * 2; }

[numthreads(1, 1, 1)]
void main() {
    abort();
    bytes.InterlockedAdd64(0, 1);
    uint status;
    bytes.Load(0, status);
}

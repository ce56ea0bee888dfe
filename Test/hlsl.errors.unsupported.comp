// run: dxc -spirv -T cs_6_8
// run: dxc -spirv -T cs_6_8 -DDECLARED
RWByteAddressBuffer bytes;
#ifdef DECLARED
FeedbackTexture2D<0> feedback;
#endif

[numthreads(1, 1, 1)]
void main() {
    abort();
    bytes.InterlockedAdd64(0, 1);
    uint status;
    bytes.Load(0, status);
}

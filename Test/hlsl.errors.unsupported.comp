// run: dxc -spirv -T cs_6_8
RWByteAddressBuffer bytes;
FeedbackTexture2D<0> feedback;

[numthreads(1, 1, 1)]
void main() {
    noise(1);
    bytes.InterlockedAdd64(0, 1);
    uint status;
    bytes.Load(0, status);
}

// run: dxc -spirv -T ps_6_0 -Fc -
// The offsets are 0, 2 and 3. The step depends on a branch, and a trip may be cut short from inside a switch.
Texture2D<float> image;
SamplerState nearest;

float main(nointerpolation uint mode : MODE) : SV_Target {
    float sum = 0;
    for (int offset = 0; offset < 4 && sum < 9; offset += offset == 0 ? 2 : 1) {
        switch (mode) {
        case 1: continue;
        }
        sum += image.SampleLevel(nearest, 0.5, 0, offset);
    }
    return sum;
}

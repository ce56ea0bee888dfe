// run: dxc -spirv -T ps_6_0 -Fc -
// An element of a list of different textures can be one side of another choice.
Buffer<float> a, b, c;

float main(nointerpolation uint2 pick : PICK) : SV_Target {
    Buffer<float> list[2] = { a, b }, chosen = c;
    if (pick.x > 0) chosen = list[pick.y];
    return chosen[0];
}

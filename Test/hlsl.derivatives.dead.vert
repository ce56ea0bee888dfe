// run: dxc -spirv -T vs_6_0 -D IS_PIXEL=false -Od
// run: dxc -spirv -T vs_6_0 -D IS_PIXEL=true -Od
float4 widened(float4 position, bool is_pixel) {
    if (is_pixel) position += ddx(position);
    return position;
}

float4 main(float4 position : POSITION) : SV_Position { return widened(position, IS_PIXEL); }

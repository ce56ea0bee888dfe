// run: dxc -spirv -T ps_6_0 -Fc -
// Each interpolation finds its input, through a helper, a member, a swizzle and a computed index.
struct Pixel { float2 uv : UV; float4 colour : COLOUR; float weights[2] : WEIGHT; };

float2 at_centroid(float2 value) { return EvaluateAttributeCentroid(value); }

float2 main(Pixel pixel, nointerpolation uint i : INDEX) : SV_Target {
    return at_centroid(pixel.uv) + at_centroid(pixel.colour.zx) + EvaluateAttributeAtSample(pixel.weights[i], 1);
}

// run: dxc -spirv -T ps_6_0 -Fc -
// run: dxc -spirv -T ps_6_0 -fvk-use-dx-layout -Fc -
// The offsets are 0 4 16 32 80 112 160 192 under both rules. Then `last` is at 224, or for
// Direct3D at 216, in the padding of the array.
struct Inner { float3 vector3; };
cbuffer Constants {
    float scalar;
    float3 beside;
    Inner inner;
    float2x3 columns;
    row_major float2x3 rows;
    int integers[3];
    float2 pairs[2];
    float2 more[2];
    float last;
};

float main() : SV_Target { return last; }

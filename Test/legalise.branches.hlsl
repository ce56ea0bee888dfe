// run: dxc -spirv -T ps_6_0 -Fc -
// A uniform choice keeps its implicit level. A divergent one takes its gradients before the branch.
Texture2DArray<float> day, night[4];
SamplerState nearest, smooth;
[[vk::constant_id(0)]] const bool is_smooth = true;

float main(float3 uv : UV, nointerpolation uint hour : HOUR) : SV_Target {
    SamplerState filter = nearest;
    if (is_smooth) filter = smooth;
    Texture2DArray<float> sky = day;
    if (uv.x > 0.5) sky = night[hour];
    return day.Sample(filter, uv) + sky.SampleBias(nearest, uv, uv.y, int2(1, 2));
}

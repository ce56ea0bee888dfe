// run: dxc -spirv -T cs_6_0 -Fc -
// words: 7
// Nothing reads `colour`, so `colours` leaves the interface.
RWStructuredBuffer<uint> result;
Buffer<float4> colours;
struct Hit { uint depth; float4 colour[2]; };

Hit trace(uint depth) {
    Hit hit = (Hit)0;
    if (depth > 7) return hit;
    hit.depth = depth;
    hit.colour[1] = colours[depth];
    return hit;
}

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Hit best = trace(lane);
    for (Hit hit = trace(5); hit.depth != 0; hit = trace(hit.depth + 1)) {
        if (hit.depth > best.depth) best = hit;
    }
    result[0] = best.depth;
}

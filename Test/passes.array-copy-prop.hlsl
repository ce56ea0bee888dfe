// run: dxc -spirv -T cs_6_0 -Fc -
// `fixed` is read in its buffer. `changing` may be written meanwhile, so its copy stays.
struct Cluster { uint corners[3]; };
StructuredBuffer<Cluster> clusters;
RWStructuredBuffer<Cluster> results;

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Cluster fixed = clusters[id.x], changing = results[id.x];
    results[id.x].corners[0] = fixed.corners[id.y];
    results[id.x].corners[1] = changing.corners[id.y];
}

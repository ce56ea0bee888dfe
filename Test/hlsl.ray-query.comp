// run: dxc -spirv -T cs_6_6 -fspv-target-env=vulkan1.2 -Fc -
// A query's flags are part of its type: they are deduced, and they go with it into a struct.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> results;

template <RAY_FLAG Flags> uint status_and_flags(RayQuery<Flags> query) {
    COMMITTED_STATUS status = query.CommittedStatus();
    return status << 16 | Flags;
}

struct Shadow {
    RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
    void cast(RayDesc ray) { query.TraceRayInline(scene, RAY_FLAG_FORCE_OPAQUE, 0xff, ray); }
};

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { 0, 0, 0, 0.5, 0, 0, 1, 100 };
    Shadow shadow;
    shadow.cast(ray);
    shadow.query.Proceed();
    results[0] = status_and_flags(shadow.query);
}

// An entry point for each stage, with something for each flag to change.
struct Corner { float4 position : SV_Position; float2 uv : UV; float fog : FOG; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Item { float first; float3 second; float list[2]; float2x3 turn; };

Texture2D<float4> colours[2] : register(t1);
SamplerState smooth : register(s3);
RWTexture2D<float4> target : register(u4);
RWStructuredBuffer<Item> items : register(u5);
ByteAddressBuffer bytes;
Texture2D<float4> idle : register(t9);
cbuffer Frame : register(b6) { float scale; float weights[2]; float after; };
float loose;

Corner vs(float4 position : POSITION, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Corner corner = { position, float2(vertex, instance), 0 };
    return corner;
}

[domain("tri")]
Corner ds(Factors factors, const OutputPatch<Corner, 3> patch) { return patch[0]; }

[maxvertexcount(1)]
void gs(point Corner given[1], inout PointStream<Corner> stream) { stream.Append(given[0]); }

float4 ps(Corner corner, uint layer : SV_ViewportArrayIndex) : SV_Target {
    if (corner.fog > 1) discard;
    return colours[1].Sample(smooth, corner.uv) * min(corner.position.w, scale) + loose + after;
}

[numthreads(1, 1, 1)]
void cs(uint3 id : SV_DispatchThreadID) {
    half small = items[0].first;
    target[id.xy] = small * scale + items[0].turn[0][1];
}

#ifdef __spirv__
[outputtopology("triangle")]
[numthreads(1, 1, 1)]
void ms(out vertices Corner corners[1], out indices uint3 faces[1]) {
    SetMeshOutputCounts(1, 1);
    corners[0].position = scale;
}

[numthreads(1, 1, 1)]
void heaps() {
    RWStructuredBuffer<float4> results = ResourceDescriptorHeap[0];
    SamplerState any = SamplerDescriptorHeap[1];
    results[results.IncrementCounter()] = colours[0].SampleLevel(any, 0, 0);
}

[numthreads(1, 1, 1)]
void rows() { items[0].first = bytes.Load<float2x3>(0)[0][1]; }
#endif

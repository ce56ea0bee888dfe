// run: dxc -spirv -T vs_6_0 -E vertex
// run: dxc -spirv -T ps_6_0 -E pixel
// run: dxc -spirv -T cs_6_0 -E compute
float4 vertex(uint primitive : SV_PrimitiveID) : SV_Target { return 0; }

float4 pixel() : COLOR { return 0; }

[numthreads(64, 32, 1)]
void compute() {}

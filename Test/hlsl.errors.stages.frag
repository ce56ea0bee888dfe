// run: dxc -spirv -T ps_6_0
groupshared float total;

float4 main(uint vertex : SV_VertexID, float4 position : SV_Positon, float bare) : SV_Target {
    return total;
}

// run: dxc -spirv -T ps_6_0
// glslang lets each of these pass.
Texture2D colours : register(u0);
SamplerState smooth : regster(s0);
StructuredBuffer<float> weights : register(t1, t2);
float loose : packoffset(c0);
struct Light { in float power; };
static const float count = 2;
cbuffer register { float4x4 row_major late; };
struct Corner { float4 place : void; vector<float, 2.5> cut; };

float4 main(float4 given : GIVEN) : SV_Target {
    float given = 1;
    float point = weights[uint2(0, 1)];
    float list[count];
    row_major column_major float2x2 turn = float2x2(1);
    bool flag = true;
    flag += 1;
    flag = flag && bool1(flag);
    switch (uint(loose)) { case 2.5: break; }
    return colours[0] + refract(turn[0], turn[1], turn[0]).x;
}

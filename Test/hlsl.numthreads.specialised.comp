// run: dxc -spirv -T cs_6_0 -Fc -
// run: dxc -spirv -T cs_6_0 -fspv-target-env=vulkan1.3 -Fc -
// words: 7 7 0
RWStructuredBuffer<uint> words : register(u0);
[[vk::constant_id(3)]] const uint lanes = 2;

// The built-in is declared twice, and is one variable.
[[vk::ext_builtin_input(29)]] static const uint index;

[numthreads(lanes, 1, 1)]
void main(uint lane : SV_GroupIndex) { words[lane] = 7 + index - lane; }

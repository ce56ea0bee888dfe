// run: dxc -spirv -T lib_6_6 -fspv-target-env=vulkan1.2 -Od -Fc -
// A pixel shader's built-in is flat, and a vertex shader's is not. A member has no aliasing hint.
[[vk::ext_builtin_input(/* VertexIndex */ 42)]] static const uint vertex;
[[vk::ext_builtin_input(/* PrimitiveId */ 7)]] static const uint primitive;
struct Held { [[vk::ext_decorate(/* AliasedPointer */ 5356)]] vk::BufferPointer<float4> pointer; };
[[vk::push_constant]] Held held;

[shader("vertex")] float4 place() : SV_Position { return held.pointer.Get() * vertex; }
[shader("pixel")] float4 shade() : SV_Target { return primitive; }

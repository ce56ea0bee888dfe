// run: dxc -spirv -T ps_6_0 -Fc -
[[vk::ext_instruction(/* Sin */ 13, "GLSL.std.450")]]
float sine(float angle);

[[vk::ext_decorate(/* Location */ 30, 2)]]
float main([[vk::ext_decorate(/* BuiltIn */ 11, /* FragCoord */ 15)]] float4 position) : SV_Target {
    vk::ext_execution_mode(/* EarlyFragmentTests */ 9);
    return sine(position.x);
}

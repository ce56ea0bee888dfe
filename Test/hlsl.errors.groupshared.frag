// run: dxc -spirv -T ps_6_0
groupshared float first, second;
static float copied = first;
float either(float given = second) { return given; }

float main() : SV_Target { return copied + either(); }

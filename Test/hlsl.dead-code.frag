// run: -V -D -e main --spirv-dis
// As with glslang, what only dead code uses is not in the module.
Texture2D unused;

float4 main(float4 ignored : COLOR) : SV_Target {
    float4 texel = unused.Load(0) * ignored;
    return 1;
}

// run: -V -D -e main --hlsl-dx9-compatible --spirv-dis
texture picture <string name = "wall.png";>;
sampler2D wall = sampler_state { Texture = <picture>; };
BlendState opaque { BlendEnable[0] = FALSE; };

float4 main(float2 uv : TEXCOORD0) : COLOR { return tex2D(wall, uv); }

technique plain { pass first { PixelShader = compile ps_2_0 main(); } }

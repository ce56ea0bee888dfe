use crate::shader;

fn check(cases: &[(&str, &str)]) {
    for (case, expected) in cases {
        let shader = shader(case);
        let hover = shader.analysis.hover(shader.file, shader.at).expect(case);
        let parts = [hover.code]
            .into_iter()
            .chain(hover.facts)
            .chain(hover.expansion);
        assert_eq!(
            parts.collect::<Vec<_>>().join(" | "),
            *expected,
            "{:?}",
            shader.messages()
        );
    }
}

#[test]
fn types_and_values() {
    check(&[
        (
            "#version 450\nconst vec2 §v = vec2(1, 0.1) * 2;",
            "const vec2 v = vec2(2.0, 0.2)",
        ),
        (
            "static const uint §n[2] = { 1 << 4, -1 };",
            "const uint n[2] = { 16, 4294967295 }",
        ),
        ("enum E { A = 4, §B };", "int B = 5"),
        ("void f(inout float3 a) { §a = 0; }", "inout float3 a"),
        (
            "// One.\n// Two.\ngroupshared int §a;",
            "// One.\n// Two.\ngroupshared int a",
        ),
        (
            "struct S {\n int a; // Metres.\n int b; }; int f(S s) { return s.§a; }",
            "// Metres.\nint a",
        ),
        ("typedef float4 §C[2];", "typedef float4 C[2]"),
    ]);
}

#[test]
fn the_chosen_overload() {
    check(&[
        (
            "int f(int a); int f(float a, out int b); void g(int b) { §f(1, b); }",
            "int f(float a, out int b)",
        ),
        (
            "template <class T> T f(T a) { return a; } void g(uint2 a) { §f(a); }",
            "uint2 f(uint2 a)",
        ),
        (
            "#version 450\nvoid f(vec3 v) { §mix(v, v, 1); }",
            "vec3 mix(vec3 x, vec3 y, float a)",
        ),
        (
            "void f(float2 v) { §pow(v, 2); }",
            "float2 pow(float2 x, float2 y)",
        ),
        (
            "Texture2D<float2> t; SamplerState s; void f(float2 p) { t.§Sample(s, p); }",
            "float2 Sample(SamplerState, float2)",
        ),
    ]);
}

#[test]
fn a_macro_and_its_expansion() {
    check(&[(
        "#define N 2\n#define F(x) max(x, N)\nstatic int a = §F(N + 1);",
        "#define F(x) max(x, N) | max(2 + 1, 2)",
    )]);
}

/// The offsets are those of GL 4.6, 7.6.2.2.
#[test]
fn bindings_and_offsets() {
    let glsl = "#version 450\nstruct L { float a[2]; vec3 b; };\n\
        layout(set = 1, binding = 2) uniform U { float x; vec3 y; L l; };\n\
        layout(binding = 3) buffer B { L ls[]; } s; layout(location = 4) in vec2 uv; void main() {}";
    let hlsl = "Texture2D t : register(t3); Texture2D u; cbuffer C : register(b1, space2) { float a; float2 b; }\n\
        struct P { int i; int j; }; [[vk::push_constant]] P p; void main() {}";
    let at = |text: &str, name: &str| text.replacen(name, &format!("§{name}"), 1);
    check(&[
        (
            &at(glsl, "y;"),
            "vec3 y | set 1, binding 2 | offset 16, size 12 in U",
        ),
        (
            &at(glsl, "b;"),
            "vec3 b | offset 32, size 12 in U | offset 16, size 12 in B",
        ),
        (&at(glsl, "ls"), "L ls[] | offset 0, stride 32 in B"),
        (&at(glsl, "s; l"), "buffer B s | set 0, binding 3"),
        (&at(glsl, "uv"), "in vec2 uv | location 4"),
        (&at(hlsl, "t :"), "Texture2D<float4> t | set 0, binding 103"),
        (&at(hlsl, "u;"), "Texture2D<float4> u | set 0, binding 0"),
        (
            &at(hlsl, "b; }"),
            "float2 b | set 2, binding 1 | offset 4, size 8 in C",
        ),
        (&at(hlsl, "p; v"), "P p | push constants"),
        (
            &at(hlsl, "j;"),
            "int j | offset 4, size 4 in PushConstant<P>",
        ),
    ]);
}

#[test]
fn signatures() {
    let texture =
        "#version 450\nlayout(binding = 0) uniform sampler3D s;\nvoid f() {\n texelFetch(s, §\n}";
    for (case, expected) in [
        (
            "int g(int a); int g(int a, float b);\nvoid f() {\n g(max(1, 2), §\n int x; }",
            "int g(int a, «float b»)",
        ),
        (
            "struct S { void m(int a) {} };\nvoid f(S s) {\n s.m(§);\n}",
            "void m(«int a»)",
        ),
        (
            "template <class T> T g(T a, vector<T, 2> b);\nvoid f() { g<int>((1), §",
            "template <class T> T g(T a, «vector<T, 2> b»)",
        ),
        ("#define M(a, b) a\nstatic int x = M(1, §2);", "M(a, «b»)"),
        (
            "void f(float x) {\n smoothstep(x, §\n}",
            "TN smoothstep(TN low, «TN high», TN x)",
        ),
        (
            "RWByteAddressBuffer b;\nvoid f() {\n b.Store2(§\n}",
            "void Store2(«uint address», uint2 value)",
        ),
        (
            "#version 450\nstruct S { int a; vec2 b; }; S s = S(1, §",
            "S(int a, «vec2 b»)",
        ),
        (
            texture,
            "vec4 texelFetch(sampler3D image, «ivec3 P», int lod)",
        ),
    ] {
        let shader = shader(case);
        let found = shader
            .analysis
            .signatures(shader.file, shader.at)
            .expect(case);
        let chosen = &found.overloads[found.chosen];
        let (mut text, bytes) = (chosen.text.clone(), &chosen.parameters[found.argument]);
        text.insert(bytes.end, '»');
        text.insert(bytes.start, '«');
        assert_eq!(text, expected);
    }
}

use shaderc_rs::options::Stage;

use crate::shader_in;

/// Each case has names that must be offered, and after a `!` those that must not.
fn check(stage: Stage, cases: &[(&str, &str)]) {
    for (case, expected) in cases {
        let shader = shader_in(stage, case);
        let found = shader
            .analysis
            .completions(shader.file, shader.at, usize::MAX);
        for name in expected.split(' ') {
            let is_offered = found
                .items
                .iter()
                .any(|it| it.name == name.trim_start_matches('!'));
            assert_eq!(is_offered, !name.starts_with('!'), "{name} in {case}");
        }
    }
}

#[test]
fn names_in_scope() {
    let body = "int early;\n#define M 1\nvoid other(int foreign) {}\nvoid f(int own) {\n\
        { int closed; }\n for (int i = 0; i < 1; i++) {}\n for (int j = 0; j < 1; j++) {\n int inner;\n §\n int later; } }\n\
        int late;\n#define LATE 1";
    let expected = "early M other f own j inner max float !foreign !closed !i !later !late !LATE";
    check(
        Stage::Fragment,
        &[
            (body, expected),
            (&format!("#version 450\n{body}"), expected),
            ("void f(int own) {\n int a;\n §", "own a"),
            ("void f(int own) {}\n§", "f !own"),
            (
                "struct B { int base; }; struct S : B { void m() { § } int after; };",
                "base after m this",
            ),
            (
                "namespace a { static int x; } namespace b { static int y; } using namespace a; void f() { § }",
                "x a b !y",
            ),
            ("template <class T> void f(T a) { T b; § }", "T a b"),
            (
                "void f() { int a;\n#include \"h\"\n}\n---\nint b;\n§",
                "a b",
            ),
            ("static int a; // §", "!a"),
            ("static int a; /* § */", "!a"),
        ],
    );
}

#[test]
fn the_nearest_that_starts_alike_comes_first() {
    let shader = shader_in(
        Stage::Fragment,
        "static int cross_g; void f(int cross_p, int scr) { cr§ }",
    );
    let found = shader.analysis.completions(shader.file, shader.at, 3);
    let names: Vec<_> = found.items.iter().map(|it| &it.name).collect();
    assert_eq!(names, ["cross_p", "cross_g", "cross"]);
    assert!(found.is_partial && found.typed == (shader.at - 2..shader.at));
}

#[test]
fn members() {
    let mut cases = Vec::new();
    for header in ["#define vec3 float3", "#version 450"] {
        for (line, expected) in [
            ("s.§", "a v !s !xyz"),
            ("s.v.§", "x xyz rgb !w !a"),
            ("float y = max(1.0, s.§", "a v"),
            ("if (s.§) {}", "a v"),
            ("s.§ = 1;", "a v"),
            ("(s.v * 2.0).x§", "xy"),
        ] {
            for next in ["float z;", "return;", "s.a = 1;", ""] {
                let text = format!(
                    "{header}\nstruct S {{ int a; vec3 v; }};\nvoid f(S s) {{\n {line}\n {next}\n}}"
                );
                cases.push((text, expected));
            }
        }
    }
    check(
        Stage::Fragment,
        &cases.iter().map(|it| (&*it.0, it.1)).collect::<Vec<_>>(),
    );
    check(
        Stage::Fragment,
        &[
            ("#version 450\nvoid f(int a[2]) { a.§ }", "length"),
            (
                "struct B { int b; }; struct S : B { int m(); int inside; }; void f(S s) { s.in§ }",
                "inside",
            ),
            (
                "struct B { int b; }; struct S : B { int m(); }; ConstantBuffer<S> c; void f() { c.§ }",
                "b m",
            ),
            ("void f(float2x3 m) { m.§ }", "_m12 !_m21"),
            (
                "Texture2D t; void f() { t.§ }",
                "Sample GatherRed GetDimensions Load !GetSamplePosition !Append",
            ),
            (
                "RWTexture3D<float> t; void f() { t.§ }",
                "Load !Sample !Gather",
            ),
            ("ByteAddressBuffer b; void f() { b.§ }", "Load4 !Store"),
            ("void f() { RayQuery<0> q; q.§ }", "Proceed TraceRayInline"),
            (
                "namespace n { struct S { static int k; }; static int v; } void f() { n::§ }",
                "S v !f !k",
            ),
            ("enum class E { A }; void f() { E::§ }", "A"),
            ("void f() { vk::§ }", "RawBufferLoad !sin"),
        ],
    );
}

#[test]
fn only_what_the_stage_and_the_version_have() {
    let fragment = [
        (
            "#version 450\nvoid main() { § }",
            "gl_FragCoord dFdx dvec2 !gl_VertexIndex !subgroupAdd",
        ),
        (
            "#version 310 es\nvoid main() { § }",
            "texture !dvec2 !dFdxFine",
        ),
        (
            "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : enable\nvoid main() { § }",
            "subgroupAdd",
        ),
        ("#version 450\nlayout(binding = 0, §", "set std140 !sin"),
        ("#version 450\n#extension §", "GL_EXT_ray_query !sin"),
        (
            "float4 main(float4 p : §",
            "SV_Position SV_Target !SV_GroupID !sin",
        ),
        ("void main() { int a = true ? 1 : § }", "sin !SV_Target"),
        (
            "void main() { § }",
            "ddx clip groupshared !GroupMemoryBarrierWithGroupSync !float16_t",
        ),
        ("[§\nvoid main() {}", "numthreads vk::binding"),
        ("[[vk::§\nvoid main() {}", "binding !RawBufferLoad"),
        ("void main() { int a[2]; a[§ }", "a !unroll"),
        ("#§", "include !version"),
        ("#define A\n#ifdef §", "A !sin"),
    ];
    check(Stage::Fragment, &fragment);
    check(
        Stage::Vertex,
        &[(
            "#version 450\nvoid main() { § }",
            "gl_VertexIndex !dFdx !gl_FragCoord",
        )],
    );
}

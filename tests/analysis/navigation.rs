use shaderc_rs::Relation;

use crate::shader;

/// Each case has the places that are due between `«` and `»`.
fn check(cases: &[&str], answer: fn(&crate::Shader) -> Vec<shaderc_rs::Location>) {
    for case in cases {
        let shader = shader(&case.replace(['«', '»'], ""));
        assert_eq!(shader.messages(), [""; 0], "{case}");
        assert_eq!(shader.marked(&answer(&shader)), case.replace('§', ""));
    }
}

fn definitions(cases: &[&str]) {
    check(cases, |it| it.analysis.definitions(it.file, it.at));
}

fn renamings(cases: &[&str]) {
    check(cases, |it| {
        let mentions = it.analysis.mentions_to_rename(it.file, it.at).unwrap();
        let references = mentions.into_iter().filter(|it| it.relation.is_reference());
        references.map(|it| it.location).collect()
    });
}

#[test]
fn definitions_in_glsl() {
    definitions(&[
        "#version 450\nfloat x; void f(float «x») { { float y = §x; } }",
        "#version 450\nfloat «x»; void f() { { float x; } x§ = 1; }",
        "#version 450\nvoid f(int a); void f(float a) {} void «f»(int a) {} void g() { §f(1); }",
        "#version 450\nstruct «S» { int a; }; void f() { §S(1); }",
        "#version 450\nstruct S { int «a»; }; struct T { int a; }; void f(S s) { s.§a; }",
        "#version 450\nlayout(binding = 0) uniform B { vec4 «tint»; }; vec4 f() { return §tint; }",
        "#version 450\n#extension GL_EXT_buffer_reference : enable\n\
         layout(buffer_reference) buffer P { int «a»; }; int f(P p) { return p.§a; }",
        "#version 450\n#include \"h\"\nint a[§n];\n---\nconst int «n» = 2;",
        "#version 450\n#include \"§h\"\n---\n«»int a;",
        "#version 450\nvoid f() { §gl_FragCoord; }",
    ]);
}

#[test]
fn definitions_in_hlsl() {
    definitions(&[
        "namespace a { namespace «b» { static int b; } } int f() { return a::§b::b; }",
        "namespace a { namespace b { static int «b»; } } int f() { return a::b::§b; }",
        "struct B { int «m»() { return 1; } }; struct D : B {}; int f(D d) { return d.§m(); }",
        "struct S { int m(); int «a»; }; int S::m() { return §a; }",
        "struct S { int m(); }; int S::«m»() { return 1; } int f(S s) { return s.§m(); }",
        "struct S; struct «S» { int a; }; void f(§S s) {}",
        "typedef float3 «V»; §V f() { return 0; }",
        "enum class E { «A», B }; int f() { return (int)E::§A; }",
        "cbuffer C { float «a»; } float f() { return §a; }",
        "struct S { float «a»; }; ConstantBuffer<S> c; float f() { return c.§a; }",
        "struct S { uint a : 3; uint «b» : 4; }; uint f(S s) { return s.§b; }",
        "namespace n { int «g»() { return 1; } } using n::g; int f() { return §g(); }",
    ]);
}

#[test]
fn definitions_through_templates() {
    definitions(&[
        "template <class T> T «id»(T x) { return x; } int f() { return §id<int>(1); }",
        "template <class «T»> T id(§T x) { return x; } int f() { return id(1); }",
        "template <class T> struct «S» { T a; }; void f(§S<S<int> > s) {}",
        "template <class T> struct S { T «a»; }; int f(S<int> s) { return s.§a; }",
        "struct A { int «v»; }; struct B { int «v»; };\n\
         template <class T> int get(T x) { return x.§v; } int f(A a, B b) { return get(a) + get(b); }",
        // Nothing instantiates these.
        "template <class T> T unused(T «x») { T y = x; return y + §x; }",
        "int «g»(int a) { return a; } template <class T> T unused(T x) { return §g(x); }",
        "template <class T> struct S { int «a»; int m() { return §a; } };",
        "template <class T> struct S { T m(T «x») { return §x; } }; static S<int> s;",
    ]);
}

#[test]
fn definitions_through_macros() {
    definitions(&[
        "#define N 1\n#undef N\n#define «N» 2\nstatic int a = §N;",
        "#define «ON»\n#ifdef §ON\n#endif",
        "#define «A» 1\n#define B (§A + 1)",
        "#define F(«x») (§x + 1)",
        "#define F(x) (x + 1)\nint f(int «x») { return F(§x); }",
        "static int «g»;\n#define G (§g + 1)\n#define H G\nint f() { return H; }",
        "#define DECLARE(name) static int name;\nDECLARE(«a») int f() { return §a; }",
        "#define DECLARE(name) static int name##_x;\n«DECLARE»(a) int f() { return §a_x; }",
        "#define UNUSED { int «sum» = 0; return §sum; }",
        "#if 0\nvoid f(int «a») { return a + §a; }\n#endif",
        "#if 0\n#define «ON»\n#endif\n#ifdef §ON\n#endif",
        "int f(int «a») {\n#if 0\nreturn §a;\n#endif\nreturn 0; }",
    ]);
}

#[test]
fn a_renaming_has_every_place_and_no_other() {
    renamings(&[
        "#version 450\nvoid «f»(int a); void f(float a) {} void «§f»(int a) { f(1.0); } void g() { «f»(1); }",
        "#include \"h\"\nint f(S s, int a) { return s.«§a» + a; }\n---\nstruct S { int «a»; };",
        "static int «§g»;\n#define G(s) («g» + s.g)\nint f(float4 v) { return G(v); }",
        "#define «§N» 1\n#if «N» && defined(«N»)\nstatic int a = «N»;\n#endif\n#undef «N»\n// N",
        "void f() {\n#if 0\nint «x»;\n#else\nfloat «§x»;\n#endif\n«x» = 1; } void g(int x) {}",
        "template <class T> struct «§S» { «S» m() { «S»<T> s; return s; } }; void f(«S»<int> s) { s.m(); }",
        "template <class T> struct «§S» {}; template <> struct «S»<int> {}; template <class T> struct «S»<T[2]> {};",
        // One place means both.
        "struct A { int «§v»; }; struct B { int «v»; }; struct C { int v; };\n\
         template <class T> int get(T x) { return x.«v»; } int f(A a, B b) { return get(a) + get(b); }",
        "#define X 1\n#include \"h\"\n#undef X\n#include \"h\"\n---\n\
         #ifdef X\nstatic int «§a»;\n#else\nint f() { return «a»; }\n#endif",
    ]);
}

#[test]
fn what_cannot_be_renamed_says_why() {
    for (case, reason) in [
        ("float f(float x) { return §sin(x); }", "built in"),
        (
            "#version 450\nvec4 f() { return §gl_FragCoord; }",
            "built in",
        ),
        (
            "#define D(n) static int n##_x;\nD(a) int f() { return §a_x; }",
            "`##`",
        ),
        ("int f() { §return 1; }", "no name"),
    ] {
        let shader = shader(case);
        let refusal = shader
            .analysis
            .mentions_to_rename(shader.file, shader.at)
            .unwrap_err();
        assert!(refusal.contains(reason), "{case} gives {refusal}");
    }
}

#[test]
fn a_member_in_a_skipped_group_is_unknown_if_two_structs_have_it() {
    let shader = shader("struct A { int §v; }; struct B { int v; };\n#if 0\nx.v\n#endif");
    let relations = shader.analysis.mentions(shader.file, shader.at);
    let relations: Vec<_> = relations.iter().map(|it| it.relation).collect();
    assert_eq!(
        relations,
        [Relation::Declaration, Relation::Other, Relation::Unknown]
    );
}

#[test]
fn the_digest_notices_a_captured_name() {
    let digest = |name| {
        let text = format!("static int a; int f(int {name}) {{ return a + {name}; }}");
        shader(&text).analysis.binding_digest()
    };
    assert_eq!(digest("b"), digest("c"));
    assert_ne!(digest("b"), digest("a"));
}

#[test]
fn the_digest_notices_a_register_that_a_name_was_pasted_into() {
    let digest = |name| {
        let text = format!("#define T(n) Texture2D n : register(n)\nT({name}); void main() {{}}");
        shader(&text).analysis.binding_digest()
    };
    assert_ne!(digest("t0"), digest("t1"));
}

use crate::shader;

#[test]
fn each_kind_of_fix_mends_its_shader() {
    let glsl = |body: &str| format!("#version 450\nvoid f(vec4 normal, int i) {{\n{body}\n}}");
    let hlsl = |body: &str| format!("void f(float4 normal, Texture2D t) {{\n{body}\n}}");
    for (wrong, right) in [
        (glsl("norml.x;"), glsl("normal.x;")),
        (glsl("float3 v;"), glsl("vec3 v;")),
        (
            glsl("lerp(normal, normal, 0.5);"),
            glsl("mix(normal, normal, 0.5);"),
        ),
        (glsl("i = 1\ni++;"), glsl("i = 1;\ni++;")),
        (
            glsl("i = normal.x * (1 + i), i++;"),
            glsl("i = int(normal.x * (1 + i)), i++;"),
        ),
        (glsl("vec3 v = normal;"), glsl("vec3 v = normal.xyz;")),
        (
            glsl("vec2 v = -normal + 1;"),
            glsl("vec2 v = (-normal + 1).xy;"),
        ),
        (
            glsl("subgroupElect();"),
            glsl("subgroupElect();").replace(
                "450\n",
                "450\n#extension GL_KHR_shader_subgroup_basic : enable\n",
            ),
        ),
        (
            "#version 310 es\r\nfloat x;".into(),
            "#version 310 es\r\nprecision mediump float;\r\nfloat x;".into(),
        ),
        (
            "#version 450\nint f() { return anyInvocation(true) ? 1 : 0; }".into(),
            "#version 460\nint f() { return anyInvocation(true) ? 1 : 0; }".into(),
        ),
        (
            "#version 450\n#define N 1\n #define N 2".into(),
            "#version 450\n#define N 1\n#undef N\n #define N 2".into(),
        ),
        (hlsl("t.Lod(0);"), hlsl("t.Load(0);")),
        (hlsl("fract(normal);"), hlsl("frac(normal);")),
        (hlsl("if (normal > 0) {}"), hlsl("if (any(normal > 0)) {}")),
        (
            "namespace n { static int value; } static int a = n::vlaue;".into(),
            "namespace n { static int value; } static int a = n::value;".into(),
        ),
    ] {
        let analysis = shader(&wrong).analysis;
        let fixes = analysis.fixes(&analysis.diagnostics()[0]);
        let mut text = wrong.clone();
        for (bytes, new) in fixes.first().expect(&wrong).edits.iter().rev() {
            text.replace_range(bytes.clone(), new);
        }
        assert_eq!(text, right);
        assert_eq!(shader(&text).messages(), [""; 0]);
    }
}

/// `mod` and `fmod` differ in sign, and a macro's body has other users.
#[test]
fn none_that_could_change_the_meaning() {
    for wrong in [
        "#version 450\nfloat f(float x) { return fmod(x, 2.0); }",
        "#version 450\nfloat f(float x) { return saturate(x); }",
        "#version 450\n#define SET i = 1.5\nvoid f(int i) { SET; }",
    ] {
        let analysis = shader(wrong).analysis;
        assert!(
            analysis.fixes(&analysis.diagnostics()[0]).is_empty(),
            "{wrong}"
        );
    }
}

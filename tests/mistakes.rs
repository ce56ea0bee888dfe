//! An everyday mistake gives one error, on the line that is to be changed, in the user's words.

use shaderc_rs::{
    Compiler, FileIncluder, Goal, Source,
    options::{Options, Stage},
};

/// Each row has the lines that stand before `main`, those inside it, and `line: words` of the one
/// error.
fn check(header: &str, rows: &[(&str, &str, &str)]) {
    for (before, inside, expected) in rows {
        let text = format!(
            "{header}\n{before}\nvoid main() {{\n    float x = 1.0;\n    {inside}\n    x += 2.0;\n}}\n"
        );
        let sources = [Source::new("a", text, Stage::Fragment)];
        let build = Compiler::default().build(
            &sources,
            Goal::Spirv,
            &Options::default(),
            &mut FileIncluder::default(),
        );
        let said = shaderc_rs::render(
            &build.diagnostics,
            shaderc_rs::Style::Glslc { summary: false },
        );
        let (line, words) = expected.split_once(": ").unwrap();
        let is_right = said.starts_with(&format!("a:{line}: error")) && said.contains(words);
        assert!(
            is_right && said.lines().filter(|it| !it.contains(": note: ")).count() == 1,
            "{before}{inside} gives {said}"
        );
    }
}

const IN_EITHER_LANGUAGE: &[(&str, &str, &str)] = &[
    ("", "x = sin(x)", "5: expected `;` after `)`"),
    (
        "struct Light { float power; }",
        "",
        "2: expected `;` after `}`",
    ),
    ("", "x = sin(x;", "5: expected `)`, found `;`"),
    ("", "x = x +;", "5: expected an expression"),
    (
        "",
        "for (int i = 0, i < 3, i++) { x++; }",
        "5: expected `;`",
    ),
    ("", "if (x > 0.0 { x++; }", "5: expected `)`"),
    ("", "if (x > 0.0) {", "8: the block that opens on line 5"),
    ("", "float while = 1.0;", "5: `while`, which is a keyword"),
    ("", "x = “1”;", "5: U+201C"),
    ("", "x = sine(x);", "5: did you mean `sin"),
    (
        "struct S { bool b; };",
        "S s; s.b = x > 0.0; all(s);",
        "5: `all`",
    ),
];

/// A long source is checked a part at a time, before its later parts are parsed.
#[test]
fn wherever_they_stand_in_a_long_glsl_source() {
    for length in (0..400).step_by(7) {
        let functions: String = (0..length)
            .map(|n| format!("float f{n}(float y) {{ return y * y; }} "))
            .collect();
        let rest = "float b = y; float c = y; ".repeat(300);
        check(
            "#version 450",
            &[
                (&functions, "x = sin(x)", "5: expected `;` after `)`"),
                (&functions, "x = sine(x);", "5: did you mean `sin"),
                (
                    &format!("{functions} void g(float y) {{ }} {rest} }}"),
                    "",
                    "2: closes nothing",
                ),
                (
                    &format!("{functions}\n#extension GL_EXT_demote_to_helper_invocation : enable"),
                    "int demote;",
                    "6: `demote`, which is a keyword",
                ),
                (
                    &format!(
                        "{functions} int demote;\n#extension GL_EXT_demote_to_helper_invocation : enable"
                    ),
                    "demote; y++;",
                    "6: `y` is not declared",
                ),
            ],
        );
    }
}

#[test]
fn in_a_line_that_is_being_typed() {
    let unfinished = [
        "float y = max(x,",
        "float y = x > 0.0 ? ",
        "if (x >",
        "for (int i = 0; i <",
        "float y[2] = {1.0,",
        "x = (x +",
        "return x.",
        "x = 1.0 2.0 3.0;",
        "float y = ;",
    ];
    for header in ["", "#version 450"] {
        for line in unfinished {
            let text = format!(
                "{header}\nvoid main() {{\n    float x = 1.0;\n    {line}\n    float z = x;\n    x = z;\n}}\n"
            );
            let sources = [Source::new("a", text, Stage::Fragment)];
            let includer = &mut FileIncluder::default();
            let build =
                Compiler::default().build(&sources, Goal::Check, &Options::default(), includer);
            let said: Vec<_> = build.diagnostics.iter().map(|it| &it.message).collect();
            assert!(
                matches!(said[..], [only] if only.starts_with("expected")),
                "{line} gives {said:?}"
            );
        }
    }
}

#[test]
fn in_glsl() {
    check("#version 450", IN_EITHER_LANGUAGE);
    check(
        "#version 450",
        &[
            (
                "layout(binding = 0) buffer B { float a[]; };",
                "a; x, a;",
                "5: cannot be an operand of `,`",
            ),
            (
                "layout(constant_id = 0) const int n = 1;",
                "float a[ivec2(n)];",
                "5: must be an integer constant",
            ),
            (
                "#extension GL_KHR_memory_scope_semantics : enable",
                "controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0);",
                "5: `gl_ScopeSubgroup`",
            ),
            ("", "x = transpose(x);", "5: needs a matrix"),
            ("", "float3 y;", "5: in GLSL that is `vec3`"),
            (
                "#extension GL_AMD_gpu_shader_half_float_fetch : enable\nlayout(binding = 0) uniform f16sampler2D s;",
                "",
                "3: not available for this target",
            ),
            (
                "#extension GL_EXT_control_flow_attributes : enable",
                "[[flatten]] [[branch]] if (x > 0.0) x++;",
                "5: attributes must be in one list",
            ),
            ("", "x = lerp(x, x, x);", "5: `mix(a, b, t)`"),
            ("", "mat4(x) * vec3(x);", "5: `vec4(v, 1.0)`"),
            (
                "layout(location = 0) out vec4 colour;",
                "gl_FragColor = colour;",
                "5: declare an output",
            ),
            (
                "layout(binding = 0) uniform sampler2D map;",
                "texture2D(map, vec2(x));",
                "5: call `texture(…)`",
            ),
            ("", "}", "6: the block that opens on line 3"),
            (
                "layout(binding = 0) uniform sampler2DRect map;",
                "x = texture(map, vec2(x)).x;",
                "2: Vulkan has no rectangle textures",
            ),
            (
                "void count(atomic_uint counter) {}",
                "",
                "2: Vulkan has no `atomic_uint`",
            ),
            (
                "layout(pixel_center_integer) in vec4 gl_FragCoord;",
                "",
                "2: `pixel_center_integer`",
            ),
            (
                "#extension GL_EXT_long_vector : require\nlayout(location = 0) in vector<float, 7> wide;",
                "",
                "3: a long vector cannot be an input",
            ),
            (
                "#extension GL_EXT_bfloat16 : require\nstruct S { bfloat16_t y; } a, b;",
                "a == b;",
                "6: `==`",
            ),
            ("layout vec4 colour;", "", "2: `layout` needs its entries"),
            (
                "layout(binding = 0) uniform Light { vec4 colour; } Light;",
                "",
                "2: a block has this name",
            ),
            (
                "#extension GL_EXT_shader_tile_image : require\nlayout(location = 0) out vec4 colour; layout(location = 0) tileImageEXT iattachmentEXT tile;",
                "",
                "3: location 0 holds another type",
            ),
        ],
    );
}

#[test]
fn in_hlsl() {
    check("", IN_EITHER_LANGUAGE);
    check(
        "",
        &[
            (
                "void f(float y) { ++GetAttributeAtVertex(y, 1); }",
                "",
                "2: it is a value, not a variable",
            ),
            (
                "void log(string text) {}",
                "",
                "2: `text` cannot hold a string",
            ),
            (
                "",
                "printf(x > 0 ? \"a\" : \"b\");",
                "5: cannot choose between strings",
            ),
            (
                "StructuredBuffer<float[]> b;",
                "",
                "2: takes a type that has a size",
            ),
            (
                "struct S { double d; }; Buffer<S> b;",
                "",
                "2: any type but `double`",
            ),
            ("RWBuffer<float> b;", "x = b.mips[0][1];", "5: `mips`"),
            (
                "",
                "uint i = (uint)ResourceDescriptorHeap[1];",
                "5: converts only to a resource",
            ),
            (
                "struct S { float a, b; };",
                "S s = {x, x}; f32tof16(s);",
                "5: `f32tof16`",
            ),
            (
                "struct S { int a; oops; };",
                "",
                "2: `oops` is not declared",
            ),
            ("", "x = fract(x);", "5: in HLSL that is `frac(x)`"),
            ("", "vec3 y;", "5: without `#version` is read as HLSL"),
        ],
    );
}

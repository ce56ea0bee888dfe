//! Each tool's lines, streams and statuses, and the control of warnings.

use super::*;

#[test]
fn errors_keep_each_tools_form() {
    let folder = Folder::with(&[
        ("a.frag", BROKEN),
        ("a.hlsl", "\nvoid main() { absent; }"),
        ("b.frag", "#version 450\n"),
    ]);
    let checked = folder.run("a.frag");
    assert!(
        checked.status == 2 && checked.stdout.starts_with("a.frag\nERROR: 0:2: "),
        "{checked:?}"
    );
    for (line, status, opening) in [
        ("-V a.frag", 2, "a.frag\nERROR: a.frag:2: "),
        (
            "-V --quiet --error-column a.frag",
            2,
            "ERROR: a.frag:2:15: ",
        ),
        (
            "-V --quiet b.frag",
            3,
            "ERROR: the fragment stage has no entry point",
        ),
        ("glslc a.frag", 1, "a.frag:2: error: "),
        ("dxc -spirv -T ps_6_0 a.hlsl", 5, "a.hlsl:2:15: error: "),
    ] {
        let run = folder.run(line);
        assert!(
            run.status == status && run.stderr.starts_with(opening) && run.stdout.is_empty(),
            "{line}: {run:?}"
        );
    }
}

#[test]
fn a_clean_compile_is_silent() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("a.hlsl", PIXEL)]);
    for line in [
        "a.frag",
        "-V --quiet a.frag",
        "glslc a.frag",
        "dxc -spirv -T ps_6_0 a.hlsl -Fo a.spv",
    ] {
        let run = folder.run(line);
        assert_eq!(
            (run.status, run.stdout + &run.stderr),
            (0, String::new()),
            "{line}"
        );
    }
}

#[test]
fn json_has_the_span_and_the_chains() {
    let folder = Folder::with(&[
        (
            "a.frag",
            "#version 450\n#define USE absent\n#include \"b\\.h\"\n",
        ),
        ("b/.h", "void main() { USE; }"),
    ]);
    let error: serde_json::Value =
        serde_json::from_str(&folder.run("glslc --error-format json a.frag").stderr).unwrap();
    assert_eq!(
        error["place"],
        serde_json::json!({"file": "b/.h", "line": 1, "column": 15, "start": 14, "end": 17})
    );
    assert_eq!(
        [&error["macros"][0]["line"], &error["includes"][0]["line"]],
        [2, 3]
    );
}

#[test]
fn warnings_are_controlled_by_kind() {
    let folder = Folder::with(&[("a.hlsl", &format!("#define A 1\n#define A 2\n{PIXEL}"))]);
    for (flags, status, word) in [
        ("", 0, "warning"),
        ("-WX", 5, "error"),
        ("-Werror=macro-redefined", 5, "error"),
        ("-WX -Wno-error=macro-redefined", 0, "warning"),
        ("-WX -Wno-macro-redefined -Wno-such-thing", 0, ""),
        ("-WX -no-warnings", 0, ""),
    ] {
        let run = folder.run(&format!("dxc -spirv -T ps_6_0 a.hlsl -Fo a.spv {flags}"));
        assert_eq!(
            (run.status, run.stderr.split(": ").nth(1).unwrap_or("")),
            (status, word),
            "{flags}"
        );
    }
}

#[test]
fn a_warning_that_the_tool_lacks_needs_wall() {
    let source = "#version 450
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 0) uniform Block { vec2 at; };
        layout(location = 0) out vec4 c;
        void main() { c = texture(image, at); }";
    let folder = Folder::with(&[("a.frag", source)]);
    let plain = folder.run("glslc -Werror a.frag");
    assert_eq!((plain.status, plain.stderr.as_str()), (0, ""));
    assert!(
        folder
            .run("glslc -Werror --error-format human a.frag")
            .stderr
            .contains("-Wshared-binding")
    );
    folder.fail(
        "glslc -Werror -Wall a.frag",
        "a.frag:3: error: two resources",
    );
}

#[test]
fn an_unknown_extension_can_be_probed_for() {
    let folder = Folder::with(&[(
        "a.comp",
        "#version 460\n#extension GL_XYZ_none : require\nvoid main() {}",
    )]);
    folder.fail("glslc -o - a.comp", "extension not supported: GL_XYZ_none");
}

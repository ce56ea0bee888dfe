//! `shaderc-rs lsp`, by its protocol. What the answers say of shaders is tested in `tests/analysis`.

mod editor;

use std::fs;

use serde_json::{Value, json};

use editor::{Editor, start};

const NONE: [&str; 0] = [];

fn labels(completions: &Value) -> Vec<&str> {
    let items = completions
        .get("items")
        .unwrap_or(completions)
        .as_array()
        .unwrap();
    items
        .iter()
        .map(|it| it["label"].as_str().unwrap())
        .collect()
}

#[test]
fn wrong_messages_are_refused_and_the_end_is_orderly() {
    let mut editor = Editor::new(&[]);
    assert_eq!(
        editor.request("no/such", json!({})).unwrap_err().code,
        -32601
    );
    assert_eq!(
        editor
            .request("textDocument/hover", json!({}))
            .unwrap_err()
            .code,
        -32602
    );
    assert_eq!(
        editor
            .ask("hover", "unopened.frag", [0, 0], json!({}))
            .unwrap(),
        Value::Null
    );
    assert_eq!(
        editor.request("shutdown", Value::Null).unwrap(),
        Value::Null
    );
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::new(&[]).exit(), Some(1));
}

#[test]
fn columns_are_in_the_agreed_encoding() {
    let files = [("a.hlsl", "/* é😀 */ static int a = b;")];
    for (offered, column) in [("utf-16", 25), ("utf-8", 28)] {
        let general = json!({ "positionEncodings": [offered] });
        let mut editor = Editor::with(&files, json!({ "capabilities": { "general": general } }));
        assert_eq!(editor.capabilities["positionEncoding"], offered);
        assert_eq!(
            editor.open("a.hlsl"),
            [format!("0:{column} `b` is not declared")]
        );
        assert_eq!(editor.edit("a.hlsl", 0, [column, column + 1], "1"), NONE);
        let found = editor
            .ask("definition", "a.hlsl", [0, column - 4], json!({}))
            .unwrap();
        assert_eq!(editor.places(&found), [format!("a.hlsl 0:{}", column - 4)]);
    }
}

#[test]
fn an_unsaved_header_counts_and_is_checked_in_its_shader() {
    let mut editor = Editor::new(&[
        (
            "shaders.manifest",
            "dxc -spirv -T ps_6_0 -I inc -D SCALE=2 src/a.hlsl -Fo a.spv",
        ),
        (
            "src/a.hlsl",
            "typedef float4 Colour;\n#include \"b.hlsli\"\nColour main() : SV_Target { return tint(); }",
        ),
        ("inc/b.hlsli", "Colour tint() { return SCALE; }"),
    ]);
    assert_eq!(editor.open("inc/b.hlsli"), NONE);
    assert_eq!(editor.open("src/a.hlsl"), NONE);
    assert_eq!(editor.edit("inc/b.hlsli", 0, [7, 11], "shade"), NONE);
    assert!(editor.diagnostics("src/a.hlsl")[0].starts_with("2:35 `tint` is not declared"));
    assert_eq!(
        editor.edit("inc/b.hlsli", 0, [7, 29], "tint() { return q"),
        ["0:23 `q` is not declared"]
    );
    assert_eq!(
        editor.diagnostics("src/a.hlsl"),
        ["1:0 in b.hlsli: `q` is not declared"]
    );
    let header = json!({ "uri": editor.uri("inc/b.hlsli") });
    editor.notify("textDocument/didClose", json!({ "textDocument": header }));
    assert_eq!(editor.diagnostics("inc/b.hlsli"), NONE);
    assert_eq!(editor.diagnostics("src/a.hlsl"), NONE);
}

#[test]
fn flags_come_from_a_database_or_from_settings() {
    let database = r#"[{"directory": $ROOT, "file": "x.cpp", "command": "c++ -c x.cpp"},
        {"directory": $ROOT, "file": "a.glsl", "arguments": ["/bin/glslangValidator", "@flags", "a.glsl"]}]"#;
    let text = "#version 450\nvoid main() { gl_Position = vec4(N); }";
    let mut editor = Editor::new(&[
        ("build/compile_commands.json", database),
        ("flags", "-V -S vert -DN=1"),
        ("a.glsl", text),
        ("b.glsl", text),
    ]);
    assert_eq!(editor.open("a.glsl"), NONE);
    assert_eq!(editor.open("b.glsl"), ["1:33 `N` is not declared"]);
    let settings = json!({ "shaderc-rs": { "glslFlags": ["-DN=2"] } });
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": settings }),
    );
    while editor.diagnostics("b.glsl") != NONE {}
}

#[test]
fn a_manifest_is_read_again_when_it_changes() {
    let files = [
        ("list.txt", "glslc --no-such-flag a.frag"),
        ("a.frag", "#version 450\nint a = N; void main() {}"),
    ];
    let options = json!({ "manifests": ["list.txt"] });
    let mut editor = Editor::with(
        &files,
        json!({ "capabilities": {}, "initializationOptions": options }),
    );
    let warning = editor.await_notice(|it| it.method == "window/showMessage");
    assert!(
        warning["message"]
            .as_str()
            .unwrap()
            .contains("list.txt:1: ")
    );
    assert_eq!(editor.open("a.frag").len(), 1);
    fs::write(editor.folder.path().join("list.txt"), "glslc -DN=1 a.frag").unwrap();
    let changes = json!([{ "uri": editor.uri("list.txt"), "type": 2 }]);
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": changes }),
    );
    while editor.diagnostics("a.frag") != NONE {}
}

#[test]
fn without_configuration_right_shaders_have_no_errors() {
    let files = [
        ("library.hlsl", "float twice(float x) { return 2 * x; }"),
        (
            "library.frag.hlsl",
            "// void main() {}\nfloat twice(float x) { return 2 * x; }",
        ),
        (
            "halves.hlsl",
            "float16_t twice(float16_t x) { return 2 * x; }",
        ),
        (
            "old.hlsl",
            "bool2 both(bool2 a, bool2 b) { return a && b; }",
        ),
        (
            "opengl.frag",
            "#version 330\nuniform float t; out vec4 c; void main() { c = vec4(t); }",
        ),
        (
            "compute.glsl",
            "#version 450\nlayout(local_size_x = 8) in; uint f() { return gl_LocalInvocationIndex; }",
        ),
        ("lone.glsl", "vec3 twice(vec3 x) { return 2.0 * x; }"),
        (
            "deep/user.vert",
            "#version 450\nconst int n = 1;\n#include \"part.glsl\"\nvoid main() {}",
        ),
        ("part.glsl", "int f() { return n + gl_VertexIndex; }"),
    ];
    let mut editor = Editor::new(&files);
    for (name, _) in files.iter().rev() {
        assert_eq!(editor.open(name), NONE, "{name}");
    }
}

#[test]
fn what_only_a_build_finds_comes_after_a_pause() {
    let text = "Texture2D a; SamplerState s;\nfloat4 main(float2 p : P) : SV_Position { return a.SampleLevel(s, p, 0, int2(p)); }";
    let mut editor = Editor::new(&[
        ("shaders.manifest", "dxc -spirv -T vs_6_0 a.hlsl"),
        ("a.hlsl", text),
    ]);
    assert_eq!(editor.open("a.hlsl"), NONE);
    let found = editor.diagnostics("a.hlsl");
    assert!(
        found[0].starts_with("1:") && found[0].contains("offset"),
        "{found:?}"
    );
}

#[test]
fn each_feature_answers() {
    let text = "#version 450\n// Ends a fence: ```\nfloat twice(float x) { return 2 * x; }\n#if 0\nno\n#endif\n\
        void main() { twice(gl_FragCoord.x); twise(1.0); }\n#include \"lib/";
    let mut editor = Editor::new(&[("a.frag", text), ("lib/b.glsl", ""), ("lib/c.png", "")]);
    editor.open("a.frag");
    let mut ask = |method, at, more| editor.ask(method, "a.frag", at, more).unwrap();
    let hover = ask("hover", [6, 15], json!({}));
    assert_eq!(
        hover["contents"]["value"],
        "````glsl\n// Ends a fence: ```\nfloat twice(float x)\n````"
    );
    assert_eq!(
        labels(&ask("completion", [6, 33], json!({})))[..4],
        ["x", "y", "z", "w"]
    );
    assert_eq!(labels(&ask("completion", [7, 14], json!({}))), ["b.glsl"]);
    let help = ask("signatureHelp", [6, 20], json!({}));
    assert_eq!(
        help["signatures"][0]["parameters"][0]["label"],
        json!([12, 19])
    );
    assert_eq!(
        ask("documentHighlight", [2, 6], json!({}))
            .as_array()
            .unwrap()
            .len(),
        2
    );
    let symbols = ask("documentSymbol", [0, 0], json!({}));
    assert_eq!(
        (&symbols[0]["name"], start(&symbols[0])),
        (&json!("twice"), "2:0".into())
    );
    let line = json!({ "line": 6, "character": 0 });
    let actions = ask(
        "codeAction",
        [0, 0],
        json!({ "range": { "start": line, "end": line }, "context": { "diagnostics": [] } }),
    );
    assert_eq!(actions[0]["title"], "Change to `twice`");
    let tokens = ask("semanticTokens/full", [0, 0], json!({}));
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let tokens = tokens["data"].as_array().unwrap().chunks(5);
    let kinds: Vec<_> = tokens
        .map(|it| legend[it[3].as_u64().unwrap() as usize].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds[..7],
        [
            "type",
            "function",
            "type",
            "parameter",
            "keyword",
            "parameter",
            "comment"
        ]
    );
}

fn project() -> Editor {
    let mut editor = Editor::new(&[
        (
            "shaders.manifest",
            "dxc -spirv -T ps_6_0 -D MODE={0,1} a.hlsl\ndxc -spirv -T ps_6_0 b.hlsl",
        ),
        (
            "h.hlsli",
            "struct S { float gain; }; struct T { float gain; };\nstatic float level;",
        ),
        (
            "a.hlsl",
            "#include \"h.hlsli\"\nfloat main(S s : A, T t : B) : SV_Target {\n#if MODE\nreturn s.gain;\n#else\nreturn t.gain;\n#endif\n}",
        ),
        (
            "b.hlsl",
            "#include \"h.hlsli\"\nfloat main(S s : A) : SV_Target { return s.gain * level; }",
        ),
    ]);
    assert_eq!(editor.open("h.hlsli"), NONE);
    editor
}

#[test]
fn references_span_shaders_and_permutations() {
    let mut editor = project();
    let context = json!({ "context": { "includeDeclaration": false } });
    let found = editor
        .ask("references", "h.hlsli", [0, 17], context)
        .unwrap();
    assert_eq!(editor.places(&found), ["a.hlsl 3:9", "b.hlsl 1:43"]);
    let edit = editor
        .ask("rename", "h.hlsli", [0, 17], json!({ "newName": "boost" }))
        .unwrap();
    for (name, place) in [("h.hlsli", "0:17"), ("a.hlsl", "3:9"), ("b.hlsl", "1:43")] {
        let edits = edit["changes"][editor.uri(name)].as_array().unwrap();
        assert_eq!(edits.iter().map(start).collect::<Vec<_>>(), [place]);
    }
}

#[test]
fn a_renaming_that_changes_any_shader_is_refused() {
    let mut editor = project();
    for (name, reason) in [
        ("s", "meaning of b.hlsl"),
        ("for", "meaning of a.hlsl"),
        ("a b", "not a name"),
    ] {
        let refusal = editor
            .ask("rename", "h.hlsli", [1, 14], json!({ "newName": name }))
            .unwrap_err();
        assert!(refusal.message.contains(reason), "{}", refusal.message);
    }
    editor.open("a.hlsl");
    let refusal = editor
        .ask("rename", "a.hlsl", [2, 5], json!({ "newName": "KIND" }))
        .unwrap_err();
    assert!(refusal.message.contains("flags"), "{}", refusal.message);
}

#[test]
fn without_a_workspace_a_manifest_is_found_above_the_file() {
    let files = [
        ("shaders.manifest", "glslc -DN=1 in/a.frag"),
        ("in/a.frag", "#version 450\nint a = N; void main() {}"),
    ];
    let mut editor = Editor::with(&files, json!({ "capabilities": {}, "rootUri": null }));
    assert_eq!(editor.open("in/a.frag"), NONE);
}

#[test]
fn wrong_flags_in_the_settings_are_reported_and_left_out() {
    let parameters =
        json!({ "capabilities": {}, "initializationOptions": { "hlslFlags": ["-no-such"] } });
    let mut editor = Editor::with(&[("a.hlsl", "static int a = b;")], parameters);
    let warning = editor.await_notice(|it| it.method == "window/showMessage");
    assert!(warning["message"].as_str().unwrap().contains("-no-such"));
    assert_eq!(editor.open("a.hlsl"), ["0:15 `b` is not declared"]);
}

#[test]
fn a_definition_may_be_in_another_shader_that_includes_the_header() {
    let mut editor = Editor::new(&[
        ("h.glsl", "#ifdef WATER\n#endif"),
        ("a.frag", "#version 450\n#include \"h.glsl\""),
        ("b.frag", "#version 450\n#define WATER\n#include \"h.glsl\""),
    ]);
    editor.open("h.glsl");
    let found = editor
        .ask("definition", "h.glsl", [0, 9], json!({}))
        .unwrap();
    assert_eq!(editor.places(&found), ["b.frag 1:8"]);
}

//! What is written, and what is left alone.

use super::*;

#[test]
fn a_failure_leaves_the_old_output_and_no_other_file() {
    let folder = Folder::with(&[("a.frag", BROKEN), ("old.spv", "old")]);
    folder.fail("-V a.frag -o old.spv --depfile a.d", "absent");
    assert_eq!(
        (folder.text("old.spv").as_str(), folder.names().len()),
        ("old", 2)
    );
}

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    folder.fail("glslc a.frag -o ./a.frag", "would replace an input");
    assert_eq!(folder.text("a.frag"), FRAGMENT);
}

#[test]
fn default_names_are_each_tools() {
    let folder = Folder::with(&[
        ("in/a.frag", FRAGMENT),
        ("in/b.vert", VERTEX),
        ("in/c.glsl", VERTEX),
        (
            "in/d.rgen",
            "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}",
        ),
    ]);
    folder.succeed("-V in/a.frag in/b.vert");
    folder.succeed("glslc -c in/a.frag -fshader-stage=vert in/c.glsl");
    folder.succeed("glslc -S in/b.vert");
    folder.succeed("glslc -c --target-env=vulkan1.2 in/d.rgen");
    assert_eq!(
        folder.names(),
        [
            "a.frag.spv",
            "b.vert.spvasm",
            "c.spv",
            "d.spv",
            "frag.spv",
            "in",
            "vert.spv"
        ]
    );
    folder.fail("-V in/a.frag in/b.vert -o one.spv", "can hold one");
}

#[cfg(unix)]
#[test]
fn devices_pipes_and_links_are_written_through() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("real.spv", "")]);
    folder.succeed("glslc a.frag -o /dev/null");
    assert!(
        folder
            .succeed("glslc -mfmt=num a.frag -o /dev/stdout")
            .starts_with("0x07230203,")
    );
    std::os::unix::fs::symlink("real.spv", folder.path("link.spv")).unwrap();
    folder.succeed("glslc a.frag -o link.spv");
    folder.module("real.spv");
}

#[test]
fn c_forms_hold_the_module() {
    let folder = Folder::with(&[("a.frag", PIXEL)]);
    for (compile, as_text, opening, width) in [
        ("-V a.frag", "--vn data -o", "const uint32_t data[] = {", 4),
        ("glslc -x hlsl a.frag", "-mfmt=c -o", "{0x", 4),
        (
            "dxc -spirv -T ps_6_0 a.frag",
            "-Fh",
            "const unsigned char g_main[] = {",
            1,
        ),
    ] {
        folder.succeed(&format!(
            "{compile} {} a.spv",
            if width == 1 { "-Fo" } else { "-o" }
        ));
        folder.succeed(&format!("{compile} {as_text} a.h"));
        let text = folder.text("a.h");
        let numbers = text
            .split("0x")
            .skip(1)
            .map(|rest| u32::from_str_radix(&rest[..2 * width], 16).unwrap());
        let bytes: Vec<_> = numbers
            .flat_map(|number| number.to_le_bytes().into_iter().take(width))
            .collect();
        assert!(
            text.contains(opening) && bytes == folder.module("a.spv"),
            "{text}"
        );
    }
}

#[test]
fn depfiles_escape_paths() {
    let source = format!("#include \"a b/#$.h\"\n{PIXEL}");
    let folder = Folder::with(&[("a.frag", &source), ("a b/#$.h", "")]);
    let inputs = r"a.frag a\ b/\#$$.h";
    for (line, file, target) in [
        ("-V a.frag --depfile x.d", "x.d", "frag.spv"),
        ("glslc -x hlsl -MD a.frag -o 'o 1'", "o 1.d", r"o\ 1"),
        (
            "glslc -x hlsl -M -MT '$(A) b' -MF y.d a.frag",
            "y.d",
            "$(A) b",
        ),
        ("dxc -spirv -T ps_6_0 a.frag -Fo z -MD", "a.d", "z"),
        ("dxc -spirv -T ps_6_0 a.frag -Fo z -MD -MF z.d", "z.d", "z"),
    ] {
        folder.succeed(line);
        assert_eq!(folder.text(file), format!("{target}: {inputs}\n"));
    }
    assert_eq!(
        folder.succeed("glslc -x hlsl -M a.frag"),
        format!("a.frag.spv: {inputs}\n")
    );
}

#[test]
fn assembly_goes_out_and_comes_back() {
    let folder = Folder::with(&[
        ("a.frag", FRAGMENT),
        ("bad.spvasm", "OpCapability Shader\nOpNonsense"),
    ]);
    folder.succeed("glslc a.frag -o a.spv");
    folder.succeed("glslc -S a.frag");
    assert_eq!(folder.succeed("dis a.spv"), folder.text("a.frag.spvasm"));
    folder.succeed("dis --raw-id a.spv -o raw.spvasm");
    folder.succeed("as --target-env spv1.0 raw.spvasm");
    folder.succeed("glslc raw.spvasm -o again.spv");
    assert_eq!(folder.module("out.spv"), folder.module("again.spv"));
    assert_eq!(
        folder.succeed("dis --reflect out.spv"),
        folder.succeed("dis --reflect a.spv")
    );
    folder.fail("as bad.spvasm", "bad.spvasm:2:1: error");
    folder.fail("dis a.frag", "a.frag: ");
}

#[test]
fn reflection_is_json() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    let text = folder.succeed("glslc a.frag --reflect -");
    assert!(
        serde_json::from_str::<serde_json::Value>(&text)
            .unwrap()
            .is_object()
            && text.contains("\"c\"")
    );
    assert_eq!(folder.succeed("dis --reflect a.spv"), text);
}

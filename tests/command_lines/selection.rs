//! How arguments choose the tool, the language, the stage and the target.

use super::*;

#[test]
fn a_source_without_a_version_is_hlsl() {
    let folder = Folder::with(&[("a.frag", PIXEL)]);
    folder.succeed("-V a.frag");
    folder.succeed("-V -D -e main a.frag -o explicit.spv");
    assert_eq!(folder.module("frag.spv"), folder.module("explicit.spv"));
}

#[cfg(unix)]
#[test]
fn a_link_selects_its_tool() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("a.hlsl", PIXEL)]);
    for (name, line, output) in [
        ("glslangValidator", "-V a.frag", "frag.spv"),
        ("glslc", "a.frag", "a.spv"),
        ("dxc", "/spirv /Tps_6_0 a.hlsl /Fo dxc.spv", "dxc.spv"),
    ] {
        std::os::unix::fs::symlink(PROGRAM, folder.path(name)).unwrap();
        assert_eq!(
            folder.run_program(&folder.path(name), line, "").status,
            0,
            "{name}"
        );
        folder.module(output);
    }
}

#[test]
fn the_stage_comes_from_a_flag_a_pragma_or_the_name() {
    let pragma = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}";
    let folder = Folder::with(&[
        ("a.vert", pragma),
        ("b.glsl", VERTEX),
        ("c.frag.hlsl", PIXEL),
    ]);
    for (line, model) in [
        ("glslc -S -o - a.vert", "GLCompute"),
        ("glslc -S -o - -fshader-stage=fragment a.vert", "Fragment"),
        ("glslc -S -o - c.frag.hlsl", "Fragment"),
        ("-V --spirv-dis b.glsl -S vert", "Vertex"),
    ] {
        assert!(
            folder
                .succeed(line)
                .contains(&format!("OpEntryPoint {model} ")),
            "{line}"
        );
    }
    folder.fail("glslc b.glsl", "the stage is unknown");
    folder.fail("-V b.glsl", "does not tell its stage");
}

#[test]
fn the_target_sets_the_version_in_any_order() {
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.hlsl", PIXEL)]);
    for (line, minor) in [
        ("-V a.vert -o x", 0),
        ("--target-env vulkan1.2 -V a.vert -o x", 5),
        (
            "--target-env spirv1.4 --target-env vulkan1.1 a.vert -o x",
            4,
        ),
        (
            "glslc --target-spv=spv1.3 --target-env=vulkan1.3 a.vert -o x",
            3,
        ),
        (
            "dxc -spirv -T ps_6_0 -fspv-target-env=vulkan1.1spirv1.4 a.hlsl -Fo x",
            4,
        ),
    ] {
        folder.succeed(line);
        assert_eq!(folder.module("x")[4..8], [0, minor, 1, 0], "{line}");
    }
}

#[test]
fn entry_points_are_renamed() {
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.hlsl", PIXEL)]);
    assert!(
        folder
            .succeed("-V --spirv-dis -e other --sep main a.vert")
            .contains(" \"other\"")
    );
    assert!(
        folder
            .succeed("dxc -spirv -T ps_6_0 -fspv-entrypoint-name=other a.hlsl")
            .contains(" \"other\"")
    );
}

#[test]
fn macros_apply_in_order_with_each_tools_default() {
    let folder = Folder::with(&[("a.vert", "[A B C F(2)]")]);
    assert_eq!(
        folder.succeed("-E -DA -DB=1 -DB=2 -DC -UC '-DF(x)=x+x' a.vert"),
        "[2 C 2 + 2]\n"
    );
    assert_eq!(
        folder.succeed("-E '-P#define A 5' a.vert"),
        "[5 B C F(2)]\n"
    );
    assert_eq!(
        folder.succeed("dxc -P -Fi - -D A '' -DB=2 a.vert"),
        "[1 2 C F(2)]\n"
    );
}

#[test]
fn includes_are_found_beside_the_file_and_then_in_folders() {
    let folder = Folder::with(&[
        (
            "src/a.vert",
            "#include \"x.h\"\n#include <x.h>\n#include \"../lib/x.h\"\n",
        ),
        ("src/x.h", "near"),
        ("lib/x.h", "#pragma once\nfar"),
    ]);
    let text = folder.succeed("glslc -E -I lib src/a.vert");
    assert_eq!(
        text.lines()
            .filter(|line| !line.starts_with('#'))
            .collect::<Vec<_>>(),
        ["near", "far"]
    );
}

#[test]
fn response_files_and_standard_input_are_read() {
    let folder = Folder::with(&[
        ("flags", "-o 'two words.spv'\r\n@more"),
        ("more", "-S vert"),
        ("loop", "@loop"),
    ]);
    assert_eq!(
        folder
            .run_program(Path::new(PROGRAM), "-V --stdin @flags", VERTEX)
            .status,
        0
    );
    folder.module("two words.spv");
    folder.fail("@loop", "without end");
}

#[test]
fn limits_can_be_printed_edited_and_given_back() {
    let source = "#version 450\nlayout(local_size_x = 64) in;\nvoid main() {}";
    let folder = Folder::with(&[("a.comp", source)]);
    let limits = folder.succeed("-c");
    assert!(limits.contains("MaxComputeWorkGroupSizeX 1024\n"));
    fs::write(folder.path("all.conf"), limits).unwrap();
    folder.succeed("-V all.conf a.comp");
    folder.fail(
        "glslc '-flimit=MaxComputeWorkGroupSizeX 32' a.comp",
        "a.comp:2: error",
    );
    folder.fail(
        "glslc '-flimit=MaxNothing 1' a.comp",
        "`MaxNothing` is not a limit",
    );
}

#[test]
fn a_bad_command_line_says_what_is_wrong() {
    let folder = Folder::with(&[("a.vert", VERTEX)]);
    for (line, words) in [
        ("-V", "no input file"),
        ("-V absent.vert", "cannot read `absent.vert`"),
        ("a.vert -o", "`-o` lacks a value"),
        ("a.vert -o x", "without `-V`"),
        ("--no-link a.vert", "`--no-link` is not supported"),
        (
            "dxc -Oconfig=-O,--strip-debug a.vert",
            "passes that only optimise",
        ),
        (
            "--auto-map-location a.vert",
            "did you mean `--auto-map-locations`?",
        ),
        ("-V -G a.vert", "not both"),
        ("glslc --target-env=vulkan9 a.vert", "not `vulkan9`"),
        ("dxc -T vs_6_0 a.vert", "add `-spirv`"),
        ("dxc -spirv -T xs_6_0 a.vert", "not `xs_6_0`"),
    ] {
        assert_eq!(folder.fail(line, words).status, 1);
    }
}

#[test]
fn help_completions_and_the_man_page_have_every_tools_flags() {
    let folder = Folder::with(&[]);
    let [script, page] =
        ["completions bash", "man"].map(|line| folder.succeed(line).replace("\\-", "-"));
    for (tool, flag) in [
        ("glslang", "--auto-map-bindings"),
        ("glslc", "-fshader-stage"),
        ("dxc", "-fvk-b-shift"),
    ] {
        assert!(
            [&folder.succeed(&format!("{tool} --help")), &script, &page]
                .iter()
                .all(|text| text.contains(flag)),
            "{flag}"
        );
    }
}

//! Drive letters, backslashes, wide arguments and files that are open.

use super::*;

const INCLUDER: &str = "#include \"Lib\\Color.h\"\nfloat4 main() : SV_Target { return COLOR; }\n";
const FILES: [(&str, &str); 2] = [
    ("in/a.hlsl", INCLUDER),
    ("shared/lib/color.h", "#pragma once\n#define COLOR 1\n"),
];

#[test]
fn paths_have_drive_letters_and_backslashes() {
    let folder = Folder::with(&FILES);
    let root = folder.0.path().display();
    assert_eq!(root.to_string().as_bytes()[1], b':');
    folder.succeed(&format!(
        r"dxc /spirv /T ps_6_0 '{root}\in\a.hlsl' /I '{root}\shared' /Fo '{root}\a.spv' -MD -MF a.d"
    ));
    folder.module("a.spv");
    let rule = folder.text("a.d");
    assert!(rule.contains(&format!(r"{root}\in\a.hlsl")), "{rule}");
    assert!(rule.to_lowercase().ends_with("color.h\n"), "{rule}");
}

#[test]
fn a_default_output_drops_the_folders_of_its_input() {
    let folder = Folder::with(&[("in.d/a.frag", FRAGMENT), ("in.d/b.frag", BROKEN)]);
    folder.succeed(r"glslc -c 'in.d\a.frag'");
    folder.module("a.frag.spv");
    folder.fail(r"glslc -c 'in.d\b.frag'", r"in.d\b.frag:2: error");
    folder.fail(r"build '.\in.d\' -o 'out\deep'", "b.frag");
    folder.module("out/deep/a.frag.spv");
}

#[test]
fn a_backslash_escapes_nothing_in_a_response_file_or_a_manifest() {
    let flags = "-spirv -T ps_6_0 \"in\\a.hlsl\" -I .\\shared\\ -Fo in\\new.spv\r\n";
    let manifest = format!("dxc {}", flags.replace("new", "two"));
    let folder = Folder::with(&[FILES[0], FILES[1], ("flags", flags), ("list", &manifest)]);
    folder.succeed("dxc @flags");
    folder.succeed("build list");
    assert_eq!(folder.module("in/new.spv"), folder.module("in/two.spv"));
}

#[test]
fn arguments_are_not_held_to_a_code_page() {
    let folder = Folder::with(&[("é影😀.frag", FRAGMENT), ("影.frag", BROKEN)]);
    folder.succeed("glslc -c é影😀.frag");
    folder.module("é影😀.frag.spv");
    folder.fail("glslc -c 影.frag", "影.frag:2: error");
}

#[test]
fn an_output_that_is_open_is_replaced_if_it_is_shared_and_else_left_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_WRITE: u32 = 2;

    let folder = Folder::with(&[("a.frag", FRAGMENT), ("a.spv", "old")]);
    let open = |sharing| {
        let mut options = fs::File::options();
        let options = options.read(true).share_mode(sharing);
        options.open(folder.path("a.spv")).unwrap()
    };
    let reader = open(FILE_SHARE_READ);
    folder.fail("glslc a.frag -o a.spv", "cannot write `a.spv`");
    assert_eq!(folder.text("a.spv"), "old");
    drop(reader);
    // As `fopen` leaves it, which does not let it be renamed over.
    let _reader = open(FILE_SHARE_READ | FILE_SHARE_WRITE);
    folder.succeed("glslc a.frag -o a.spv");
    folder.module("a.spv");
}

#[test]
fn names_that_differ_in_case_are_one_file() {
    let manifest = "glslc a.frag -o out.spv\nglslc a.frag -o .\\OUT.spv\n";
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("list", manifest)]);
    folder.fail("glslc a.frag -o A.FRAG", "would replace an input");
    folder.fail("build list", "would both be written");
}

#[test]
fn the_null_device_takes_any_number_of_outputs() {
    let manifest = "glslc a.frag -o NUL\nglslc -O a.frag -o nul\n";
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("list", manifest)]);
    folder.succeed("glslc a.frag -o NUL");
    folder.succeed("build list");
    assert_eq!(folder.names(), ["a.frag", "list"]);
}

#[test]
fn a_copy_is_the_tool_that_it_is_named_for_in_any_case() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    fs::copy(PROGRAM, folder.path("GLSLC.EXE")).unwrap();
    let run = folder.run_program(&folder.path("GLSLC.EXE"), "-c a.frag", "");
    assert_eq!(run.status, 0, "{run:?}");
    folder.module("a.frag.spv");
}

//! Many shaders in one process.

use super::*;

#[test]
fn one_failure_stops_no_other_and_messages_keep_their_order() {
    let names: Vec<_> = (0..20).map(|index| format!("s{index:02}.frag")).collect();
    let files = names.iter().zip([BROKEN, FRAGMENT].into_iter().cycle());
    let folder = Folder::with(
        &files
            .map(|(name, text)| (name.as_str(), text))
            .collect::<Vec<_>>(),
    );
    let run = folder.fail(&format!("glslc -c {}", names.join(" ")), "error");
    let failed: Vec<_> = run
        .stderr
        .lines()
        .filter_map(|line| line.split_once(":2: "))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(failed, names.iter().step_by(2).collect::<Vec<_>>());
    names
        .iter()
        .skip(1)
        .step_by(2)
        .for_each(|name| drop(folder.module(&format!("{name}.spv"))));
}

#[test]
fn a_folder_is_mirrored() {
    let folder = Folder::with(&[
        ("in/a.frag", FRAGMENT),
        ("in/deep/a.frag.hlsl", PIXEL),
        ("in/common.glsl", "?"),
    ]);
    folder.succeed("build in -o out -- --target-env=vulkan1.3");
    assert_eq!(
        ["out/a.frag.spv", "out/deep/a.frag.hlsl.spv"].map(|name| folder.module(name)[5]),
        [6, 6]
    );
}

#[test]
fn a_manifest_gives_each_permutation() {
    let manifest = "# comment\n\nglslc -E a.vert -DA={1,2} -DB={x,y} -o out/{1}{2}.txt\n";
    let folder = Folder::with(&[
        ("a.vert", "A B"),
        ("list", manifest),
        ("clash", "glslc a.vert -DA={1,2}"),
        ("bad", "\n--nonsense"),
    ]);
    folder.succeed("build list");
    assert_eq!(
        ["1x", "1y", "2x", "2y"]
            .map(|name| folder.text(&format!("out/{name}.txt")))
            .concat(),
        "1 x\n1 y\n2 x\n2 y\n"
    );
    folder.fail("build clash", "would both be written to `a.spv`");
    folder.fail("build bad", "bad:2: `--nonsense`");
}

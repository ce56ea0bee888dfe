//! Links, permissions and names that are not text.

use std::{
    ffi::OsStr,
    os::unix::{
        ffi::OsStrExt,
        fs::{PermissionsExt, symlink},
    },
};

use super::*;

#[test]
fn an_output_keeps_its_permissions_and_its_other_links() {
    let long = "x".repeat(9999);
    for old in ["short", &long] {
        let folder = Folder::with(&[("a.frag", FRAGMENT), ("out/a.spv", old)]);
        let set_mode = |name, mode| {
            fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap()
        };
        fs::hard_link(folder.path("out/a.spv"), folder.path("link.spv")).unwrap();
        set_mode("out/a.spv", 0o640);
        set_mode("out", 0o555);
        folder.succeed("glslc a.frag -o out/a.spv");
        set_mode("out", 0o755);
        folder.succeed("glslc a.frag -o fresh.spv");
        assert_eq!(folder.module("link.spv"), folder.module("fresh.spv"));
        assert_eq!(
            fs::metadata(folder.path("out/a.spv"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o640
        );
    }
}

#[test]
fn an_input_is_not_replaced_through_a_link() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    fs::hard_link(folder.path("a.frag"), folder.path("hard")).unwrap();
    symlink("a.frag", folder.path("soft")).unwrap();
    for link in ["hard", "soft"] {
        folder.fail(&format!("glslc a.frag -o {link}"), "would replace an input");
    }
}

#[test]
fn two_spellings_of_one_output_clash() {
    let manifest = "glslc a.frag -o x.spv\nglslc a.frag -o ./here/x.spv\n";
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("list", manifest)]);
    symlink(".", folder.path("here")).unwrap();
    folder.fail("build list", "would both be written");
}

#[test]
fn a_dangling_link_is_passed_over_and_an_empty_manifest_is_not() {
    let folder = Folder::with(&[("in/a.frag", FRAGMENT), ("list", "# nothing\n")]);
    symlink("someone@somewhere.1", folder.path("in/.#a.frag")).unwrap();
    folder.succeed("build in");
    folder.module("in/a.frag.spv");
    folder.fail("build list", "holds no command");
}

// Other systems may refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn a_path_need_not_be_utf8() {
    let source = "#version 450\n#include \"b.h\"\n";
    let folder = Folder::with(&[("in/a.comp", source), ("in/b.h", "void main() {}")]);
    let name = b"caf\xe9\xf4\x8f\xbf\xa9";
    let odd = Path::new(OsStr::from_bytes(name));
    fs::rename(folder.path("in"), folder.0.path().join(odd)).unwrap();
    let run = |before: &[&str], path: &Path| {
        let output = Command::new(PROGRAM)
            .current_dir(&folder.0)
            .args(before)
            .arg(path)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let rule = run(&["glslc", "-M"], &odd.join("a.comp"));
    assert!(rule.ends_with(&[&name[..], b"/b.h\n"].concat()));
    run(&["build"], odd);
    assert!(folder.0.path().join(odd).join("a.comp.spv").is_file());
}

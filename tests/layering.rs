//! Each folder of `src` uses only the folders that `docs/architecture.md` says it knows.

use std::{fs, path::Path};

/// A folder, and all that it may use. Each comes after those, so there can be no cycle.
const LAYERS: [(&str, &str); 21] = [
    ("source", ""),
    ("codes", ""),
    ("scalar", "codes"),
    ("options", "source codes"),
    ("preprocess", "source"),
    ("tree", "source codes scalar options"),
    ("prune", "source options preprocess tree"),
    ("builtins", "source codes options tree"),
    ("dump", "source codes options tree"),
    ("syntax", "source preprocess builtins"),
    (
        "check",
        "source codes scalar preprocess tree builtins syntax",
    ),
    (
        "glsl",
        "source codes options preprocess tree builtins syntax check",
    ),
    (
        "hlsl",
        "source codes options preprocess tree builtins syntax check",
    ),
    ("link", "source codes options tree builtins check"),
    ("ir", "source codes options"),
    ("verify", "source codes options ir"),
    ("passes", "source codes scalar options ir verify"),
    ("spirv", "source codes scalar options ir"),
    ("lower", "source codes options tree builtins link ir spirv"),
    (
        "api",
        "source options preprocess prune tree builtins dump glsl hlsl link verify passes spirv lower",
    ),
    ("command_line", "options api"),
];

/// The first name of each path that starts with `crate::`, outside comments and tests.
fn crate_paths(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]").next().unwrap_or_default();
    let code: String = code
        .lines()
        .filter_map(|line| line.split("//").next())
        .collect();
    let name = |path: &str| {
        path.trim_start()
            .chars()
            .take_while(|it| it.is_alphanumeric())
            .collect()
    };
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        names.push(name(rest));
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn a_group_of_imports_names_each_folder() {
    let names = crate_paths(
        "use crate::{ir::{Id, tree}, codes::Op};\n// crate::glsl\nf(crate::link::join);",
    );
    assert_eq!(names, ["", "ir", "codes", "link"]);
}

#[test]
fn folders_use_only_those_below_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let position = |name: &str| LAYERS.iter().position(|layer| layer.0 == name);
    for folder in fs::read_dir(&root)
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
    {
        let folder = folder.to_str().unwrap();
        // The program is a crate of its own, so it can reach only the public API.
        assert!(
            position(folder).is_some() || ["cli", "lib.rs"].contains(&folder),
            "`{folder}` has no layer"
        );
    }
    for (folder, allowed) in LAYERS {
        let allowed: Vec<_> = allowed.split_whitespace().collect();
        assert!(allowed.iter().all(|&it| position(it) < position(folder)));
        let files = walkdir::WalkDir::new(root.join(folder))
            .into_iter()
            .map(Result::unwrap);
        for file in
            files.filter(|file| file.file_type().is_file() && file.file_name() != "tests.rs")
        {
            for name in crate_paths(&fs::read_to_string(file.path()).unwrap()) {
                assert!(
                    position(&name).is_none() || name == folder || allowed.contains(&&*name),
                    "{} uses `{name}`",
                    file.path().display()
                );
            }
        }
    }
}

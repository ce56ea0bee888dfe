//! Turns `tables/LANGUAGE/` into static data. `tables/README.md` describes the files.

mod cursor;
mod functions;
#[path = "../../src/builtins/hash.rs"]
mod hash;
mod needs;
mod pattern;
mod recipe;
mod rows;
mod variables;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use rows::Row;

pub fn generate(out: &Path) -> io::Result<()> {
    let mut needs = needs::Needs::default();
    let mut functions = functions::Functions::default();
    for language in ["glsl", "hlsl"] {
        let folder = Path::new("tables").join(language);
        let write = |name: &str, code| fs::write(out.join(format!("{language}_{name}.rs")), code);
        let mut overloads = Vec::new();
        for path in row_files(&folder.join("functions")) {
            for row in rows::read(&path, &mut needs)? {
                overloads.extend(functions.add(&row).map(|(name, id)| (name, row.needs, id)));
            }
        }
        write("functions", table(overloads))?;
        for path in row_files(&folder) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let rows = rows::read(&path, &mut needs)?;
            let value = match (language, &*stem) {
                ("glsl", "variables") => variables::variable,
                ("glsl", "features") => {
                    write("features", needs::features(&rows))?;
                    continue;
                }
                ("glsl", "extensions") => {
                    write("extension_names", needs::extension_names(&rows))?;
                    needs::extension
                }
                _ => |row: &Row| row.name_and_rest().1.to_owned(),
            };
            let entries = rows
                .iter()
                .map(|row| (row.name_and_rest().0.to_owned(), row.needs, value(row)));
            write(&stem, table(entries.collect()))?;
        }
    }
    fs::write(out.join("needs.rs"), needs.code())?;
    fs::write(out.join("rows.rs"), functions.code())
}

fn row_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "rows")
    });
    paths.sort();
    paths
}

/// A `builtins::Table` of names, each with the needs and values of its rows.
fn table(entries: Vec<(String, usize, String)>) -> String {
    let mut by_name = BTreeMap::<String, Vec<String>>::new();
    for (name, needs, value) in entries {
        by_name
            .entry(name)
            .or_default()
            .push(format!("(crate::builtins::NeedsId({needs}), {value})"));
    }
    let mut slots = vec![0; (by_name.len() * 2).next_power_of_two()];
    let (mut text, mut starts, mut rows) = (String::new(), vec![(0, 0)], Vec::new());
    for (name, values) in by_name {
        let free = hash::probes(&name, slots.len()).find(|&slot| slots[slot] == 0);
        slots[free.expect("the table is half empty")] = starts.len();
        text += &name;
        rows.extend(values);
        starts.push((text.len(), rows.len()));
    }
    let rows = rows.join(",\n");
    format!(
        "crate::builtins::Table {{ text: {text:?}, slots: &{slots:?}, starts: &{starts:?}, rows: &[\n{rows}] }}"
    )
}

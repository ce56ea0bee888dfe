//! `shaderc-rs build`: the tasks for a folder of shaders, or for a manifest of command lines.

use std::{
    fs,
    path::{Path, PathBuf},
};

use shaderc_rs::{
    command_line::{Plan, Task, Tool, classify, read_text},
    native_path, path_name,
};

use crate::arguments;

/// The most command lines that one line of a manifest may stand for.
const PERMUTATIONS: usize = 1 << 16;

/// Each shader under `folder` is compiled as by glslc with `flags`, to the same path under `out`.
pub fn folder(folder: &Path, out: &Path, flags: &[String]) -> Result<Vec<Task>, String> {
    let mut lines = Vec::new();
    for path in shaders(folder)? {
        let mut output = out.join(path.strip_prefix(folder).unwrap_or(&path));
        output.as_mut_os_string().push(".spv");
        let own = [path_name(&path), "-o".to_owned(), path_name(output)];
        lines.extend(tasks(arguments::plan(
            Tool::Glslc,
            [flags, &own].concat(),
        )?)?);
    }
    match lines.is_empty() {
        true => Err(format!(
            "no file under `{}` is named like a shader, such as a.frag or a.frag.hlsl",
            folder.display()
        )),
        false => Ok(lines),
    }
}

fn shaders(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
    {
        let entry = match entry {
            // An editor's lock file is a link to nothing.
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| path.is_symlink() && !path.exists()) =>
            {
                continue;
            }
            entry => entry.map_err(|error| error.to_string())?,
        };
        if entry.file_type().is_file() && classify(&entry.file_name().to_string_lossy()).0.is_some()
        {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// Each line is a command line of ours, to which `flags` are added.
pub fn manifest(path: &str, flags: &[String]) -> Result<Vec<Task>, String> {
    let mut all = Vec::new();
    for (index, line) in read_text(path)?.lines().enumerate() {
        let mut plan_line = || {
            let words = arguments::split(line).ok_or("a quote is not closed")?;
            for permutation in permutations(&words)?
                .into_iter()
                .filter(|words| !words.is_empty())
            {
                all.extend(tasks(arguments::plan_line(
                    [&permutation, flags].concat(),
                )?)?);
            }
            Ok(())
        };
        plan_line().map_err(|message: String| format!("{path}:{}: {message}", index + 1))?;
    }
    match all.is_empty() {
        true => Err(format!("the manifest `{path}` holds no command")),
        false => Ok(all),
    }
}

fn tasks(plan: Plan) -> Result<Vec<Task>, String> {
    let Plan::Run(mut tasks) = plan else {
        return Err("these flags compile nothing".to_owned());
    };
    tasks.iter_mut().for_each(|task| task.log.quiet = true);
    Ok(tasks)
}

pub fn create_output_folders(tasks: &[Task]) -> Result<(), String> {
    let paths = tasks
        .iter()
        .flat_map(|task| &task.outputs)
        .filter_map(|(_, to)| to.path(None));
    let folders: std::collections::BTreeSet<_> = paths
        .filter_map(|path| Some(native_path(&path).parent()?.to_owned()))
        .collect();
    folders.iter().try_for_each(|folder| {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create `{}`: {error}", folder.display()))
    })
}

/// A word with `{a,b}` gives a line for each choice, and `{2}` stands for the choice in the second
/// such word.
fn permutations(words: &[String]) -> Result<Vec<Vec<String>>, String> {
    let mut lines = vec![words.to_vec()];
    let lists = words.iter().enumerate().filter_map(|(at, word)| {
        let mut braces = word
            .split_inclusive('}')
            .filter_map(|part| part.get(part.rfind('{')?..));
        Some((
            at,
            braces.find(|list| list.contains(',') && list.ends_with('}'))?,
        ))
    });
    for (number, (at, list)) in (1..).zip(lists) {
        let choices: Vec<_> = list[1..list.len() - 1].split(',').collect();
        if lines.len() * choices.len() > PERMUTATIONS {
            return Err(format!(
                "the line has more than {PERMUTATIONS} permutations"
            ));
        }
        let choose = |line: &[String], choice: &str| {
            let mut line: Vec<_> = line
                .iter()
                .map(|word| word.replace(&format!("{{{number}}}"), choice))
                .collect();
            line[at] = line[at].replacen(list, choice, 1);
            line
        };
        lines = lines
            .iter()
            .flat_map(|line| choices.iter().map(|choice| choose(line, choice)))
            .collect();
    }
    Ok(lines)
}

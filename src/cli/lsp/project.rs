//! The shaders of a workspace, each with the flags that its build gives it.

use std::{
    cell::OnceCell,
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use shaderc_rs::{
    Compiler, Goal,
    command_line::{Plan, Task, Tool, read_text},
    path_name,
};

use super::{
    files::{Overlay, real_path},
    guess,
    shader::{Shader, shaders_of},
};
use crate::{arguments, manifest};

pub const MANIFEST: &str = "shaders.manifest";
pub const DATABASE: &str = "compile_commands.json";

/// How many entries of the workspace's folders are looked at.
const SEARCHED_ENTRIES: usize = 200_000;

/// How many permutations of one file are searched for a header or a name.
const SEARCHED_PERMUTATIONS: usize = 16;

/// As `docs/editors.md` describes them.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    manifests: Vec<PathBuf>,
    working_folder: Option<PathBuf>,
    pub glsl_flags: Vec<String>,
    pub hlsl_flags: Vec<String>,
}

struct Member {
    shader: Arc<Shader>,
    /// How many before it have the same main file.
    permutation: usize,
    /// The real paths of all that it reads.
    files: OnceCell<FxHashSet<PathBuf>>,
}

#[derive(Default)]
pub struct Project {
    pub roots: Vec<PathBuf>,
    pub settings: Settings,
    /// The files that say how shaders are built.
    pub configurations: Vec<PathBuf>,
    /// Those that were found above an open file, and not in the workspace.
    outer: Vec<PathBuf>,
    /// Those that a build has, first permutations first.
    configured: Vec<Member>,
    /// The other files that are named like shaders.
    loose: Vec<PathBuf>,
    /// Those of them that look like main files.
    guessed: OnceCell<Vec<Member>>,
}

impl Project {
    /// Searches the workspace again. Gives what is wrong with its configuration.
    pub fn reload(&mut self) -> Vec<String> {
        let root = self.roots.first().cloned().unwrap_or_default();
        let found: Vec<_> = self
            .roots
            .iter()
            .flat_map(|root| files_under(root))
            .collect();
        let named = self.settings.manifests.iter().map(|it| root.join(it));
        let is_configuration =
            |path: &&PathBuf| path.ends_with(MANIFEST) || path.ends_with(DATABASE);
        let searched = found
            .iter()
            .filter(is_configuration)
            .chain(&self.outer)
            .cloned();
        self.configurations = match self.settings.manifests.is_empty() {
            true => searched.collect(),
            false => named.map(|it| real_path(&it)).collect(),
        };
        let (mut problems, mut counts) = (Vec::new(), FxHashMap::default());
        for name in ["a.glsl", "a.hlsl"] {
            if let Err(problem) = guess::shaders(Path::new(name), "", "", self) {
                problems.push(problem);
                (self.settings.glsl_flags, self.settings.hlsl_flags) = Default::default();
            }
        }
        self.configured.clear();
        for path in &self.configurations {
            let folder = self
                .settings
                .working_folder
                .as_ref()
                .map(|it| root.join(it));
            let shaders = match path.extension().is_some_and(|it| it == "json") {
                true => database(path),
                false => manifest(path, folder.as_deref().or(path.parent()).unwrap_or(&root)),
            };
            for shader in shaders.map_err(|it| problems.push(it)).unwrap_or_default() {
                let count = counts.entry(shader.path.clone()).or_insert(0);
                self.configured.push(Member::new(shader, *count));
                *count += 1;
            }
        }
        self.configured
            .retain(|it| it.permutation < SEARCHED_PERMUTATIONS);
        self.configured.sort_by_key(|it| it.permutation);
        let named_like_shaders = found.iter().filter(|it| guess::may_be_main_file(it));
        self.loose = named_like_shaders
            .map(|it| real_path(it))
            .filter(|it| !counts.contains_key(it))
            .collect();
        self.guessed.take();
        problems
    }

    /// Looks for configuration in the folders above a file. Gives whether there is any new.
    pub fn look_above(&mut self, path: &Path) -> bool {
        let folders = path.ancestors().skip(1).filter(|it| it.is_absolute());
        let files = folders.flat_map(|folder| [MANIFEST, DATABASE].map(|name| folder.join(name)));
        let is_new = |it: &PathBuf| !self.configurations.contains(it) && !self.outer.contains(it);
        let new: Vec<_> = files.filter(|it| is_new(it) && it.is_file()).collect();
        self.outer.extend_from_slice(&new);
        !new.is_empty()
    }

    /// Hears that a file has changed on disk.
    pub fn forget(&mut self, path: &Path) {
        let guessed = self.guessed.get_mut().into_iter().flatten();
        for member in self.configured.iter_mut().chain(guessed) {
            if member.files.get().is_some_and(|it| it.contains(path)) {
                member.files.take();
            }
        }
    }

    /// The first that a build has for this main file.
    pub fn shader_of(&self, path: &Path) -> Option<&Arc<Shader>> {
        self.configured
            .iter()
            .map(|it| &it.shader)
            .find(|it| it.path == path)
    }

    /// The shaders that read a file which is `wanted`: a build's, or with `guessed` the others.
    pub fn readers<'a>(
        &'a self,
        guessed: bool,
        wanted: impl Fn(&FxHashSet<PathBuf>) -> bool + 'a,
        (compiler, overlay): (&'a Compiler, &'a Overlay),
    ) -> impl Iterator<Item = &'a Arc<Shader>> {
        let members = match guessed {
            true => self.guessed.get_or_init(|| self.guess_main_files(overlay)),
            false => &self.configured,
        };
        let read = move |shader: &Shader| shader.build(Goal::Includes, compiler, overlay).1;
        let readers = members
            .iter()
            .filter(move |it| wanted(it.files.get_or_init(|| read(&it.shader))));
        readers.map(|it| &it.shader)
    }

    fn guess_main_files(&self, overlay: &Overlay) -> Vec<Member> {
        let guess = |path: &PathBuf| {
            let text = overlay
                .read(path)
                .ok()?
                .filter(|it| guess::is_main_file(path, it))?;
            guess::shaders(path, &text, "", self)
                .ok()?
                .into_iter()
                .next()
        };
        self.loose
            .iter()
            .filter_map(guess)
            .map(|it| Member::new(it, 0))
            .collect()
    }
}

impl Member {
    fn new(shader: Shader, permutation: usize) -> Self {
        Self {
            shader: Arc::new(shader),
            permutation,
            files: OnceCell::new(),
        }
    }
}

fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
    };
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let entries = entries
        .filter_entry(is_searched)
        .take(SEARCHED_ENTRIES)
        .flatten();
    entries
        .filter(|it| !it.file_type().is_dir())
        .map(|it| it.into_path())
}

/// Reads command lines as if from `folder`, where their response files are.
fn in_folder(
    folder: &Path,
    plan: impl FnOnce() -> Result<Vec<Task>, String>,
) -> Result<Vec<Shader>, String> {
    let earlier = env::current_dir();
    env::set_current_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let tasks = plan();
    _ = earlier.and_then(env::set_current_dir);
    let compiles = tasks?.into_iter().filter(|task| task.goal.is_some());
    Ok(compiles.flat_map(|task| shaders_of(task, folder)).collect())
}

fn manifest(path: &Path, folder: &Path) -> Result<Vec<Shader>, String> {
    in_folder(folder, || manifest::manifest(&path_name(path), &[]))
}

/// An entry of clang's JSON compilation database.
#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Passes over the commands of other compilers.
fn database(path: &Path) -> Result<Vec<Shader>, String> {
    let in_file = |message: &dyn std::fmt::Display| format!("{}: {message}", path.display());
    let entries: Vec<Entry> =
        serde_json::from_str(&read_text(&path_name(path))?).map_err(|error| in_file(&error))?;
    let mut shaders = Vec::new();
    for entry in entries {
        let words = entry
            .arguments
            .or_else(|| arguments::split(&entry.command?));
        let Some((program, flags)) = words.as_deref().and_then(<[_]>::split_first) else {
            continue;
        };
        let program = Path::new(program).file_stem().and_then(|it| it.to_str());
        let tool = program.and_then(Tool::named);
        let plan = || match tool.map_or_else(
            || arguments::plan_line(flags.to_vec()),
            |tool| arguments::plan(tool, flags.to_vec()),
        )? {
            Plan::Run(tasks) => Ok(tasks),
            _ => Ok(Vec::new()),
        };
        if tool.is_some() || program == Some("shaderc-rs") {
            let folder = path.with_file_name("").join(&entry.directory);
            shaders.extend(in_folder(&folder, plan).map_err(|message| in_file(&message))?);
        }
    }
    Ok(shaders)
}

//! One main file with its flags, compiled from the editor's text.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderc_rs::{
    Analysis, Build, Compiler, Goal, Source, StageChoice,
    command_line::{Input, Task},
    native_path, path_name,
};

use super::files::{Overlay, OverlayIncluder, real_path};

/// A main file and its flags.
pub struct Shader {
    /// The real one.
    pub path: PathBuf,
    /// With that one input, and absolute paths.
    pub task: Task,
    /// Whether no build has said how it is compiled.
    pub is_guessed: bool,
}

/// A shader's analysis, and the files behind its names.
pub struct Checked {
    pub shader: Arc<Shader>,
    pub analysis: Analysis,
    /// Whether it has no focus.
    pub is_whole: bool,
    paths: FxHashMap<Arc<str>, PathBuf>,
}

impl Shader {
    fn compile<T>(
        &self,
        overlay: &Overlay,
        compile: impl FnOnce(Source, &mut OverlayIncluder) -> T,
    ) -> (T, FxHashMap<Arc<str>, PathBuf>) {
        let input = &self.task.inputs[0];
        let text = overlay.read(&self.path).ok().flatten().unwrap_or_default();
        let stage = input.stage.unwrap_or(StageChoice::Pragma(None));
        let mut source = Source::new(&*input.path, text, stage);
        source.language = input.language;
        let mut includer = OverlayIncluder {
            search: self.task.includer(),
            overlay,
            paths: FxHashMap::from_iter([(source.name.clone(), self.path.clone())]),
        };
        (compile(source, &mut includer), includer.paths)
    }

    pub fn check(self: &Arc<Self>, compiler: &Compiler, overlay: &Overlay) -> Checked {
        self.check_for(None, compiler, overlay)
    }

    /// See [`Compiler::analyse`] for the focus.
    pub fn check_for(
        self: &Arc<Self>,
        focus: Option<&str>,
        compiler: &Compiler,
        overlay: &Overlay,
    ) -> Checked {
        let (analysis, paths) = self.compile(overlay, |source, includer| {
            compiler.analyse(
                &source,
                self.task.goal.unwrap_or(Goal::Check),
                focus,
                &self.task.options,
                includer,
            )
        });
        Checked {
            shader: self.clone(),
            analysis,
            is_whole: focus.is_none(),
            paths,
        }
    }

    /// Also gives the real paths of its files.
    pub fn build(
        &self,
        goal: Goal,
        compiler: &Compiler,
        overlay: &Overlay,
    ) -> (Build, FxHashSet<PathBuf>) {
        let (build, paths) = self.compile(overlay, |source, includer| {
            compiler.build(&[source], goal, &self.task.options, includer)
        });
        (build, paths.into_values().collect())
    }
}

impl Checked {
    /// What the analysis calls a file, if the shader reads it.
    pub fn name_of(&self, path: &Path) -> Option<&Arc<str>> {
        let mut names = self.analysis.files().map(|file| file.0);
        names.find(|name| self.path_of(name) == Some(path))
    }

    /// None for text that is in no file, such as the command line's.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        self.paths.get(name).map(PathBuf::as_path)
    }

    pub fn text_of(&self, name: &str) -> Option<&Arc<str>> {
        Some(self.analysis.files().find(|file| **file.0 == *name)?.1)
    }
}

/// Each input is checked alone.
pub fn shaders_of(mut task: Task, folder: &Path) -> impl Iterator<Item = Shader> {
    let absolute = move |path: &str| path_name(folder.join(native_path(path)));
    (task.include_folders.iter_mut()).for_each(|it| *it = absolute(it));
    task.options.warnings.advise = true;
    task.options.dump_tree = false;
    // What else is linked may have the entry point.
    let is_alone = task.inputs.len() == 1;
    task.goal = task
        .goal
        .map(|goal| if is_alone { goal } else { Goal::Check });
    std::mem::take(&mut task.inputs)
        .into_iter()
        .map(move |input| {
            let path = absolute(&input.path);
            Shader {
                path: real_path(&native_path(&path)),
                task: Task {
                    inputs: vec![Input { path, ..input }],
                    ..task.clone()
                },
                is_guessed: false,
            }
        })
}

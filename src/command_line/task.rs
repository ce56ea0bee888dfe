//! What a command line asks for: one build, and where its results go.

use std::{
    fs,
    io::{self, Read},
    num::NonZeroUsize,
    sync::Arc,
};

use super::{Product, Tool};
use crate::{
    Diagnostic, FileIncluder, Goal, IncludeSearch, Severity, StageChoice, Style, native_path,
    options::{Language, Options, Stage},
};

#[derive(Clone, Default)]
pub struct Task {
    pub tool: Tool,
    pub inputs: Vec<Input>,
    pub include_folders: Vec<String>,
    /// None for an input that is SPIR-V assembly.
    pub goal: Option<Goal>,
    pub options: Options,
    pub outputs: Vec<(Product, Destination)>,
    pub depfile: Option<Depfile>,
    pub log: Log,
}

#[derive(Clone, Default)]
pub struct Input {
    /// `-` is standard input.
    pub path: String,
    pub stage: Option<StageChoice>,
    pub language: Option<Language>,
    pub entry_point: Option<String>,
}

#[derive(Clone)]
pub struct Depfile {
    pub to: Destination,
    /// In Make's syntax. With none, the files that were written.
    pub target: Option<String>,
}

/// How the diagnostics are given.
#[derive(Clone, Default)]
pub struct Log {
    /// With none, the tool's own, but for a terminal.
    pub style: Option<Style>,
    pub file: Option<String>,
    pub silent: bool,
    /// glslang's echo of each input's name is left out.
    pub quiet: bool,
    pub columns: bool,
    pub absolute_paths: bool,
    pub lists_includes: bool,
    /// How many errors are shown.
    pub error_limit: Option<NonZeroUsize>,
}

impl Task {
    /// Finds includes on disk, in the tool's order.
    pub fn includer(&self) -> FileIncluder {
        let folders = self
            .include_folders
            .iter()
            .map(|folder| native_path(folder));
        FileIncluder::new(folders).searching(match self.tool {
            Tool::Glslc => IncludeSearch::BesideIncluder,
            Tool::Glslang | Tool::Dxc => IncludeSearch::BesideOpenFiles,
        })
    }

    pub fn tool_style(&self) -> Style {
        match self.tool {
            Tool::Glslang => Style::Glslang {
                columns: self.log.columns,
                numbered: self.goal == Some(Goal::Check),
            },
            Tool::Glslc => Style::Glslc { summary: true },
            Tool::Dxc => Style::Dxc,
        }
    }
}

impl Log {
    /// The diagnostics that come before the first error past the limit.
    pub fn shown<'a>(&self, all: &'a [Diagnostic]) -> &'a [Diagnostic] {
        let mut errors = (0..all.len()).filter(|&index| all[index].severity == Severity::Error);
        let end = self.error_limit.and_then(|limit| errors.nth(limit.get()));
        &all[..end.unwrap_or(all.len())]
    }
}

#[derive(Clone)]
pub enum Destination {
    Stdout,
    File(String),
    /// `frag.spv` and so on.
    ByStage,
}

impl Destination {
    pub fn named(name: String) -> Self {
        if name == "-" {
            Self::Stdout
        } else {
            Self::File(name)
        }
    }

    pub fn path(&self, stage: Option<Stage>) -> Option<String> {
        match self {
            Self::Stdout => None,
            Self::File(path) => Some(path.clone()),
            Self::ByStage => Some(format!("{}.spv", stage?.extension())),
        }
    }
}

/// `-` is standard input.
pub fn read(path: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(native_path(path))
    };
    read.map_err(|error| format!("cannot read `{path}`: {error}"))
}

pub fn read_text(path: &str) -> Result<Arc<str>, String> {
    read(path).map(|bytes| crate::decode(&bytes))
}

//! What goes into a build, and what comes out.

use std::sync::Arc;

use super::Diagnostic;
use crate::options::{Language, Stage};

/// The main file of a shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// What diagnostics call it, and what its includes are relative to.
    pub name: Arc<str>,
    /// See [`decode`](super::decode) for text that comes as bytes.
    pub text: Arc<str>,
    /// With none, GLSL if the text has a `#version`, and otherwise HLSL.
    pub language: Option<Language>,
    /// Which stage it is.
    pub stage: StageChoice,
}

impl Source {
    /// A source whose text says which language it is in.
    pub fn new(
        name: impl Into<Arc<str>>,
        text: impl Into<Arc<str>>,
        stage: impl Into<StageChoice>,
    ) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            language: None,
            stage: stage.into(),
        }
    }
}

/// How the stage of a [`Source`] is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageChoice {
    /// This one, whatever the text says.
    Fixed(Stage),
    /// The one that `#pragma shader_stage` names, or else this one.
    Pragma(Option<Stage>),
    /// An HLSL library, in which each entry point has a `[shader("…")]` attribute.
    Library,
}

impl From<Stage> for StageChoice {
    fn from(stage: Stage) -> Self {
        Self::Fixed(stage)
    }
}

/// How far a build goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Goal {
    /// Only finds the included files.
    Includes,
    /// Also gives the preprocessed text.
    Preprocess,
    /// Checks each source alone.
    Check,
    /// Also joins the sources of each stage, and checks the stages against each other.
    Link,
    /// Also gives a module for each stage.
    Spirv,
}

/// All that a build found and made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Build {
    /// Where it stopped, if it has errors.
    pub failure: Option<Failure>,
    /// For each source, in the order of its text.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each stage, in pipeline order; none after a failure.
    pub modules: Vec<Module>,
    /// The text that [`Goal::Preprocess`] gives.
    pub preprocessed: String,
    /// The typed tree, if [`dump_tree`](crate::options::Options::dump_tree) asks for it.
    pub tree: String,
    /// Each file that was included, once, in the order of first use.
    pub included_files: Vec<Arc<str>>,
}

/// The step that found errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// Neither the caller nor `#pragma shader_stage` gave a source a stage.
    Stage,
    /// A source is wrong, or cannot be expressed for the target.
    Compile,
    /// The sources do not fit together, or lack an entry point.
    Link,
    /// The compiler has a bug, and has caught it. The diagnostics ask for a report.
    Internal,
}

/// A SPIR-V module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// None for a library.
    pub stage: Option<Stage>,
    /// In the machine's byte order.
    pub words: Vec<u32>,
}

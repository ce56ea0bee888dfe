//! The public API: all that the command lines and the C library use.

mod assembly;
mod build;
mod diagnostic;
mod files;
mod paths;
mod pipeline;
mod render;
mod shaderc;

pub use assembly::{Disassembly, disassemble, reflect, words_from_bytes};
pub use build::{Build, Failure, Goal, Module, Source, StageChoice};
pub use diagnostic::{Diagnostic, Label, Place, Severity};
pub use files::{FileIncluder, IncludeSearch, decode};
pub use paths::{native_bytes, native_path, path_name};
pub use render::{Style, render};
pub use shaderc::*;

pub use crate::{
    preprocess::{IncludeRequest, Included, Includer},
    spirv::reflect::{self, Reflection},
};

/// Compiles shaders. It holds no state, so one can serve every thread.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Compiler;

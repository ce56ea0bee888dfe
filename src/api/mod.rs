//! The public API: all that the command lines and the C library use.

mod analysis;
mod assembly;
mod build;
mod compiler;
mod diagnostic;
mod files;
mod front_end;
mod paths;
mod pipeline;
mod render;
mod shaderc;

pub use analysis::{
    Analysis, Completion, Completions, Fix, Highlight, Hover, Location, Mention, OutlineItem,
    Relation, Signature, Signatures, SymbolKind,
};
pub use assembly::{Disassembly, disassemble, reflect, words_from_bytes};
pub use build::{Build, Failure, Goal, Module, Source, StageChoice};
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Label, Place, Severity};
pub use files::{FileCache, FileIncluder, IncludeSearch, decode, read_if_file};
pub use paths::{native_bytes, native_path, path_name};
pub use render::{Style, render};
pub use shaderc::*;

pub use crate::{
    preprocess::{IncludeRequest, Included, Includer},
    spirv::reflect::{self, Reflection},
};

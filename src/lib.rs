//! A GLSL and HLSL to SPIR-V compiler, with the API of the `shaderc` crate.
//!
//! [`Compiler::compile_into_spirv`] and [`CompileOptions`] are that crate's. Beneath them,
//! [`Compiler::build`] takes the [`options`] of glslang, glslc and DXC, links several sources, and
//! gives each [`Diagnostic`] as data.
//!
//! The library keeps no global state, prints nothing, and reads files only through an [`Includer`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod builtins;
mod check;
mod codes;
#[doc(hidden)]
pub mod command_line;
mod dump;
mod glsl;
mod hlsl;
mod ir;
mod link;
mod lower;
pub mod options;
mod passes;
mod preprocess;
mod prune;
mod scalar;
mod source;
mod spirv;
mod syntax;
mod tree;
mod verify;

pub use api::*;

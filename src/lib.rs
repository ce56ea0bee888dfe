//! An HLSL and GLSL to SPIR-V compiler.

mod api;
mod builtins;
mod check;
mod codes;
mod glsl;
mod hlsl;
mod ir;
mod link;
mod lower;
pub mod options;
mod passes;
mod preprocess;
mod source;
mod spirv;
mod syntax;
mod tree;

pub use api::*;

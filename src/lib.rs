//! An HLSL and GLSL to SPIR-V compiler.

mod codes;
mod ir;
mod options;
mod preprocess;
mod source;
mod syntax;
mod tree;

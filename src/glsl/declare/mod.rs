//! Declarations of variables, functions, blocks and types.

pub mod blocks;
pub mod functions;
pub mod heaps;
pub mod initialisers;
pub mod members;
pub mod parametric;
pub mod relaxed;
pub mod spirv_intrinsics;
pub mod splitting;
pub mod types;
pub mod variables;

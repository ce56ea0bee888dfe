//! shaderc-rs, for crates that depend on `shaderc`.

pub use shaderc_rs::*;

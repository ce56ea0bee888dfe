//! SPIR-V's binary and text forms.

mod features;
mod words;
mod write;

pub use write::write;

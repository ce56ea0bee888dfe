//! SPIR-V's binary and text forms, and what a binary tells of its interface.
//!
//! All of it is driven by the grammar's tables in [`crate::codes`].

mod features;
mod layout;
mod read;
pub mod reflect;
pub mod text;
mod words;
mod write;

pub use read::{Binary, Malformed, words_from_bytes};
pub use words::text_pieces;
pub use write::write;

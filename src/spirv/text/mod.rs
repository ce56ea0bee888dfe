//! A module as text: assembly, in both directions, and glslang's listing.

mod assemble;
mod disassemble;
mod listing;
mod names;
pub(super) mod numbers;

pub use assemble::assemble;
pub use disassemble::{Style, disassemble};
pub use listing::listing;

//! What both languages' checkers share: building the tree, folding, scopes, overloads and
//! statements.
//!
//! A front end decides what is allowed and which conversions it takes; [`Builder`] makes the nodes.
//! An error is reported once, where it is found: a node with an erroneous operand is an error in
//! silence.

mod access;
mod builder;
mod builtin;
mod convert;
mod evaluate;
mod functions;
mod index;
mod literal;
mod mismatch;
mod operators;
mod overload;
mod scope;
pub mod statements;
mod suggest;

pub use builder::Builder;
pub use builtin::Resolved;
pub use functions::{Overloads, check_calls};
pub use literal::{Literal, unescape};
pub use overload::{Conversions, Direction, Mismatch, OverloadResolution, Rank};
pub use scope::Scopes;
pub use suggest::{in_glsl, in_hlsl, nearest};

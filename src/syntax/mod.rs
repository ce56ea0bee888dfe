//! Tokens in, one untyped AST out, by a grammar for each language.
//!
//! A parse returns a tree and errors. The parsers know which names are types, and nothing else of meaning.

pub mod ast;
mod batches;
mod brackets;
mod build;
mod error;
pub mod glsl;
pub mod hlsl;
mod recovery;
mod repair;
mod walk;

pub use batches::WrongSyntax;

//! Files, spans, interned names and diagnostics: what every stage shares.
//!
//! Nothing here knows a language.

mod arena;
mod diagnostic;
mod expansions;
mod files;
mod index;
pub mod limits;
mod names;
mod stack;

pub use arena::{Arena, Handle, List, Pool};
pub use diagnostic::{Diagnostic, Diagnostics, Lint, Severity};
pub use expansions::{Expansions, ExpansionsMark};
pub use files::{BUILT_IN_FOLDER, File, FileId, Files, LineMark, Span};
pub use index::{Extent, MacroDefinition, TextIndex, TextIndexMark};
pub use names::{Names, Symbol, SymbolMap};
pub use stack::on_large_stack;

/// The text of one compile, and what has been found wrong with it.
#[derive(Default)]
pub struct Session {
    pub files: Files,
    pub names: Names,
    pub diagnostics: Diagnostics,
    /// Where the text asks something of the whole module, even if no entry point reaches it.
    pub side_effects: Vec<Span>,
    /// Set only for an editor. The checkers then also fill the index of their unit.
    pub index: Option<Box<TextIndex>>,
}

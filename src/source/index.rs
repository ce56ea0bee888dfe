//! What the preprocessor records for an editor. The checkers' part is `tree::NameIndex`.

use std::sync::Arc;

use super::{Span, Symbol};

/// It is only appended to, and no stage reads it.
#[derive(Clone, Default)]
pub struct MacroIndex {
    /// Every `#define` that was obeyed. [`Files`](super::Files) has the uses.
    pub definitions: Vec<MacroDefinition>,
    /// The text that conditionals passed over: from the end of one directive to the `#` of the next.
    pub skipped: Vec<Span>,
    /// Every `#include` that found its file, whether or not a guard kept it from being entered.
    pub includes: Vec<(Span, Arc<str>)>,
}

#[derive(Clone, Copy)]
pub struct MacroDefinition {
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    /// The offset at which its body ends.
    pub end: u32,
}

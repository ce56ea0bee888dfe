//! What the preprocessor and the parsers record for an editor. The checkers' part is `tree::NameIndex`.

use std::sync::Arc;

use super::{Span, Symbol};

/// It is only appended to, and no stage reads it.
#[derive(Clone, Default)]
pub struct TextIndex {
    /// Every `#define` that was obeyed. [`Files`](super::Files) has the uses.
    pub definitions: Vec<MacroDefinition>,
    /// The text that conditionals passed over: from the end of one directive to the `#` of the next.
    pub skipped: Vec<Span>,
    /// Every `#include` that found its file, whether or not a guard kept it from being entered.
    pub includes: Vec<(Span, Arc<str>)>,
    /// Inner ones first. What was parsed twice is here twice.
    pub extents: Vec<Extent>,
}

/// How many macros and skipped groups a [`TextIndex`] had at some time.
#[derive(Clone, Copy, Default)]
pub struct TextIndexMark(usize, usize);

impl TextIndex {
    pub fn mark(&self) -> TextIndexMark {
        TextIndexMark(self.definitions.len(), self.skipped.len())
    }

    /// Appends the macros and skipped groups of `other` from `first` on, for text that lies `shift`
    /// further.
    pub fn append(&mut self, other: &Self, first: TextIndexMark, shift: u32) {
        let moved = |it: &MacroDefinition| MacroDefinition {
            span: it.span.shifted(shift),
            end: it.end.wrapping_add(shift),
            ..*it
        };
        (self.definitions).extend(other.definitions[first.0..].iter().map(moved));
        (self.skipped).extend(other.skipped[first.1..].iter().map(|it| it.shifted(shift)));
    }
}

/// The whole text of a statement that is a scope, or of a definition with braces.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    /// None for a statement.
    pub name: Span,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct MacroDefinition {
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    /// The offset at which its body ends.
    pub end: u32,
}

//! The files as they are written: places in them, their tokens, and the definitions of macros.
//!
//! A file that is entered twice has two ranges of offsets. The first is its canonical one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Analysis, Location};
use crate::{
    preprocess::{Punct, RawToken, TokenKind, raw_tokens},
    source::{File, FileId, MacroDefinition, Names, Span, Symbol},
};

/// Every definition of each name, in order.
pub type Macros = FxHashMap<Symbol, SmallVec<[MacroDefinition; 1]>>;

/// A token among those of its file.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    analysis: &'a Analysis,
    tokens: &'a [RawToken],
    at: usize,
}

impl Analysis {
    pub(super) fn entries_of(&self, name: &str) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter().filter(move |it| *it.1.name == *name)
    }

    /// The offset of a place, in an entry of its file that did not skip it if there is one.
    pub(super) fn offset(&self, file: &str, at: usize) -> Option<u32> {
        let offsets = self.entries_of(file).filter(|it| at <= it.1.text.len());
        (offsets.map(|(_, file)| file.base + at as u32)).min_by_key(|&it| self.is_skipped(it))
    }

    pub(super) fn is_skipped(&self, offset: u32) -> bool {
        (self.text_index.skipped.iter()).any(|span| (span.start..span.end).contains(&offset))
    }

    pub(super) fn canonical(&self, offset: u32) -> u32 {
        let Some(file) = self.files.file_at(offset).map(|id| &self.files[id]) else {
            return offset;
        };
        let first = self.entries_of(&file.name).next().map_or(file, |it| it.1);
        offset - file.base + first.base
    }

    pub(super) fn location(&self, span: Span) -> Option<Location> {
        let file = &self.files[self.files.file_at(span.start)?];
        let start = (span.start - file.base) as usize;
        Some(Location {
            file: file.name.clone(),
            bytes: start..start + self.files.text(span).len(),
        })
    }

    pub(super) fn bytes(&self, span: Span) -> Range<usize> {
        self.location(span).map_or(0..0, |it| it.bytes)
    }

    /// `offset`, and then those of the `#include` directives that led to it.
    pub(super) fn include_chain(&self, offset: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(offset), |&offset| {
            let from = self.files[self.files.file_at(offset)?].included_from;
            (!from.is_none()).then_some(from.start)
        })
    }

    pub(super) fn tokens_of(&self, file: FileId) -> impl Iterator<Item = Written<'_>> {
        let tokens = self.lexed(file);
        (0..tokens.len()).map(move |at| Written {
            analysis: self,
            tokens,
            at,
        })
    }

    fn lexed(&self, file: FileId) -> &[RawToken] {
        self.tokens[file.index()]
            .get_or_init(|| raw_tokens(&self.files[file], &mut Names::default()))
    }

    /// The last token of its file that starts before `offset`.
    pub(super) fn token_before(&self, offset: u32) -> Option<Written<'_>> {
        let tokens = self.lexed(self.files.file_at(offset)?);
        let after = tokens.partition_point(|token| token.span.start < offset);
        Some(Written {
            analysis: self,
            tokens,
            at: after.checked_sub(1)?,
        })
    }

    pub(super) fn token_at(&self, offset: u32) -> Option<Written<'_>> {
        let file = &self.files[self.files.file_at(offset)?];
        let is_inside = offset < file.base + file.text.len() as u32;
        self.token_before(offset + u32::from(is_inside))
            .filter(|token| offset < token.span().end)
    }

    /// The name that a cursor is in, or at the end of.
    pub(super) fn name_at(&self, offset: u32) -> Option<Written<'_>> {
        let ending = || {
            self.token_before(offset)
                .filter(|it| it.span().end == offset)
        };
        (self.token_at(offset).filter(Written::is_name))
            .or_else(|| ending().filter(Written::is_name))
    }

    pub(super) fn macro_definitions(&self, name: &str) -> &[MacroDefinition] {
        let macros = self.macros.get_or_init(|| {
            let mut macros = Macros::default();
            for &definition in &self.text_index.definitions {
                macros.entry(definition.name).or_default().push(definition);
            }
            macros
        });
        let found = self.names.find(name).and_then(|name| macros.get(&name));
        found.map_or(&[], |definitions| definitions)
    }

    /// The whole of the macro's use that starts at `offset`, and its name in its definition.
    pub(super) fn expansion_at(&self, offset: u32) -> Option<(Span, Span)> {
        self.files.expansions.uses().find(|it| it.0.start == offset)
    }
}

impl<'a> Written<'a> {
    pub fn span(self) -> Span {
        self.tokens[self.at].span
    }

    pub fn text(self) -> &'a str {
        self.analysis.files.text(self.span())
    }

    pub fn is_name(&self) -> bool {
        matches!(self.tokens[self.at].kind, TokenKind::Identifier(_))
    }

    pub fn punct(self) -> Option<Punct> {
        match self.tokens[self.at].kind {
            TokenKind::Punct(punct) => Some(punct),
            _ => None,
        }
    }

    pub fn follows(self, punct: Punct) -> bool {
        self.previous().and_then(Self::punct) == Some(punct)
    }

    pub fn precedes(self, punct: Punct) -> bool {
        self.next().and_then(Self::punct) == Some(punct)
    }

    /// Within its directive, if it is in one; and otherwise past any directives.
    pub fn previous(self) -> Option<Self> {
        self.neighbour((0..self.at).rev())
    }

    pub fn next(self) -> Option<Self> {
        self.neighbour(self.at + 1..self.tokens.len())
    }

    fn neighbour(self, mut places: impl Iterator<Item = usize>) -> Option<Self> {
        let own = self.tokens[self.at].directive;
        let at = places.find(|&at| own.is_some() || self.tokens[at].directive.is_none())?;
        (self.tokens[at].directive == own).then_some(Self { at, ..self })
    }

    /// Itself first.
    pub fn backwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |token| token.previous())
    }

    pub fn onwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |token| token.next())
    }

    /// Back to the start of its statement.
    pub fn statement_backwards(self) -> impl Iterator<Item = Self> {
        use Punct::{LeftBrace, RightBrace, Semicolon};
        (self.backwards())
            .take_while(|it| !matches!(it.punct(), Some(Semicolon | LeftBrace | RightBrace)))
    }

    /// 1 for `(` and `[`, and -1 for what closes them.
    pub fn nesting(self) -> i32 {
        match self.punct() {
            Some(Punct::LeftParen | Punct::LeftBracket) => 1,
            Some(Punct::RightParen | Punct::RightBracket) => -1,
            _ => 0,
        }
    }

    /// The same for the brackets of a template's arguments, if that is what they are.
    pub fn angle_nesting(self) -> i32 {
        match self.punct() {
            Some(Punct::Less) => 1,
            Some(Punct::Greater) => -1,
            Some(Punct::ShiftRight) => -2,
            _ => 0,
        }
    }

    /// Itself if it is a name, or the `f` of the `f<T>` that it ends.
    pub fn name_before_arguments(self) -> Option<Self> {
        let mut depth = 0;
        let name = self.statement_backwards().find(|token| {
            depth += token.angle_nesting();
            depth >= 0 && token.angle_nesting() == 0
        });
        name.filter(|it| it.is_name() && depth == 0)
    }

    /// The brackets of its statement that are open after it, innermost first, each with the number
    /// of commas directly in it.
    pub fn open_brackets(self) -> impl Iterator<Item = (Self, usize)> {
        let (mut depth, mut commas) = (0, 0);
        self.statement_backwards().filter_map(move |token| {
            depth += token.nesting();
            commas += usize::from(depth == 0 && token.punct() == Some(Punct::Comma));
            (depth > 0).then(|| {
                depth = 0;
                (token, std::mem::take(&mut commas))
            })
        })
    }

    /// Whether the innermost bracket that is open after it is that of `layout(`.
    pub fn is_in_layout(self) -> bool {
        let open = self.open_brackets().next().and_then(|it| it.0.previous());
        open.is_some_and(|word| word.text() == "layout")
    }

    /// The `#` of the directive that it is in.
    pub fn hash(self) -> Option<Self> {
        let start = self.tokens[self.at].directive?;
        let at = self
            .tokens
            .partition_point(|token| token.span.start < start);
        Some(Self { at, ..self })
    }

    /// The word after the `#` of its directive.
    pub fn directive(self) -> Option<&'a str> {
        Some(self.hash()?.next().map_or("", Self::text))
    }

    /// The name of the macro whose `#define` it is in.
    pub fn defined_macro(self) -> Option<Self> {
        let keyword = self.hash()?.next().filter(|it| it.text() == "define")?;
        keyword.next()
    }

    /// Of a macro's name in its definition. None if it takes no parentheses.
    pub fn macro_parameters(self) -> Option<impl Iterator<Item = Self>> {
        let open = self.next().filter(|next| {
            next.punct() == Some(Punct::LeftParen) && next.span().start == self.span().end
        })?;
        let inside = open.onwards().skip(1);
        let inside = inside.take_while(|it| it.punct() != Some(Punct::RightParen));
        Some(inside.filter(|it| it.punct() != Some(Punct::Comma)))
    }

    /// The parameter that it names, if it is in a `#define`.
    pub fn macro_parameter(self) -> Option<Self> {
        let name = self.defined_macro().filter(|name| name.at < self.at)?;
        name.macro_parameters()?.find(|it| it.text() == self.text())
    }
}

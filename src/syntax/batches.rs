//! Parses a source some items at a time, each batch in the memory of the one before. Fresh pages
//! are slow to touch, and a small AST is still in the processor's cache when it is checked.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::ast::{Ast, DeclarationKind, Item, Lengths};
use crate::source::Session;

/// About how many tokens are parsed at a time.
const BATCH: usize = 1024;

/// How a parser leaves off between two items: with the token to go on from.
#[derive(Clone, Copy, Debug)]
pub struct Stop(pub u32);

/// Adds an item, and stops the parser if it ends beyond the token `horizon`.
pub fn add_item(ast: &mut Ast, item: Item, horizon: usize) -> Result<(), Stop> {
    ast.items.push(item);
    match item.end as usize > horizon {
        true => Err(Stop(item.end)),
        false => Ok(()),
    }
}

/// The source has a mistake, which only a parse with recovery can tell.
pub struct WrongSyntax;

pub trait BatchParser {
    type Token;

    /// Appends the items from the start of `batch`, up to the first that ends beyond it.
    fn parse(
        &mut self,
        batch: Range<usize>,
        ast: &mut Ast,
        session: &mut Session,
    ) -> Result<(), ParseError<u32, Self::Token, Stop>>;
}

pub struct Batches<P> {
    parser: P,
    /// The next batch's first token.
    next: Option<usize>,
    ast: Ast,
    /// The part of the AST that has templates in it, which later items instantiate.
    kept: Lengths,
}

impl<P: BatchParser> Batches<P> {
    pub(super) fn new(parser: P, tokens: usize) -> Self {
        Self {
            parser,
            next: Some(0),
            ast: Ast::for_tokens(tokens.min(2 * BATCH)),
            kept: Lengths::default(),
        }
    }

    /// An AST whose items are the next ones.
    pub fn next(&mut self, session: &mut Session) -> Result<Option<&Ast>, WrongSyntax> {
        let Some(start) = self.next else {
            return Ok(None);
        };
        let mut last_batch = self.ast.declarations.after(self.kept.declarations).iter();
        if last_batch.any(|it| {
            use DeclarationKind::{Elsewhere, Template};
            matches!(it.kind, Template { .. } | Elsewhere { .. })
        }) {
            self.kept = self.ast.lengths();
        }
        self.ast.truncate(self.kept);
        self.next = match (self.parser).parse(start..start + BATCH, &mut self.ast, session) {
            _ if self.ast.is_too_deep => return Err(WrongSyntax),
            Ok(()) => None,
            Err(ParseError::User { error: Stop(next) }) => Some(next as usize),
            Err(_) => return Err(WrongSyntax),
        };
        Ok(Some(&self.ast))
    }

    /// The AST of the last batch.
    pub fn ast(&self) -> &Ast {
        &self.ast
    }
}

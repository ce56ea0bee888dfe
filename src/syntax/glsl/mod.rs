//! Parses GLSL, with two parsers from one grammar.
//!
//! The strict one stops at the first mistake. It is the faster, since each slot of a recovering
//! parser's stack has room for an error. The other reads a source again once it is found wrong.

mod actions;
mod tokens;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    strict,
    "/strict/glsl.rs"
);
lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    recovering,
    "/glsl.rs"
);

use lalrpop_util::ParseError;
pub use tokens::{Lexicon, Token, Word};

use actions::Context;
use tokens::{Stream, Words};

use super::{
    ast::Ast,
    build::{Builder, Feedback},
    error,
};
use crate::{preprocess::Preprocessed, source::Session};

/// About how many tokens are parsed at a time. Their AST fits the processor's cache.
const BATCH: usize = 1024;

/// How a parser leaves off between two items: with the token to go on from.
#[derive(Clone, Copy, Debug)]
pub struct Stop(u32);

/// The source has a mistake, which only [`parse_with_recovery`] can tell.
pub struct WrongSyntax;

/// Gives a source's items some at a time, each batch in the memory of the one before.
pub struct Batches<'a, L> {
    source: &'a Preprocessed,
    words: Words<'a, L>,
    /// The next batch's first token.
    next: Option<usize>,
    ast: Ast,
}

impl<'a, L: Lexicon> Batches<'a, L> {
    pub fn new(source: &'a Preprocessed, lexicon: L) -> Self {
        Self {
            source,
            words: Words::new(source, lexicon),
            next: Some(0),
            ast: Ast::for_tokens(source.tokens.len().min(2 * BATCH)),
        }
    }

    pub fn next(&mut self, session: &mut Session) -> Result<Option<&Ast>, WrongSyntax> {
        let Some(start) = self.next else {
            return Ok(None);
        };
        let (tokens, feedback) = (&self.source.tokens, Feedback::default());
        self.ast.clear();
        let mut builder = Builder::new(&mut self.ast, &mut session.diagnostics, &feedback);
        let stream = Stream::new(tokens, start, &mut self.words, &session.names);
        let context = Context::new(tokens, start + BATCH);
        self.next = match strict::UnitParser::new().parse(&mut builder, &context, stream) {
            Ok(()) => None,
            Err(ParseError::User { error: Stop(next) }) => Some(next as usize),
            Err(_) => return Err(WrongSyntax),
        };
        Ok(Some(&self.ast))
    }
}

/// Where syntax is wrong the tree has an `Error` expression, or an empty declaration without a
/// span.
#[cold]
pub fn parse_with_recovery(
    source: &Preprocessed,
    lexicon: impl Lexicon,
    session: &mut Session,
) -> Ast {
    let (tokens, feedback) = (&source.tokens, Feedback::default());
    let (mut ast, mut words) = (Ast::for_tokens(tokens.len()), Words::new(source, lexicon));
    let context = Context::new(tokens, usize::MAX);
    let fatal = recovering::UnitParser::new().parse(
        &mut Builder::new(&mut ast, &mut session.diagnostics, &feedback),
        &context,
        Stream::new(tokens, 0, &mut words, &session.names).take_while(|_| !context.is_full()),
    );
    let mut errors = context.errors.take();
    // Recovery can run into the end of the file, which then is no mistake of its own.
    errors.extend(fatal.err().filter(|_| errors.is_empty()));
    if error::has_spare_brace(tokens) {
        ast.items
            .retain(|item| ast.declarations[item.declaration].span.is_none());
    }
    let offset = |at| {
        tokens
            .get(at as usize)
            .map_or(source.end, |token| token.span)
            .start
    };
    error::report(
        errors.into_iter().map(|error| error.map_location(offset)),
        source,
        session,
    );
    ast
}

//! Parses GLSL: a batch of items at a time, or all at once if the syntax is wrong.

mod actions;
mod tokens;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/glsl.rs"
);

use std::ops::Range;

use lalrpop_util::ParseError;
pub use tokens::{Lexicon, Token, Word};

use actions::Context;
use tokens::{Stream, Words};

use super::{
    ast::Ast,
    build::{Builder, Feedback},
    recovery::{Damage, Stuck, recover},
};
use crate::{
    preprocess::{self, Preprocessed},
    source::Session,
};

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
            words: Words::new(&source.directives, lexicon),
            next: Some(0),
            ast: Ast::for_tokens(source.tokens.len().min(2 * BATCH)),
        }
    }

    pub fn next(&mut self, session: &mut Session) -> Result<Option<&Ast>, WrongSyntax> {
        let Some(start) = self.next else {
            return Ok(None);
        };
        self.ast.clear();
        let batch = start..start + BATCH;
        self.next = match parse_items(
            &self.source.tokens,
            batch,
            &mut self.words,
            &mut self.ast,
            session,
        ) {
            Ok(()) => None,
            Err(ParseError::User { error: Stop(next) }) => Some(next as usize),
            Err(_) => return Err(WrongSyntax),
        };
        Ok(Some(&self.ast))
    }
}

/// Appends the items from the start of `batch`, up to the first that ends beyond it.
fn parse_items(
    tokens: &[preprocess::Token],
    batch: Range<usize>,
    words: &mut Words<impl Lexicon>,
    ast: &mut Ast,
    session: &mut Session,
) -> Result<(), ParseError<u32, Token, Stop>> {
    let (index, feedback) = (session.index.as_deref_mut(), Feedback::default());
    grammar::UnitParser::new().parse(
        &mut Builder::new(ast, &mut session.diagnostics, index, &feedback),
        &Context::new(tokens, batch.end),
        Stream::new(tokens, batch.start, words, &session.names),
    )
}

#[cold]
pub fn parse_with_recovery<L: Lexicon>(
    source: &Preprocessed,
    lexicon: impl Fn() -> L,
    session: &mut Session,
) -> (Ast, Damage) {
    let parse = |tokens: &[preprocess::Token], ast: &mut Ast, session: &mut Session| {
        // The tokens are the end of the source, with repairs.
        let mut directives = source.directives.clone();
        for directive in &mut directives {
            let following = source.tokens.len() - directive.position as usize;
            directive.position = tokens.len().saturating_sub(following) as u32;
        }
        let words = &mut Words::new(&directives, lexicon());
        parse_items(tokens, 0..usize::MAX, words, ast, session).map_err(|error| {
            let last = match error {
                ParseError::UnrecognizedToken { token, .. } => token.0,
                _ => 0,
            };
            Stuck::new(error, last, tokens.len())
        })
    };
    let mut ast = Ast::for_tokens(source.tokens.len());
    let stuck = parse(&source.tokens, &mut ast, session).err();
    let damage = stuck.map(|stuck| recover(source, &mut ast, stuck, session, parse));
    (ast, damage.unwrap_or_default())
}

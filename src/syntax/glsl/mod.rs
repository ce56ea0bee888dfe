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
    batches::{BatchParser, Batches, Stop},
    build::{Builder, Feedback},
    recovery::{Damage, Stuck, recover},
};
use crate::{
    preprocess::{self, Preprocessed},
    source::Session,
};

pub struct Parser<'a, L> {
    tokens: &'a [preprocess::Token],
    words: Words<'a, L>,
}

pub fn batches<L: Lexicon>(source: &Preprocessed, lexicon: L) -> Batches<Parser<'_, L>> {
    let (tokens, words) = (&source.tokens, Words::new(&source.directives, lexicon));
    Batches::new(Parser { tokens, words }, tokens.len())
}

impl<L: Lexicon> BatchParser for Parser<'_, L> {
    type Token = Token;

    fn parse(
        &mut self,
        batch: Range<usize>,
        ast: &mut Ast,
        session: &mut Session,
    ) -> Result<(), ParseError<u32, Token, Stop>> {
        let (index, feedback) = (session.index.as_deref_mut(), Feedback::default());
        grammar::UnitParser::new().parse(
            &mut Builder::new(ast, &mut session.diagnostics, index, &feedback),
            &Context::new(self.tokens, batch.end),
            Stream::new(self.tokens, batch.start, &mut self.words, &session.names),
        )
    }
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
        let words = Words::new(&directives, lexicon());
        Parser { tokens, words }
            .parse(0..usize::MAX, ast, session)
            .map_err(|error| {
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

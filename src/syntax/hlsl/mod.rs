//! Parses HLSL: a batch of items at a time, or all at once.

mod actions;
mod effects;
mod templates;
mod terminal;
mod tokens;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/hlsl.rs"
);

use std::ops::Range;

use lalrpop_util::ParseError;
pub use tokens::keywords;

use self::{
    actions::Context,
    tokens::{Stream, Word},
};
use super::{
    ast::Ast,
    batches::{BatchParser, Batches, Stop},
    build::Builder,
    recovery::{Damage, Stuck, recover},
};
use crate::{
    preprocess::{Preprocessed, Token},
    source::{Names, Session, SymbolMap},
};

/// It is asked once a name.
type IsBuiltinType<'a> = dyn Fn(&str) -> bool + 'a;

pub struct Parser<'a> {
    tokens: &'a [Token],
    is_builtin_type: &'a IsBuiltinType<'a>,
    words: SymbolMap<Word>,
    context: Context,
}

impl<'a> Parser<'a> {
    pub fn new(
        source: &'a Preprocessed,
        is_builtin_type: &'a IsBuiltinType<'a>,
        names: &Names,
    ) -> Self {
        let mut context = Context::new(names.empty());
        if let Some(keyword) = names.find("template") {
            for name in templates::function_names(&source.tokens, keyword) {
                context.declared.get_mut().slot(name).as_template = true;
            }
        }
        Self {
            tokens: &source.tokens,
            is_builtin_type,
            words: SymbolMap::default(),
            context,
        }
    }

    pub fn in_batches(self) -> Batches<Self> {
        let count = self.tokens.len();
        Batches::new(self, count)
    }

    /// Gives no tree if it is nested too deep, and the damage if the syntax is wrong.
    pub fn with_recovery(
        mut self,
        source: &Preprocessed,
        session: &mut Session,
    ) -> Option<(Ast, Option<Damage>)> {
        let mut parse = |tokens: &[Token], ast: &mut Ast, session: &mut Session| {
            self.parse_items(tokens, 0, ast, session).map_err(|error| {
                self.context.end_template();
                let feedback = &mut self.context.feedback;
                feedback.type_names.get_mut().leave_all();
                Stuck::new(error, feedback.position.get(), tokens.len())
            })
        };
        let mut ast = Ast::for_tokens(source.tokens.len());
        let stuck = parse(&source.tokens, &mut ast, session).err();
        let damage = stuck.map(|stuck| recover(source, &mut ast, stuck, session, parse));
        (!ast.is_too_deep).then_some((ast, damage))
    }

    fn parse_items(
        &mut self,
        tokens: &[Token],
        start: usize,
        ast: &mut Ast,
        session: &mut Session,
    ) -> Result<(), ParseError<u32, terminal::Token, Stop>> {
        let (context, index) = (&self.context, session.index.as_deref_mut());
        let vocabulary = (&mut self.words, self.is_builtin_type);
        let stream = Stream::new(tokens, start, &mut session.names, context, vocabulary);
        let mut builder = Builder::new(ast, &mut session.diagnostics, index, &context.feedback);
        grammar::UnitParser::new().parse(&mut builder, context, stream)
    }
}

impl BatchParser for Parser<'_> {
    type Token = terminal::Token;

    fn parse(
        &mut self,
        batch: Range<usize>,
        ast: &mut Ast,
        session: &mut Session,
    ) -> Result<(), ParseError<u32, Self::Token, Stop>> {
        self.context.horizon = batch.end;
        self.parse_items(self.tokens, batch.start, ast, session)
    }
}

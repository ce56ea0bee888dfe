//! Parses GLSL.

mod tokens;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/glsl.rs"
);

use std::cell::RefCell;

use lalrpop_util::{ErrorRecovery, ParseError};
pub use tokens::{Lexicon, Token, Word};

use super::{
    ast::{Ast, ExprKind, StmtId, StmtKind},
    build::{Builder, Feedback},
    error,
};
use crate::{
    preprocess::Preprocessed,
    source::{Session, Span},
};

#[derive(Default)]
pub struct Errors(RefCell<Vec<ParseError<u32, Token, &'static str>>>);

impl Errors {
    fn recover(&self, recovery: ErrorRecovery<u32, Token, &'static str>) {
        self.0.borrow_mut().push(recovery.error);
    }

    fn is_full(&self) -> bool {
        self.0.borrow().len() >= error::LIMIT
    }

    /// What stands for the statements that recovery skipped.
    fn skipped(&self, builder: &mut Builder) -> StmtId {
        let error = builder.expr(ExprKind::Error, Span::NONE);
        builder.stmt(StmtKind::Expr(error), Span::NONE)
    }
}

/// Where syntax is wrong the tree has an `Error` expression, or an empty declaration without a
/// span.
pub fn parse(source: &Preprocessed, lexicon: impl Lexicon, session: &mut Session) -> Ast {
    let (feedback, errors) = (Feedback::default(), Errors::default());
    let stream = tokens::Stream::new(source, &session.names, lexicon, &feedback.position);
    let mut builder = Builder::new(&mut session.diagnostics, &feedback, source.tokens.len());
    let fatal = grammar::UnitParser::new().parse(
        &mut builder,
        &errors,
        stream.take_while(|_| !errors.is_full()),
    );
    let (mut ast, mut errors) = (builder.ast, errors.0.take());
    // Recovery can run into the end of the file, which then is no mistake of its own.
    errors.extend(fatal.err().filter(|_| errors.is_empty()));
    if !errors.is_empty() && error::has_spare_brace(&source.tokens) {
        ast.items
            .retain(|item| ast.declarations[item.declaration].span.is_none());
    }
    error::report(errors, source, session);
    ast
}

//! Parses HLSL.

mod actions;
mod effects;
mod templates;
mod tokens;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/hlsl.rs"
);

use super::{
    ast::Ast,
    build::{Builder, Feedback},
    error,
};
use crate::{preprocess::Preprocessed, source::Session};

/// Gives no tree if the syntax is wrong. `is_builtin_type` is asked once a name.
pub fn parse(
    source: &Preprocessed,
    is_builtin_type: &dyn Fn(&str) -> bool,
    session: &mut Session,
) -> Option<Ast> {
    let errors_before = session.diagnostics.error_count();
    let feedback = Feedback::default();
    let context = actions::Context::new(&feedback, session.names.empty());
    if let Some(keyword) = session.names.find("template") {
        for name in templates::function_names(&source.tokens, keyword) {
            context.declared.borrow_mut().slot(name).as_template = true;
        }
    }
    let stream = tokens::Stream::new(
        &source.tokens,
        &mut session.names,
        &context,
        is_builtin_type,
    );
    let mut ast = Ast::for_tokens(source.tokens.len());
    let mut builder = Builder::new(&mut ast, &mut session.diagnostics, &feedback);
    let fatal = grammar::UnitParser::new().parse(&mut builder, &context, stream);
    let errors = context.errors.take().into_iter().chain(fatal.err());
    error::report(errors, source, session);
    (session.diagnostics.error_count() == errors_before).then_some(ast)
}

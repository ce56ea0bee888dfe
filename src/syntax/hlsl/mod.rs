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

pub use tokens::keywords;

use super::{
    ast::Ast,
    build::{Builder, Feedback},
    recovery::{Damage, Stuck, recover},
};
use crate::{
    preprocess::{Preprocessed, Token},
    source::Session,
};

/// Gives no tree if it is nested too deep, and the damage if the syntax is wrong.
/// `is_builtin_type` is asked once a name.
pub fn parse(
    source: &Preprocessed,
    is_builtin_type: &dyn Fn(&str) -> bool,
    session: &mut Session,
) -> Option<(Ast, Option<Damage>)> {
    let feedback = Feedback::default();
    let context = actions::Context::new(&feedback, session.names.empty());
    if let Some(keyword) = session.names.find("template") {
        for name in templates::function_names(&source.tokens, keyword) {
            context.declared.borrow_mut().slot(name).as_template = true;
        }
    }
    let parse = |tokens: &[Token], ast: &mut Ast, session: &mut Session| {
        parse_items(tokens, &context, is_builtin_type, ast, session)
    };
    let mut ast = Ast::for_tokens(source.tokens.len());
    let stuck = parse(&source.tokens, &mut ast, session).err();
    let damage = stuck.map(|stuck| recover(source, &mut ast, stuck, session, parse));
    (!ast.is_too_deep).then_some((ast, damage))
}

/// Appends the items of `tokens` to the AST. Afterwards the context is at the global scope again.
fn parse_items(
    tokens: &[Token],
    context: &actions::Context,
    is_builtin_type: &dyn Fn(&str) -> bool,
    ast: &mut Ast,
    session: &mut Session,
) -> Result<(), Stuck> {
    let stream = tokens::Stream::new(tokens, &mut session.names, context, is_builtin_type);
    let (index, feedback) = (session.index.as_deref_mut(), context.feedback);
    let mut builder = Builder::new(ast, &mut session.diagnostics, index, feedback);
    let parsed = grammar::UnitParser::new().parse(&mut builder, context, stream);
    parsed.map_err(|error| {
        context.end_template();
        feedback.type_names.borrow_mut().leave_all();
        Stuck::new(error, feedback.position.get(), tokens.len())
    })
}

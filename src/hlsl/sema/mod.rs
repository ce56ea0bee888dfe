//! HLSL's rules on values that have been checked. [`Sema`] sees no syntax, no scope and no
//! template, so nothing that it builds depends on where it is asked to.

mod access;
mod aggregates;
mod attributes;
mod bit_fields;
mod conversions;
mod literals;
mod offsets;
mod operators;
mod promotion;
mod ranking;
mod rows;
mod steps;
mod targets;
mod variables;

pub use literals::is_literal;
pub use ranking::{distance, scalar_cost};
pub use steps::Steps;

use super::{conventions::Conventions, dialect::Dialect, modifiers::Setting, types::Facts};
use crate::{
    check::Builder,
    source::{Diagnostic, Pool, Span, Symbol},
    syntax::ast::Name,
    tree::{Body, ExprId, FunctionId, StmtId},
};

/// The tree under construction, with what HLSL knows of it.
pub struct Sema<'a> {
    pub b: Builder<'a>,
    pub dialect: Dialect<'a>,
    pub conventions: &'static Conventions,
    pub facts: Facts,
    pub settings: Pool<Setting>,
    pub variables: variables::ImplicitVariables,
}

impl<'a> Sema<'a> {
    pub fn new(b: Builder<'a>, dialect: Dialect<'a>) -> Self {
        Self {
            b,
            conventions: dialect.conventions,
            facts: Facts::new(&dialect),
            dialect,
            settings: Pool::default(),
            variables: Default::default(),
        }
    }

    pub fn set_body(&mut self, function: FunctionId, stmts: impl IntoIterator<Item = StmtId>) {
        self.b.unit[function].body = Body::Statements(self.b.unit.stmt_lists.add(stmts));
    }

    /// A name that the source does not spell.
    pub fn made_name(&mut self, text: &str, span: Span) -> Name {
        Name {
            symbol: self.intern(text),
            span,
        }
    }

    pub fn report_not_a_value(&mut self, name: Name, noun: &str) -> ExprId {
        self.b.fail(
            name.span,
            format!("`{}` is {noun}", self.b.name(name.symbol)),
        )
    }

    /// A node again, as if written at `span`.
    pub fn placed(&mut self, value: ExprId, span: Span) -> ExprId {
        let copy = self.b.copy(value);
        self.b.unit[copy].span = span;
        copy
    }

    pub fn has_error(&self, values: &[ExprId]) -> bool {
        values.iter().any(|&value| self.b.is_error(value))
    }

    /// Reports "`name` predicate".
    pub fn report_name(&mut self, name: Name, predicate: &str) -> &mut Diagnostic {
        let message = format!("`{}` {predicate}", self.b.name(name.symbol));
        self.b.error(name.span, message)
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.b.session.names.intern(text)
    }
}

//! Expressions.

mod access;
mod aggregates;
mod arguments;
mod bit_fields;
mod calls;
mod candidates;
mod conversions;
mod literals;
mod operators;
mod overloads;
mod promotion;
mod ranking;
mod steps;
mod targets;

pub use ranking::{nearest_scalar, scalar_cost};
pub use steps::Steps;

use super::{
    Checker, Site,
    names::{Found, Meaning},
};
use crate::{
    options::Stages,
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, Scalar, Storage, TypeId, VariableId},
};

impl Checker<'_> {
    pub(super) fn expression(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            ast::ExprKind::Number(text) => self.number(text, span),
            ast::ExprKind::Bool(value) => self.b.scalar(Scalar::Bool, value.into(), span),
            ast::ExprKind::String(text) => {
                self.b.leaf(ExprKind::String(text), TypeId::STRING, span)
            }
            ast::ExprKind::Name(_) | ast::ExprKind::Type(_) => match self.find(id) {
                Some(found) => self.value_of(found),
                None => self.b.fail(span, "expected a value"),
            },
            ast::ExprKind::Member(base, name) => {
                let base = self.expression(base);
                self.member(base, name)
            }
            ast::ExprKind::Index(base, index) => self.subscript(base, index, span),
            ast::ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ast::ExprKind::Prefix(operator, operand) => self.unary(operator, true, operand, span),
            ast::ExprKind::Postfix(operator, operand) => self.unary(operator, false, operand, span),
            ast::ExprKind::Binary(..) => self.chain(id),
            ast::ExprKind::Assign(operator, target, value) => {
                self.assignment(operator, target, value, span)
            }
            ast::ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional([condition, then, otherwise], span)
            }
            ast::ExprKind::Cast(ty, operand) => {
                let (ty, operand) = (self.resolve_type(ty).ty, self.expression(operand));
                self.cast(operand, ty, span)
            }
            ast::ExprKind::List(_) => self
                .b
                .fail(span, "a list in braces can only initialise a variable"),
            ast::ExprKind::Absent => self.b.fail(span, "expected an index between the brackets"),
            ast::ExprKind::Error => self.b.poison(span),
        }
    }

    pub(super) fn value_of(&mut self, Found { meaning, name, .. }: Found) -> ExprId {
        let span = name.span;
        let noun = match meaning {
            Meaning::Error | Meaning::Unsupported(_) => return self.b.poison(span),
            Meaning::Variable(variable) => return self.named_variable(variable, name),
            Meaning::BlockMember(block, index) => {
                let block = self.named_variable(block, name);
                return self.b.member(block, index, span);
            }
            Meaning::Value(value) => return self.placed(value, span),
            Meaning::Field(record, index) => match self.this(span) {
                Some(this) => return self.field(this, record, index, name),
                None => "a member, which needs an object",
            },
            Meaning::Functions(_) | Meaning::Intrinsic(..) => "a function: call it with `(…)`",
            Meaning::Type(_) | Meaning::Generic(_) => "a type, and a value is needed here",
            Meaning::Template(_) => "a template, which needs arguments",
            Meaning::Namespace(_) => "a namespace, and a value is needed here",
            Meaning::Heap(_) => "a heap, which can only be indexed",
        };
        self.report_not_a_value(name, noun)
    }

    fn named_variable(&mut self, variable: VariableId, name: Name) -> ExprId {
        match self.b.unit[variable].qualifiers.storage {
            Storage::Workgroup => self.demand_for(Stages::WORKGROUP, name),
            Storage::ShaderRecord => self.demand_for(Stages::RAY, name),
            Storage::Uniform if self.globals.ordered_views.contains(&variable) => {
                self.globals.ordered_users.extend(self.here.function)
            }
            _ => {}
        }
        self.b.variable(variable, name.span)
    }

    /// Checks the operand of `sizeof` or `decltype`, whose calls do not happen.
    pub(super) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(
            Site {
                is_evaluated: false,
                ..self.here
            },
            check,
        )
    }

    fn report_not_a_value(&mut self, name: Name, noun: &str) -> ExprId {
        self.b.fail(
            name.span,
            format!("`{}` is {noun}", self.b.name(name.symbol)),
        )
    }

    /// The object of the method that is being checked.
    fn this(&mut self, span: Span) -> Option<ExprId> {
        Some(self.b.variable(self.here.this?, span))
    }

    /// A node again, as if written at `span`.
    pub(super) fn placed(&mut self, value: ExprId, span: Span) -> ExprId {
        let copy = self.b.copy(value);
        self.b.unit[copy].span = span;
        copy
    }

    pub(super) fn has_error(&self, values: &[ExprId]) -> bool {
        values.iter().any(|&value| self.b.is_error(value))
    }
}

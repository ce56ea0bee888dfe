//! Expressions.

mod access;
mod arguments;
mod bounds;
mod calls;
mod candidates;
mod operators;
mod overloads;

use smallvec::SmallVec;

use bounds::Nesting;
pub use bounds::StrayIndex;

use super::{
    Checker, Site,
    names::{Found, Meaning},
};
use crate::{
    options::Stages,
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, Length, Scalar, Storage, TypeId, VariableId},
};

impl Checker<'_, '_> {
    pub(super) fn expression(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            ast::ExprKind::Number(text) => self.sema.number(text, span),
            ast::ExprKind::Bool(value) => self.sema.b.scalar(Scalar::Bool, value.into(), span),
            ast::ExprKind::String(text) => {
                self.sema
                    .b
                    .leaf(ExprKind::String(text), TypeId::STRING, span)
            }
            ast::ExprKind::Name(_) | ast::ExprKind::Type(_) => match self.find(id) {
                Some(found) => self.value_of(found),
                None => self.sema.b.fail(span, "expected a value"),
            },
            ast::ExprKind::Member(base, name) => {
                let base = self.postfix_base(base);
                self.member(base, name)
            }
            ast::ExprKind::Index(base, index) => self.subscript(base, index, Nesting::Outer, span),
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
                self.sema.cast(operand, ty, span)
            }
            ast::ExprKind::List(_) => self
                .sema
                .b
                .fail(span, "a list in braces can only initialise a variable"),
            ast::ExprKind::Absent => self
                .sema
                .b
                .fail(span, "expected an index between the brackets"),
            ast::ExprKind::Error => self.sema.b.poison(span),
        }
    }

    pub(super) fn value_of(&mut self, Found { meaning, name, .. }: Found) -> ExprId {
        let span = name.span;
        let noun = match meaning {
            Meaning::Error | Meaning::Unsupported(_) => return self.sema.b.poison(span),
            Meaning::Variable(variable) => return self.named_variable(variable, name),
            Meaning::BlockMember(block, index) => {
                let block = self.named_variable(block, name);
                return self.sema.b.member(block, index, span);
            }
            Meaning::Value(value) => return self.sema.placed(value, span),
            Meaning::Field(record, index) => match self.this(span) {
                Some(this) => return self.sema.field(this, record, index, name),
                None => "a member, which needs an object",
            },
            Meaning::Functions(_) | Meaning::Intrinsic(..) => "a function: call it with `(…)`",
            Meaning::Type(_) | Meaning::Generic(_) => "a type, and a value is needed here",
            Meaning::Template(_) => "a template, which needs arguments",
            Meaning::Namespace(_) => "a namespace, and a value is needed here",
            Meaning::Heap(_) => "a heap, which can only be indexed",
        };
        self.sema.report_not_a_value(name, noun)
    }

    fn named_variable(&mut self, variable: VariableId, name: Name) -> ExprId {
        match self.sema.b.unit[variable].qualifiers.storage {
            Storage::Workgroup => self.functions.demand(self.here, Stages::WORKGROUP, name),
            Storage::ShaderRecord => self.functions.demand(self.here, Stages::RAY, name),
            Storage::Uniform if self.globals.ordered_views.contains(&variable) => {
                self.globals.ordered_users.extend(self.here.function)
            }
            _ => {}
        }
        self.sema.b.variable(variable, name.span)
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

    /// The object of the method that is being checked.
    fn this(&mut self, span: Span) -> Option<ExprId> {
        Some(self.sema.b.variable(self.here.this?, span))
    }

    /// The value of `= …` for a variable of type `ty`.
    pub(in crate::hlsl) fn initial_value(
        &mut self,
        initialiser: ast::ExprId,
        ty: TypeId,
    ) -> ExprId {
        let (ast, span) = (self.ast, self.ast[initialiser].span);
        let (mut pending, mut values) = (
            SmallVec::<[ast::ExprId; 8]>::from_slice(&[initialiser]),
            SmallVec::<[ExprId; 8]>::new(),
        );
        while let Some(next) = pending.pop() {
            match ast[next].kind {
                ast::ExprKind::List(items) => pending.extend(ast[items].iter().rev().copied()),
                _ => values.push(self.expression(next)),
            }
        }
        match (ast[initialiser].kind, self.sema.b.unit.types.as_array(ty)) {
            (ast::ExprKind::List(_), _) | (_, Some((_, Length::Implicit))) => {
                self.sema.build_from(ty, &values, span)
            }
            _ => self.sema.implicit(values[0], ty),
        }
    }
}

//! What GLSL adds to the statements that both languages share.

use super::{Checker, Feature, Sema, expr::conversions, expr::operators, precision, reject};
use crate::{
    check::{
        Builder,
        statements::{Hints, Language},
    },
    codes::LoopControl,
    options::Stage,
    source::{Lint, Span},
    syntax::ast::{self, Name},
    tree::{Control, ExprId, FunctionId, Jump, Scalar, StmtId, StmtKind, TypeId},
};

/// Where in the source the checker is.
#[derive(Default)]
pub struct FunctionState {
    pub function: Option<FunctionId>,
    pub has_returned: bool,
    /// How many scopes of branches and loops are open.
    pub branches: u32,
    /// How many of the two interlock calls have been seen.
    pub interlocks: u8,
    pub type_depth: u16,
    /// The arguments that are being checked may name functions.
    pub takes_functions: bool,
}

/// Each loop attribute, its bit, and the SPIR-V version that has it. Those from `dependency_length`
/// on take a number.
const LOOP_HINTS: [(&str, LoopControl, u8); 11] = [
    ("unroll", LoopControl::Unroll, 0),
    ("dont_unroll", LoopControl::DontUnroll, 0),
    ("loop", LoopControl::DontUnroll, 0),
    ("dependency_infinite", LoopControl::DependencyInfinite, 1),
    ("dependency_length", LoopControl::DependencyLength, 1),
    ("min_iterations", LoopControl::MinIterations, 4),
    ("max_iterations", LoopControl::MaxIterations, 4),
    ("iteration_multiple", LoopControl::IterationMultiple, 4),
    ("peel_count", LoopControl::PeelCount, 4),
    ("partial_count", LoopControl::PartialCount, 4),
    (
        "multiple_wait_queuesQCOM",
        LoopControl::MultipleWaitQueuesQCOM,
        0,
    ),
];

impl<'a> Language<'a> for Checker<'a, '_> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.sema.b
    }

    fn enter_scope(&mut self) {
        self.scopes.enter();
        self.precisions.enter();
    }

    fn leave_scope(&mut self) {
        self.scopes.leave();
        self.precisions.leave();
    }

    fn nest(&mut self, by: i32) {
        self.current.branches = self.current.branches.wrapping_add_signed(by);
    }

    fn expression(&mut self, expr: ast::ExprId) -> ExprId {
        // A value that is dropped is still loaded, and a mesh shader's outputs cannot be.
        match self.sema.stage {
            Stage::Mesh => self.operand(expr),
            _ => self.expr(expr),
        }
    }

    fn declaration(&mut self, declaration: ast::DeclarationId) -> Option<StmtKind> {
        Checker::declaration(self, declaration)
    }

    fn test(&mut self, value: ExprId) -> ExprId {
        operators::boolean(&mut self.sema, value)
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        match self.sema.b.ty(value) {
            ty if ty == TypeId::ERROR
                || ty.is_scalar()
                    && ty
                        .scalar()
                        .is_some_and(|scalar| scalar.is_integer() && scalar.bits() <= 32) =>
            {
                value
            }
            ty => self.sema.b.fail(
                self.sema.b.span(value),
                format!(
                    "a `switch` needs an integer, not `{}`",
                    self.sema.b.type_name(ty)
                ),
            ),
        }
    }

    fn label(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = self.operand(expr);
        // The selector and a label are compared as `==` would, which for integers is by their bits.
        let is_integer = self.sema.b.ty(value).is_scalar()
            && self
                .sema
                .b
                .ty(value)
                .scalar()
                .is_some_and(Scalar::is_integer);
        let is_ambiguous = self
            .sema
            .b
            .unit
            .integer(value)
            .is_some_and(|number| i8::try_from(number).is_err() || number < 0);
        if is_integer && is_ambiguous {
            self.sema.b.convert(value, ty)
        } else {
            value
        }
    }

    fn converted(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = self.operand(expr);
        if ty == TypeId::VOID {
            return self.sema.b.fail(
                self.ast[expr].span,
                "a `void` function cannot return a value",
            );
        }
        let value = conversions::implicit(&mut self.sema, value, ty, "return");
        if let Some(function) = self.current.function {
            let result = self.sema.b.unit[function].precision;
            precision::propagate(&mut self.sema, value, result);
        }
        value
    }

    fn jump(&mut self, jump: ast::Jump, span: Span) -> Jump {
        let (jump, stage) = match jump {
            ast::Jump::TerminateRay => (Jump::TerminateRay, Stage::AnyHit),
            ast::Jump::IgnoreIntersection => (Jump::IgnoreIntersection, Stage::AnyHit),
            ast::Jump::Demote => (Jump::Demote, Stage::Fragment),
            ast::Jump::TerminateInvocation => (Jump::TerminateInvocation, Stage::Fragment),
            _ => (Jump::Discard, Stage::Fragment),
        };
        if stage != self.sema.stage {
            self.sema
                .b
                .error(span, format!("this is for {} shaders", stage.name()));
        }
        jump
    }

    fn hints(&mut self, stmt: &ast::Stmt) -> Hints {
        let mut hints = Hints::default();
        let is_loop = !matches!(
            stmt.kind,
            ast::StmtKind::If { .. } | ast::StmtKind::Switch { .. }
        );
        for attribute in &self.ast[stmt.attributes] {
            self.sema.require(Feature::Attributes, attribute.name.span);
            match (self.sema.b.name(attribute.name.symbol), is_loop) {
                ("flatten", false) => hints.control = Control::Flatten,
                ("branch" | "dont_flatten", false) => hints.control = Control::DontFlatten,
                (name, true)
                    if let Some(&(_, bit, version)) =
                        LOOP_HINTS.iter().find(|row| row.0 == name) =>
                {
                    let count = self.ast[attribute.arguments]
                        .first()
                        .map(|&count| self.operand(count));
                    let count = count
                        .and_then(|count| u32::try_from(self.sema.b.unit.integer(count)?).ok());
                    let count = count.or((bit == LoopControl::MultipleWaitQueuesQCOM).then_some(0));
                    let takes_count = bit.0 >= LoopControl::DependencyLength.0;
                    let is_given = !attribute.arguments.is_empty();
                    if !reject! { self.sema, attribute.name.span;
                        bit == LoopControl::DependencyLength && is_given && count.unwrap_or(0) == 0
                            => "this length must be a positive constant";
                        takes_count && is_given && count.is_none()
                            => "this attribute needs a constant that is not negative";
                    } {
                        continue;
                    }
                    match takes_count == count.is_some() {
                        true if self
                            .sema
                            .features
                            .target
                            .is_none_or(|target| target.has_spirv(version)) =>
                        {
                            hints.looping.push((bit.0, count))
                        }
                        true => {}
                        false => ignore_attribute(&mut self.sema, attribute.name),
                    }
                }
                _ => ignore_attribute(&mut self.sema, attribute.name),
            }
        }
        hints
    }

    fn inspect(&mut self, stmt: StmtId) {
        let span = self.sema.b.unit[stmt].span;
        match self.sema.b.unit[stmt].kind {
            StmtKind::Return(_) => self.current.has_returned = true,
            StmtKind::Switch { cases, .. } => {
                self.sema.require(Feature::Switch, span);
                // The specifications disagree with each other, and with what drivers do.
                let version = self.sema.features.version;
                let is_strict = if self.sema.features.is_es() {
                    version != 310
                } else {
                    version <= 430 || version >= 460
                };
                let is_empty = self.sema.b.unit[cases]
                    .last()
                    .is_some_and(|last| last.body.is_empty());
                reject! { self.sema, span;
                    is_strict && is_empty
                        => "the last label of a `switch` needs a statement after it";
                };
            }
            _ => {}
        }
    }
}

pub(super) fn ignore_attribute(sema: &mut Sema, name: Name) {
    let message = format!(
        "the attribute `{}` has no meaning as it stands",
        sema.b.name(name.symbol)
    );
    sema.b
        .session
        .diagnostics
        .warn(Lint::Ignored, name.span, message);
}

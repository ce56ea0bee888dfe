//! What HLSL does with the parts of a statement.

use super::{
    Checker,
    modifiers::{Attribute, Places},
    names::Meaning,
};
use crate::{
    check::{
        Builder,
        statements::{Hints, Language},
    },
    options::{Stage, Stages},
    source::{Lint, Span},
    syntax::ast,
    tree::{Control, ExprId, ExprKind, Jump, Loop, Scalar, StmtId, StmtKind, TypeId},
};

impl<'a> Language<'a> for Checker<'a, '_> {
    const SWITCH_IS_LOOSE: bool = true;

    fn loop_body_shares_scope(&self) -> bool {
        !self.sema.conventions.locals_hide_their_heads && self.sema.dialect.year >= 2021
    }

    fn drops_dead_arms(&self) -> bool {
        self.sema.conventions.drops_dead_arms
    }

    fn set_live(&mut self, is_live: bool) -> bool {
        std::mem::replace(&mut self.here.is_evaluated, is_live)
    }

    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.sema.b
    }

    fn enter_scope(&mut self) {
        self.names.enter_block(self.here.context);
    }

    fn leave_scope(&mut self) {
        self.names.leave_block(self.here.context);
    }

    fn expression(&mut self, expr: ast::ExprId) -> ExprId {
        Checker::expression(self, expr)
    }

    fn declaration(&mut self, declaration: ast::DeclarationId) -> Option<StmtKind> {
        self.declare_local(declaration)
    }

    fn test(&mut self, value: ExprId) -> ExprId {
        if !self.sema.conventions.truncates_conditions
            && self
                .sema
                .b
                .ty(value)
                .shape()
                .is_some_and(|shape| shape.components() > 1)
        {
            let (span, ty) = (
                self.sema.b.span(value),
                self.sema.b.type_name(self.sema.b.ty(value)),
            );
            self.sema
                .b
                .error(
                    span,
                    format!("a condition must be a scalar, and this is a `{ty}`"),
                )
                .help("use `any(…)` or `all(…)`");
            return self.sema.b.poison(span);
        }
        self.sema.implicit(value, TypeId::BOOL)
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        self.sema
            .restrict(|it| it.components(value, 1, "the value of a `switch`"));
        let scalar = self
            .sema
            .b
            .ty(value)
            .scalar()
            .filter(|scalar| scalar.is_integer());
        self.sema
            .implicit(value, TypeId::of(scalar.unwrap_or(Scalar::I32)))
    }

    fn converted(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = Checker::expression(self, expr);
        match self.here.function {
            Some(function) if ty == TypeId::ERROR && self.functions[function].has_auto_result() => {
                self.deduce_result(function, value)
            }
            _ => self.sema.implicit(value, ty),
        }
    }

    fn label(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = Checker::expression(self, expr);
        self.sema.restrict(|it| it.integer(value, "a `case` label"));
        self.sema.implicit(value, ty)
    }

    fn jump(&mut self, _: ast::Jump, span: Span) -> Jump {
        self.intrinsics()
            .demand(Stages::of(&[Stage::Fragment]), "discard", span);
        self.sema.dialect.discard()
    }

    /// Keeps the variables of a `for` in scope after it, where they may be declared again.
    fn inspect(&mut self, stmt: StmtId) {
        if let StmtKind::Expr(value) = self.sema.b.unit[stmt].kind {
            self.warn_if_discarded(value);
        }
        let unit = &self.sema.b.unit;
        if self.sema.conventions.leaks_loop_variables
            && self.sema.dialect.year < 2021
            && let StmtKind::Loop(repetition) = &unit[stmt].kind
            && let Some(StmtKind::Declare(locals)) = repetition.start.map(|start| &unit[start].kind)
        {
            for local in &unit[*locals] {
                let name = ast::Name {
                    symbol: unit[local.variable].name,
                    span: Span::NONE,
                };
                (self.names).set(self.here.context, name, Meaning::Variable(local.variable));
            }
        }
    }

    fn hints(&mut self, stmt: &ast::Stmt) -> Hints {
        let mut hints = Hints::default();
        for setting in self.attributes(stmt.attributes, Places::LOCAL) {
            match setting.attribute {
                Attribute::Flatten => hints.control = Control::Flatten,
                Attribute::Branch => hints.control = Control::DontFlatten,
                Attribute::Unroll => hints.looping = vec![(Loop::UNROLL, None)],
                Attribute::DontUnroll => hints.looping = vec![(Loop::DONT_UNROLL, None)],
                _ => {}
            }
        }
        hints
    }
}

impl Checker<'_, '_> {
    fn warn_if_discarded(&mut self, value: ExprId) {
        let node = self.sema.b.unit[value];
        if let ExprKind::Call { function, .. } = node.kind
            && (self
                .sema
                .setting(self.functions[function].modifiers, Attribute::NoDiscard)
                .is_some()
                || self
                    .sema
                    .facts
                    .record(node.ty)
                    .is_some_and(|it| it.is_nodiscard))
        {
            let name = self.sema.b.name(self.sema.b.unit[function].name);
            let message = format!("the result of `{name}` is `nodiscard`, and is not used");
            (self.sema.b.session.diagnostics).warn(Lint::UnusedResult, node.span, message);
        }
    }
}

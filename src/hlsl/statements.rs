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

impl<'a> Language<'a> for Checker<'a> {
    const SWITCH_IS_LOOSE: bool = true;

    fn loop_body_shares_scope(&self) -> bool {
        !self.conventions.locals_hide_their_heads && self.dialect.year >= 2021
    }

    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.b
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
        if !self.conventions.truncates_conditions
            && self
                .b
                .ty(value)
                .shape()
                .is_some_and(|shape| shape.components() > 1)
        {
            let (span, ty) = (self.b.span(value), self.b.type_name(self.b.ty(value)));
            self.b
                .error(
                    span,
                    format!("a condition must be a scalar, and this is a `{ty}`"),
                )
                .help("use `any(…)` or `all(…)`");
            return self.b.poison(span);
        }
        self.implicit(value, TypeId::BOOL)
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        self.restrict(|it| it.components(value, 1, "the value of a `switch`"));
        let scalar = self
            .b
            .ty(value)
            .scalar()
            .filter(|scalar| scalar.is_integer());
        self.implicit(value, TypeId::of(scalar.unwrap_or(Scalar::I32)))
    }

    fn converted(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = Checker::expression(self, expr);
        match self.here.function {
            Some(function) if ty == TypeId::ERROR && self.functions[function].has_auto_result() => {
                self.deduce_result(function, value)
            }
            _ => self.implicit(value, ty),
        }
    }

    fn label(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId {
        let value = Checker::expression(self, expr);
        self.restrict(|it| it.integer(value, "a `case` label"));
        self.implicit(value, ty)
    }

    fn jump(&mut self, _: ast::Jump, span: Span) -> Jump {
        self.discard(span)
    }

    /// Keeps the variables of a `for` in scope after it, where they may be declared again.
    fn inspect(&mut self, stmt: StmtId) {
        if let StmtKind::Expr(value) = self.b.unit[stmt].kind {
            self.warn_if_discarded(value);
        }
        let unit = &self.b.unit;
        if self.conventions.leaks_loop_variables
            && self.dialect.year < 2021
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

impl Checker<'_> {
    fn warn_if_discarded(&mut self, value: ExprId) {
        let node = self.b.unit[value];
        if let ExprKind::Call { function, .. } = node.kind
            && (self
                .setting(self.functions[function].modifiers, Attribute::NoDiscard)
                .is_some()
                || self.facts.record(node.ty).is_some_and(|it| it.is_nodiscard))
        {
            let name = self.b.name(self.b.unit[function].name);
            let message = format!("the result of `{name}` is `nodiscard`, and is not used");
            (self.b.session.diagnostics).warn(Lint::UnusedResult, node.span, message);
        }
    }

    /// A discarded pixel goes on as a helper, where the target can say so without an extension.
    pub(super) fn discard(&mut self, span: Span) -> Jump {
        self.demand(Stages::of(&[Stage::Fragment]), "discard", span);
        let can_demote = self.dialect.has_spirv(6)
            || self
                .dialect
                .names_extension("SPV_EXT_demote_to_helper_invocation");
        if can_demote && !self.dialect.options.codegen.discard_terminates {
            Jump::Demote
        } else {
            Jump::Discard
        }
    }
}

//! Expressions: this file tells their kinds apart, and finds what names mean.

pub mod access;
pub mod assignments;
pub mod builtins;
pub mod calls;
pub mod constructors;
pub mod conversions;
pub mod cooperative;
pub mod literals;
pub mod memory;
pub mod operators;
pub mod references;

use crate::{
    builtins::Extension,
    check::nearest,
    glsl::{
        Binding, Checker, Feature, Sema, precision, predeclared, predeclared::VARIABLES,
        predeclared::redeclare,
    },
    options::Stage,
    syntax::ast::{self, ExprKind as Ast, Name},
    tree::{ExprId, ExprKind, Flags, Scalar, Type, TypeId},
    tree::{Storage, index::Role},
};

impl Checker<'_, '_> {
    /// An expression that may be only a place, or have no value.
    pub fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.base_expr(id);
        self.resolve_split(value)
    }

    /// An expression that a member or an element may yet be selected from.
    fn base_expr(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            Ast::Name(symbol) => self.name(Name { symbol, span }),
            Ast::Number(text) => literals::number(&mut self.sema, text, span),
            Ast::Bool(value) => self.sema.b.scalar(Scalar::Bool, value.into(), span),
            Ast::String(text) => literals::string(&mut self.sema, text, span),
            Ast::Member(base, name) => self.member(base, name),
            Ast::Index(base, index) => self.index(base, index, span),
            Ast::Call(callee, arguments) => self.call(callee, &self.ast[arguments], span),
            Ast::Prefix(operator, operand) => self.unary(operator, true, operand, span),
            Ast::Postfix(operator, operand) => self.unary(operator, false, operand, span),
            Ast::Binary(..) => self.chain(id),
            Ast::Assign(operator, target, value) => self.assignment(operator, target, value, span),
            Ast::Conditional(condition, then, otherwise) => {
                self.conditional(condition, [then, otherwise], span)
            }
            Ast::Cast(ty, operand) => {
                self.sema.require(Feature::Casts, span);
                let (ty, operand) = (self.ty(ty), self.operand(operand));
                let is_aggregate =
                    matches!(self.types().get(ty), Type::Array(..) | Type::Struct(_));
                if is_aggregate {
                    self.sema
                        .b
                        .fail(span, "a value cannot be cast to an array or a struct")
                } else {
                    constructors::construct(&mut self.sema, ty, &[operand], span)
                }
            }
            Ast::Error => {
                self.note_passed_limit();
                self.sema.b.poison(span)
            }
            _ => self.sema.b.fail(span, "expected a value"),
        }
    }

    /// An expression whose value is read.
    pub fn operand(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.expr(id);
        readable(&mut self.sema, value)
    }

    /// Reports a name that means nothing, once.
    pub fn lookup(&mut self, name: Name) -> Binding {
        if let Some(binding) = self
            .scopes
            .get(name.symbol)
            .or_else(|| self.predeclared(name))
        {
            if self.sema.b.is_indexing() {
                self.note_binding(name, Role::Use, binding);
            }
            return binding;
        }
        let text = self.sema.b.name(name.symbol);
        let builtins = VARIABLES
            .iter()
            .filter(|entry| self.sema.features.first(entry.1).is_some())
            .map(|entry| entry.0);
        let help = nearest(
            text,
            self.scopes
                .names()
                .map(|name| self.sema.b.name(name))
                .chain(builtins),
        );
        self.sema
            .b
            .error(
                name.span,
                format!("`{}` is not declared", self.sema.b.name(name.symbol)),
            )
            .helps
            .extend(help);
        self.scopes.bind(name.symbol, Binding::Unknown);
        Binding::Unknown
    }

    fn name(&mut self, name: Name) -> ExprId {
        let (span, binding) = (name.span, self.lookup(name));
        // A mere mention of these decides the interface, and what other text may do.
        if let Binding::Variable(variable) | Binding::Member(variable, _) = binding
            && let qualifiers = &self.sema.b.unit[variable].qualifiers
            && (qualifiers.builtin.is_some() || qualifiers.storage.is_stage_io())
        {
            self.sema.b.note_side_effect(span);
        }
        match binding {
            Binding::Variable(variable) => {
                let value = self.sema.b.variable(variable, span);
                if self.sema.b.unit[variable].qualifiers.builtin.is_some() {
                    predeclared::reshaped(&mut self.sema, value, name)
                } else {
                    value
                }
            }
            binding @ Binding::Member(block, index) => {
                if let Some(qualifiers) = redeclare::qualifiers_mut(&mut self.sema, binding) {
                    qualifiers.inferred.is_used = true;
                    qualifiers.inferred.is_omitted = false;
                }
                let block = self.sema.b.variable(block, span);
                let member = self.sema.b.member(block, index, span);
                precision::with_precision(&mut self.sema, member)
            }
            Binding::Unknown => self.sema.b.poison(span),
            Binding::Type(_) => self.sema.b.fail(
                span,
                format!("`{}` is a type, not a value", self.sema.b.name(name.symbol)),
            ),
            Binding::Function => match *self.overloads.named(name.symbol) {
                [] => self.sema.b.fail(
                    span,
                    format!(
                        "the block was declared again without `{}`",
                        self.sema.b.name(name.symbol)
                    ),
                ),
                [function] if self.current.takes_functions => {
                    self.sema.b.note_call(self.current.function, function, span);
                    self.sema
                        .b
                        .leaf(ExprKind::Function(function), TypeId::VOID, span)
                }
                _ => self.sema.b.fail(
                    span,
                    format!(
                        "`{}` is a function, not a value",
                        self.sema.b.name(name.symbol)
                    ),
                ),
            },
        }
    }
}

#[inline]
pub fn readable(sema: &mut Sema, value: ExprId) -> ExprId {
    // In another shader, this read may be the one that lifts `writeonly`, or is refused for it.
    if sema.has_lifted_writeonly {
        sema.b.note_side_effect(sema.b.span(value));
    }
    let flags = sema.b.unit.path_flags(value);
    if sema.stage == Stage::Mesh
        || flags.intersects(Flags::WRITE_ONLY | Flags::EXPLICIT_INTERPOLATION)
    {
        restricted_read(sema, value, flags)
    } else {
        value
    }
}

#[cold]
fn restricted_read(sema: &mut Sema, value: ExprId, flags: Flags) -> ExprId {
    let unit = &sema.b.unit;
    if sema.stage == Stage::Mesh
        && sema.features.enables(Extension::EXT_mesh_shader)
        && unit
            .root_variable(value)
            .is_some_and(|root| unit[root].qualifiers.storage == Storage::Output)
    {
        return sema
            .b
            .fail(sema.b.span(value), "a mesh shader cannot read its outputs");
    }
    if flags.contains(Flags::WRITE_ONLY)
        && !unit.types.contains_resource(unit[value].ty)
        && !unit.types.is_reference(unit[value].ty)
    {
        return sema.b.fail(
            sema.b.span(value),
            "this is `writeonly`, so it cannot be read",
        );
    }
    if flags.contains(Flags::EXPLICIT_INTERPOLATION) {
        return sema.b.fail(
            sema.b.span(value),
            "this can only be read by `interpolateAtVertexAMD`",
        );
    }
    value
}

//! Conversions and constructors. Whether one is allowed is for the language to say.

use smallvec::SmallVec;

use super::Builder;
use crate::{
    source::Span,
    tree::{ExprId, ExprKind, Scalar, TypeId},
};

impl Builder<'_> {
    /// See [`ExprKind::Convert`] for what can be converted.
    pub fn convert(&mut self, expr: ExprId, ty: TypeId) -> ExprId {
        match self.ty(expr) {
            from if from == ty || from == TypeId::ERROR => expr,
            _ if ty == TypeId::ERROR => self.poison(self.span(expr)),
            _ => self.node(ExprKind::Convert(expr), ty, self.span(expr)),
        }
    }

    /// The same shape of another scalar.
    pub fn convert_component(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        if self.ty(expr).scalar() == Some(scalar) {
            return expr;
        }
        let ty = self.unit.types.with_component(self.unit[expr].ty, scalar);
        self.convert(expr, ty)
    }

    /// See [`ExprKind::Construct`]. The arguments of a numeric type are converted to its scalar.
    pub fn construct(&mut self, ty: TypeId, arguments: &[ExprId], span: Span) -> ExprId {
        let arguments: SmallVec<[ExprId; 4]> = match self.unit.types.component(ty) {
            Some(scalar) => arguments
                .iter()
                .map(|&argument| self.convert_component(argument, scalar))
                .collect(),
            None => arguments.into(),
        };
        let list = self.list(&arguments);
        self.node(ExprKind::Construct(list), ty, span)
    }

    /// A scalar in every component of a vector or a matrix.
    pub fn splat(&mut self, scalar: ExprId, ty: TypeId) -> ExprId {
        let span = self.span(scalar);
        let Some((columns, column)) = self
            .unit
            .types
            .part_count(ty)
            .zip(self.unit.types.element(ty))
            .filter(|_| ty.is_matrix())
        else {
            return if ty.is_scalar() {
                self.convert(scalar, ty)
            } else {
                self.construct(ty, &[scalar], span)
            };
        };
        let column = self.construct(column, &[scalar], span);
        self.reusing(column, |builder, column| {
            builder.construct(ty, &[column; 4][..columns as usize], span)
        })
    }

    /// Lets `build` use a value many times, though it is computed once.
    pub fn reusing(
        &mut self,
        value: ExprId,
        build: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        if self.unit.is_constant(value)
            || matches!(
                self.unit[value].kind,
                ExprKind::Variable(_) | ExprKind::Error
            )
        {
            return build(self, value);
        }
        let span = self.span(value);
        let temporary = self.temporary(self.ty(value), span);
        let held = self.variable(temporary, span);
        let store = self.assign(None, held, value, span);
        let result = build(self, held);
        self.sequence(store, result)
    }
}

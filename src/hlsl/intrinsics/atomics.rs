//! The `Interlocked` functions, on memory and on texels.

use super::Values;
use crate::{
    hlsl::{Checker, expr::Steps},
    source::Span,
    tree::{ExprId, ExprKind, Storage, TypeId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Subtract,
    Min,
    Max,
    SignedMin,
    SignedMax,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
    CompareStore,
}

impl Atomic {
    /// How many values it takes, and whether the original must, may or cannot be asked for.
    pub fn arity(self) -> (usize, std::ops::RangeInclusive<usize>) {
        match self {
            Self::CompareExchange => (2, 1..=1),
            Self::CompareStore => (2, 0..=0),
            Self::Exchange => (1, 1..=1),
            _ => (1, 0..=1),
        }
    }
}

impl Checker<'_> {
    /// `rest` is the values, and perhaps where the original goes.
    pub(super) fn interlocked(
        &mut self,
        atomic: Atomic,
        memory: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (count, originals) = atomic.arity();
        let (values, original) = rest
            .split_at_checked(count)
            .filter(|(_, original)| originals.contains(&original.len()))?;
        let old = self.atomic(atomic, memory, values, span)?;
        Some(
            original
                .first()
                .map_or(old, |&original| self.give(original, old)),
        )
    }

    /// Stores a result in an `out` argument.
    pub(super) fn give(&mut self, target: ExprId, value: ExprId) -> ExprId {
        if !self.require_writable(target) {
            return self.b.poison(self.b.span(target));
        }
        let (mut steps, value) = (Steps::default(), self.implicit(value, self.b.ty(target)));
        let target = if self.bit_field(target).is_some() {
            self.pin_target(target, &mut steps)
        } else {
            target
        };
        self.store(target, value, &mut steps);
        steps.finish(&mut self.b)
    }

    /// Gives the original value.
    pub(super) fn atomic(
        &mut self,
        atomic: Atomic,
        memory: ExprId,
        values: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let ty = Some(self.b.ty(memory))
            .filter(|&ty| ty.is_scalar() && (atomic == Atomic::Exchange || ty != TypeId::FLOAT))?;
        if !self.require_writable(memory) {
            return Some(self.b.poison(span));
        }
        let whole = self.b.unit.access_path(memory).last()?;
        let mut arguments = match self.b.unit[whole].kind {
            ExprKind::Texel { image, coordinate, .. } if self.b.ty(whole).is_scalar() => Values::from_slice(&[image, coordinate]),
            ExprKind::Texel { .. } => return Some(self.b.fail(span, "an atomic operation needs a texture whose texel is one scalar")),
            ExprKind::Deref(_) | ExprKind::Counter(_) => Values::from_slice(&[memory]),
            ExprKind::Variable(root) if self.b.unit[root].qualifiers.storage == Storage::Workgroup => Values::from_slice(&[memory]),
            // The operation is on the caller's memory, so the parameter cannot be a copy.
            ExprKind::Variable(root) if matches!(self.b.unit[root].qualifiers.storage, Storage::ParameterInOut | Storage::ParameterOut | Storage::ParameterReference) => {
                self.b.unit[root].qualifiers.storage = Storage::ParameterReference;
                Values::from_slice(&[memory])
            }
            _ => return Some(self.b.fail(self.b.span(memory), "an atomic operation needs `groupshared` memory, or a buffer or a texture that can be written")),
        };
        arguments.extend(values.iter().map(|&value| self.implicit(value, ty)));
        let atomic = if atomic == Atomic::CompareStore {
            Atomic::CompareExchange
        } else {
            atomic
        };
        Some(self.call_rows(&format!("atomic.{atomic:?}"), &arguments, span))
    }
}

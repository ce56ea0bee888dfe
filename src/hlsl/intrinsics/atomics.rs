//! The `Interlocked` functions, on memory and on texels, and `Barrier`.

use super::{Intrinsics, Values};
use crate::{
    hlsl::sema::Steps,
    source::Span,
    tree::{ExprId, ExprKind, Scalar, Shape, Storage, TypeId},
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
    /// The arguments that follow the memory: the values, and perhaps where the original goes.
    pub fn operands(self, rest: &[ExprId]) -> Option<(&[ExprId], Option<ExprId>)> {
        let (count, originals) = match self {
            Self::CompareExchange => (2, 1..=1),
            Self::CompareStore => (2, 0..=0),
            Self::Exchange => (1, 1..=1),
            _ => (1, 0..=1),
        };
        let (values, original) = rest.split_at_checked(count)?;
        originals
            .contains(&original.len())
            .then(|| (values, original.first().copied()))
    }
}

impl Intrinsics<'_, '_> {
    pub(super) fn interlocked(
        &mut self,
        atomic: Atomic,
        memory: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (values, original) = atomic.operands(rest)?;
        let old = self.atomic(atomic, memory, values, span)?;
        Some(self.give_original(original, old))
    }

    pub(super) fn give_original(&mut self, target: Option<ExprId>, old: ExprId) -> ExprId {
        match target {
            Some(target) => {
                self.sema
                    .restrict(|it| it.components(target, 1, "an atomic's result"));
                self.give(target, old)
            }
            None => self.sema.b.convert(old, TypeId::VOID),
        }
    }

    /// `memory` is flags, or a resource that stands for its kind.
    pub(super) fn barrier(&mut self, memory: ExprId, scope: ExprId, span: Span) -> Option<ExprId> {
        const UAV_MEMORY: i128 = 1;
        const GROUP_SHARED_MEMORY: i128 = 2;
        const GROUP_SYNC: i128 = 1;
        const DEVICE_SCOPE: i128 = 4;
        // SPIR-V's Uniform and Image memory, and its Workgroup memory, each with AcquireRelease.
        const SEMANTICS: [(i128, u32); 2] = [(UAV_MEMORY, 0x848), (GROUP_SHARED_MEMORY, 0x108)];

        let is_resource = self
            .sema
            .b
            .unit
            .types
            .contains_resource(self.sema.b.ty(memory));
        let memory = if is_resource {
            Some(UAV_MEMORY)
        } else {
            self.sema.b.unit.integer(memory)
        };
        let Some((memory, scope)) = memory.zip(self.sema.b.unit.integer(scope)) else {
            return Some(
                self.sema
                    .b
                    .fail(span, "the flags of `Barrier` must be constants"),
            );
        };
        let semantics = SEMANTICS
            .iter()
            .filter(|row| memory & row.0 != 0)
            .fold(0, |all, row| all | row.1);
        let (reach, waits) = (
            if scope & DEVICE_SCOPE != 0 && memory & UAV_MEMORY != 0 {
                "device"
            } else {
                "group"
            },
            scope & GROUP_SYNC != 0,
        );
        let operand = self.sema.b.uint(semantics, span);
        Some(match (waits, semantics) {
            (true, _) => self.call_rows(&format!("barrier.{reach}.GROUP_SYNC"), &[operand], span),
            (false, 0) => self.sema.b.convert(operand, TypeId::VOID),
            (false, _) => self.call_rows(&format!("barrier.{reach}"), &[operand], span),
        })
    }

    /// Stores a result in an `out` argument.
    pub(super) fn give(&mut self, target: ExprId, value: ExprId) -> ExprId {
        if !self.sema.require_writable(target, self.wiring) {
            return self.sema.b.poison(self.sema.b.span(target));
        }
        let (mut steps, value) = (
            Steps::default(),
            self.sema.implicit(value, self.sema.b.ty(target)),
        );
        let target = if self.sema.bit_field(target).is_some() {
            self.sema.pin_target(target, &mut steps)
        } else {
            target
        };
        self.sema.store(target, value, &mut steps);
        steps.finish(&mut self.sema.b)
    }

    /// Gives the original value.
    pub(super) fn atomic(
        &mut self,
        atomic: Atomic,
        memory: ExprId,
        values: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let memory = match self.sema.b.ty(memory).shape() {
            Some(Shape::Vector(1)) => {
                let first = self.sema.b.uint(0, span);
                self.sema.b.index(memory, first, span)
            }
            _ => memory,
        };
        let ty = self.sema.b.ty(memory);
        let is_allowed = |scalar: Scalar| {
            scalar.is_integer() && scalar.bits() >= 32
                || scalar == Scalar::F32 && atomic == Atomic::Exchange
        };
        if !ty.scalar().is_some_and(is_allowed) || !ty.is_scalar() {
            let message = format!(
                "this atomic operation needs an integer of 32 or 64 bits, and not a `{}`",
                self.sema.b.type_name(ty)
            );
            return Some(self.sema.b.fail(self.sema.b.span(memory), message));
        }
        if !self.sema.require_writable(memory, self.wiring) {
            return Some(self.sema.b.poison(span));
        }
        let whole = self.sema.b.unit.access_path(memory).last()?;
        let mut arguments = match self.sema.b.unit[whole].kind {
            ExprKind::Texel {
                image, coordinate, ..
            } if self.sema.b.ty(whole).shape().map(Shape::machine) == Some(Shape::Scalar) => {
                Values::from_slice(&[image, coordinate])
            }
            ExprKind::Texel { .. } => {
                return Some(self.sema.b.fail(
                    span,
                    "an atomic operation needs a texture whose texel is one scalar",
                ));
            }
            ExprKind::Deref(_) | ExprKind::Counter(_) => Values::from_slice(&[memory]),
            ExprKind::Variable(root)
                if self.sema.b.unit[root].qualifiers.storage == Storage::Workgroup =>
            {
                Values::from_slice(&[memory])
            }
            // It is for the caller to pass memory that is shared.
            ExprKind::Variable(root)
                if self.sema.b.unit[root].qualifiers.storage.writes_to_caller() =>
            {
                Values::from_slice(&[memory])
            }
            _ => {
                return Some(self.sema.b.fail(
                    self.sema.b.span(memory),
                    "an atomic operation needs `groupshared` memory, or a \
                     buffer or a texture that can be written",
                ));
            }
        };
        for &value in values {
            self.sema
                .restrict(|it| it.components(value, 1, "an atomic's operand"));
        }
        arguments.extend(values.iter().map(|&value| self.sema.implicit(value, ty)));
        let atomic = if atomic == Atomic::CompareStore {
            Atomic::CompareExchange
        } else {
            atomic
        };
        Some(self.call_rows(&format!("atomic.{atomic:?}"), &arguments, span))
    }
}

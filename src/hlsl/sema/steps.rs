//! Builds one expression out of several that run in turn.

use smallvec::SmallVec;

use crate::{
    check::Builder,
    tree::{ExprId, ExprKind, TypeId},
};

#[derive(Default)]
pub struct Steps(SmallVec<[ExprId; 4]>);

impl Steps {
    pub fn push(&mut self, step: ExprId) {
        self.0.push(step);
    }

    pub fn assign(&mut self, b: &mut Builder, target: ExprId, value: ExprId) {
        self.push(b.assign(None, target, value, b.span(value)));
    }

    /// A temporary that has the value as it is now.
    pub fn copy(&mut self, b: &mut Builder, value: ExprId) -> ExprId {
        if b.unit.is_constant(value) || b.is_error(value) {
            return value;
        }
        let span = b.span(value);
        let temporary = b.temporary(b.ty(value), span);
        let held = b.variable(temporary, span);
        b.unit[held].flags = b.unit[value].flags;
        self.assign(b, held, value);
        held
    }

    /// What can be read many times in place of `value`, whose effects happen once.
    pub fn hold(&mut self, b: &mut Builder, value: ExprId) -> ExprId {
        let whole = b.unit.access_path(value).last().unwrap_or(value);
        match b.unit[whole].kind {
            ExprKind::Variable(_) | ExprKind::Deref(_) => self.pin(b, value),
            _ => self.copy(b, value),
        }
    }

    /// The same place, which can be read and written many times: its indices are computed once.
    pub fn pin(&mut self, b: &mut Builder, place: ExprId) -> ExprId {
        let kind = match b.unit[place].kind {
            ExprKind::Variable(_) => return place,
            ExprKind::Member { base, index } => ExprKind::Member {
                base: self.pin(b, base),
                index,
            },
            ExprKind::Swizzle { base, swizzle } => ExprKind::Swizzle {
                base: self.pin(b, base),
                swizzle,
            },
            ExprKind::Index { base, index } => ExprKind::Index {
                base: self.pin(b, base),
                index: self.copy(b, index),
            },
            ExprKind::Deref(handle) => ExprKind::Deref(self.hold(b, handle)),
            ExprKind::Texel {
                image,
                coordinate,
                sample,
            } => ExprKind::Texel {
                image: self.hold(b, image),
                coordinate: self.copy(b, coordinate),
                sample: sample.map(|sample| self.copy(b, sample)),
            },
            _ => return self.copy(b, place),
        };
        let pinned = b.copy(place);
        b.unit[pinned].kind = kind;
        pinned
    }

    /// The steps, and then `result`.
    pub fn then(self, b: &mut Builder, result: ExprId) -> ExprId {
        self.0
            .into_iter()
            .chain([result])
            .reduce(|first, second| b.sequence(first, second))
            .unwrap_or(result)
    }

    /// The steps alone, as an expression of type `void`.
    pub fn finish(mut self, b: &mut Builder) -> ExprId {
        let last = self
            .0
            .pop()
            .unwrap_or_else(|| b.int(0, crate::source::Span::NONE));
        let all = self.then(b, last);
        b.convert(all, TypeId::VOID)
    }
}

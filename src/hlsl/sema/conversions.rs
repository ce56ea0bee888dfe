//! Builds implicit conversions and casts.

use super::{Sema, Steps};
use crate::{
    check::Conversions,
    hlsl::types::Object,
    source::{Lint, Span},
    tree::{ExprId, ExprKind, Scalar, Shape, Type, TypeId},
};

impl Sema<'_> {
    pub fn converts(&self, value: ExprId, to: TypeId) -> bool {
        let from = self.b.ty(value);
        from == to
            || self
                .facts
                .rank(&self.b.unit, Some(value), from, to)
                .is_some()
    }

    /// An implicit conversion, or an error.
    pub fn implicit(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let (from, span) = (self.b.ty(value), self.b.span(value));
        if from == to || from == TypeId::ERROR {
            return self.typed(value);
        }
        if to == TypeId::ERROR {
            return self.b.poison(span);
        }
        if !self.converts(value, to) {
            return self.report_inconvertible(value, to);
        }
        self.warn_of_truncation(value, to);
        self.convert(value, to)
    }

    fn warn_of_truncation(&mut self, value: ExprId, to: TypeId) {
        let from = self.b.ty(value);
        if from
            .shape()
            .zip(to.shape())
            .is_some_and(|(from, to)| from.components() > to.components())
        {
            let (span, message) = (
                self.b.span(value),
                format!(
                    "implicit truncation of `{}` to `{}`",
                    self.b.type_name(from),
                    self.b.type_name(to)
                ),
            );
            self.b
                .session
                .diagnostics
                .warn(Lint::Truncation, span, message);
        }
    }

    #[cold]
    pub(super) fn report_inconvertible(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let (from, span) = (self.b.ty(value), self.b.span(value));
        let [given, wanted] = [from, to].map(|ty| self.b.type_name(ty));
        let help = match (from.shape(), to.shape()) {
            (Some(from @ Shape::Vector(_)), Some(to @ Shape::Vector(_))) => Some(format!(
                "it has {} components of {}: give the rest with `{wanted}(…)`",
                from.components(),
                to.components()
            )),
            _ => self
                .can_flatten(from, to)
                .then(|| format!("a cast can do it: `({wanted})…`")),
        };
        self.b
            .error(span, format!("cannot convert `{given}` to `{wanted}`"))
            .helps
            .extend(help);
        self.b.poison(span)
    }

    /// A conversion that [`Self::converts`] allows.
    pub fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let (from, span) = (self.b.ty(value), self.b.span(value));
        if from == to {
            return self.typed(value);
        }
        if let (Some((scalar, shape)), Some(_)) = (to.numeric(), from.numeric()) {
            let value = match self.literal_value(value) {
                Some(exact) => self.b.scalar(scalar, exact, span),
                None => self.with_arms_in(value, scalar),
            };
            let shaped = self.reshape(value, shape);
            let converted = self.b.convert(shaped, to);
            return self.typed(converted);
        }
        match self.facts.object(from) {
            Some(Object::HeapEntry { .. })
                if self.facts.object_rank(&self.b.unit, from, to).is_none() =>
            {
                self.b.fail(
                    span,
                    "an entry of a descriptor heap converts only to a resource",
                )
            }
            Some(Object::HeapEntry { is_sampler }) => self.heap_resource(value, is_sampler, to),
            Some(Object::Pointer { .. }) if to == TypeId::BOOL => {
                let address = self.b.convert(value, TypeId::of(Scalar::U64));
                self.b.convert(address, to)
            }
            _ if self.facts.object_rank(&self.b.unit, from, to).is_none()
                || self.b.unit.types.element(from).is_some_and(|element| {
                    self.facts.contents(element).is_some()
                        && self.b.unit.types.element(to) != Some(element)
                }) =>
            {
                self.flatten_into(value, to, span)
            }
            _ if let Some(base) = self.as_base(value, to) => self.plain(base),
            // The image of a combined sampler is a value, and not the variable itself.
            _ if self.b.unit.types.as_image(from).map(|image| image.usage)
                != self.b.unit.types.as_image(to).map(|image| image.usage) =>
            {
                let (mut steps, image) = (Steps::default(), self.b.convert(value, to));
                let held = steps.copy(&mut self.b, image);
                steps.then(&mut self.b, held)
            }
            _ => self.b.convert(value, to),
        }
    }

    /// The same scalar in a shape that an implicit conversion allows.
    pub(super) fn reshape(&mut self, value: ExprId, to: Shape) -> ExprId {
        let Some((scalar, from)) = self.b.ty(value).numeric().filter(|&(_, from)| from != to)
        else {
            return value;
        };
        let (ty, span) = (TypeId::new(scalar, to), self.b.span(value));
        match (from, to) {
            (Shape::Scalar, _) => self.b.splat(value, ty),
            (_, Shape::Scalar) => self.b.swizzle(value, [0].into_iter().collect(), span),
            _ if from.components() == 1 => {
                let only = self.reshape(value, Shape::Scalar);
                self.b.splat(only, ty)
            }
            (Shape::Vector(_), Shape::Vector(size @ 2..)) => self.b.truncate(value, size),
            _ => self.b.construct(ty, &[value], span),
        }
    }

    /// The part of a struct that is `base`, which may be all of it. It is a place if `value` is.
    pub fn as_base(&mut self, value: ExprId, base: TypeId) -> Option<ExprId> {
        if self.b.ty(value) == base {
            return Some(value);
        }
        let path = self
            .facts
            .path_to_base(&self.b.unit, self.b.ty(value), base)?;
        let (whole, span) = (self.b.deref(value), self.b.span(value));
        Some(
            path.into_iter()
                .fold(whole, |whole, index| self.b.member(whole, index, span)),
        )
    }

    /// The struct that a block or a `ConstantBuffer` holds; anything else as it is.
    pub fn plain(&mut self, value: ExprId) -> ExprId {
        let ty = self.b.ty(value);
        match ty
            .numeric()
            .is_none()
            .then(|| self.facts.contents(ty))
            .flatten()
        {
            Some(contents) => {
                let block = self.b.deref(value);
                self.b.convert(block, contents)
            }
            None => value,
        }
    }

    pub fn cast(&mut self, value: ExprId, to: TypeId, span: Span) -> ExprId {
        let from = self.b.ty(value);
        let is_pointer = |ty| matches!(self.b.unit.types.get(ty), Type::Reference(_));
        let address = TypeId::of(Scalar::U64);
        match (from, to) {
            (TypeId::ERROR, _) | (_, TypeId::ERROR) => self.b.poison(span),
            (_, TypeId::VOID) => self.b.convert(value, to),
            _ if self.converts(value, to) => self.convert(value, to),
            _ if is_pointer(from) && to.is_scalar() || from.is_scalar() && is_pointer(to) => {
                let address = self.b.convert(value, address);
                let converted = self.b.convert(address, to);
                self.typed(converted)
            }
            _ if self.can_flatten(from, to) => self.flatten_into(value, to, span),
            _ => self.b.fail(
                span,
                format!(
                    "cannot cast `{}` to `{}`",
                    self.b.type_name(from),
                    self.b.type_name(to)
                ),
            ),
        }
    }

    /// `Heap[index]`, once it is known what type of resource it is.
    fn heap_resource(&mut self, entry: ExprId, is_sampler: bool, ty: TypeId) -> ExprId {
        let span = self.b.span(entry);
        let index = match self.b.unit[entry].kind {
            ExprKind::Construct(only) => self.b.unit[only][0],
            _ => self.b.member(entry, 0, span),
        };
        let heap = self.heap_variable(is_sampler, ty, span);
        let heap = self.b.variable(heap, span);
        self.b.index(heap, index, span)
    }
}

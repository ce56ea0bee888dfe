//! Implicit conversions, what they cost an overload, and casts.

use super::{Steps, literals::is_literal};
use crate::{
    check::{Conversions, Rank},
    hlsl::{
        Checker,
        types::{Facts, Object},
    },
    source::{Lint, Span, limits},
    tree::{Class, ExprId, ExprKind, Image, ImageUse, Length, Scalar, Shape, Type, TypeId, Unit},
};

/// More than any conversion between scalars.
const INTO_ENUM: Rank = 400;
/// A conversion that changes the number of components costs more than any that does not.
pub const SPLAT: Rank = 1_000;
const TRUNCATION: Rank = 100_000;
const FLATTENING: Rank = 10_000_000;

/// The scalars in the order in which an operator's operands are promoted.
const PROMOTIONS: [Scalar; 14] = {
    use Scalar::*;
    [
        Bool, Min16Int, Min16Uint, I16, U16, I32, U32, I64, U64, Min16Float, F16, Half32, F32, F64,
    ]
};

/// Which of two conversions of one kind is the better, by their targets.
const PREFERENCES: [Scalar; 14] = {
    use Scalar::*;
    [
        I32, U32, I64, U64, I16, U16, Min16Int, Min16Uint, F32, F64, Half32, F16, Min16Float, Bool,
    ]
};

fn place(order: &[Scalar], scalar: Scalar) -> Rank {
    order
        .iter()
        .position(|&listed| listed == scalar)
        .unwrap_or(0) as Rank
}

/// The scalar that two operands meet in.
pub fn common_scalar(unit: &Unit, operands: [ExprId; 2]) -> Option<Scalar> {
    let [left, right] = [
        unit[operands[0]].ty.scalar()?,
        unit[operands[1]].ty.scalar()?,
    ];
    let yields = |literal: Scalar, other: Scalar| {
        other != Scalar::Bool
            && (other.is_float() || !literal.is_float() && literal.bits() <= other.bits().max(32))
    };
    Some(match operands.map(|operand| is_literal(unit, operand)) {
        [true, false] if yields(left, right) => right,
        [false, true] if yields(right, left) => left,
        _ => std::cmp::max_by_key(left, right, |&scalar| place(&PROMOTIONS, scalar)),
    })
}

fn scalar_rank(from: Scalar, to: Scalar, is_literal: bool) -> Rank {
    let widens = place(&PROMOTIONS, to) > place(&PROMOTIONS, from);
    let kind = match (from.is_float(), to.class()) {
        _ if from == to => return 0,
        (_, Class::Bool) => 300,
        (true, Class::Signed | Class::Unsigned) => 250,
        _ if is_literal => 1,
        (false, Class::Float) => 50,
        (_, class) if widens && class == from.class() => 20,
        _ if widens => 35,
        _ => 150,
    };
    kind + place(&PREFERENCES, to)
}

fn shape_rank(from: Shape, to: Shape) -> Option<Rank> {
    let dropped = Rank::from(from.components().saturating_sub(to.components()));
    let is_line = |shape: Shape| !shape.machine().is_matrix();
    match (from, to) {
        _ if from == to => Some(0),
        _ if from.components() == 1 => Some(if to.components() == 1 { 1 } else { SPLAT }),
        (
            Shape::Matrix { columns, rows },
            Shape::Matrix {
                columns: kept_columns,
                rows: kept_rows,
            },
        ) => (kept_columns <= columns && kept_rows <= rows).then_some(TRUNCATION + dropped * SPLAT),
        _ if from.components() == to.components() => Some(SPLAT / 2),
        _ if to.components() == 1 || dropped > 0 && is_line(from) && is_line(to) => {
            Some(TRUNCATION + dropped * SPLAT)
        }
        _ => None,
    }
}

/// Whether two images are one descriptor to a shader, whatever their formats.
fn is_same_image(from: Image, to: Image) -> bool {
    let usage = if from.usage == ImageUse::Combined && to.usage == ImageUse::Texture {
        to.usage
    } else {
        from.usage
    };
    let texel = if from.texel.scalar().map(Scalar::machine)
        == to.texel.scalar().map(Scalar::machine)
        && from.texel.shape().map(Shape::machine) == to.texel.shape().map(Shape::machine)
    {
        to.texel
    } else {
        from.texel
    };
    to == Image {
        format: to.format,
        depth: to.depth,
        usage,
        texel,
        ..from
    }
}

impl Facts {
    /// The members that lead from a struct to one of its bases.
    pub fn path_to_base(&self, unit: &Unit, from: TypeId, base: TypeId) -> Option<Vec<u32>> {
        let mut pending = vec![(self.record(from)?, Vec::new())];
        let mut seen = Vec::new();
        while let Some((record, path)) = pending.pop() {
            if record.ty == base {
                return Some(path);
            }
            for index in 0..record.bases as u32 {
                let ty = unit.types.part(record.ty, index);
                if !seen.contains(&ty) {
                    seen.push(ty);
                    pending.extend(
                        self.record(ty)
                            .map(|inner| (inner, [&path[..], &[index]].concat())),
                    );
                }
            }
        }
        None
    }

    pub(super) fn object_rank(&self, unit: &Unit, from: TypeId, to: TypeId) -> Option<Rank> {
        let types = &unit.types;
        match (self.object(from), types.get(from), types.get(to)) {
            (Some(Object::HeapEntry { .. }), _, to) => types.is_resource(to).then_some(1),
            (Some(Object::Pointer { .. }), ..) if to == TypeId::BOOL => Some(FLATTENING),
            (Some(Object::Pointer { pointee, .. }), ..) => match self.object(to)? {
                Object::Pointer { pointee: other, .. } if other == pointee => Some(1),
                _ => None,
            },
            (_, Type::Image(from), Type::Image(to)) => is_same_image(from, to).then_some(1),
            (_, Type::Array(from, length), Type::Array(to, wanted))
                if wanted == length || !matches!(wanted, Length::Known(_)) =>
            {
                match (from.numeric(), to.numeric()) {
                    _ if from == to => Some(1),
                    (Some((from, shape)), Some((to, wanted))) if shape == wanted => {
                        Some(scalar_rank(from, to, false))
                    }
                    (None, None) => self.object_rank(unit, from, to),
                    _ => None,
                }
            }
            _ => self
                .path_to_base(unit, from, to)
                .map(|path| 1 + path.len() as Rank),
        }
    }
}

impl Conversions for Facts {
    const BREAKS_TIES: bool = true;

    fn rank(&self, unit: &Unit, value: Option<ExprId>, from: TypeId, to: TypeId) -> Option<Rank> {
        if let (Some((scalar, shape)), Some((target, wanted))) = (from.numeric(), to.numeric()) {
            let is_literal = value.is_some_and(|value| is_literal(unit, value));
            let of_enums = if to.tag().is_some() {
                INTO_ENUM
            } else {
                from.tag().is_some().into()
            };
            return Some(
                shape_rank(shape, wanted)? + scalar_rank(scalar, target, is_literal) + of_enums,
            );
        }
        let count = |ty| unit.types.scalar_count(ty, limits::FLATTENED_SCALARS);
        let flattened = || {
            let are_arrays = unit
                .types
                .as_array(from)
                .and(unit.types.as_array(to))
                .is_some();
            let fits = count(from)? == count(to)? && (self.has_loose_aggregates || are_arrays)
                || self.has_loose_aggregates
                    && from.is_scalar()
                    && unit.types.as_struct(to).is_some();
            fits.then_some(FLATTENING)
        };
        self.object_rank(unit, from, to).or_else(flattened)
    }
}

impl Checker<'_> {
    pub(in crate::hlsl) fn converts(&self, value: ExprId, to: TypeId) -> bool {
        let from = self.b.ty(value);
        from == to
            || self
                .facts
                .rank(&self.b.unit, Some(value), from, to)
                .is_some()
    }

    /// An implicit conversion, or an error.
    pub(in crate::hlsl) fn implicit(&mut self, value: ExprId, to: TypeId) -> ExprId {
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

    pub(super) fn warn_of_truncation(&mut self, value: ExprId, to: TypeId) {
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
    pub(in crate::hlsl) fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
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

    /// The same scalar in a shape that [`shape_rank`] allows.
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
    pub(in crate::hlsl) fn as_base(&mut self, value: ExprId, base: TypeId) -> Option<ExprId> {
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
    pub(in crate::hlsl) fn plain(&mut self, value: ExprId) -> ExprId {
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

    pub(in crate::hlsl) fn cast(&mut self, value: ExprId, to: TypeId, span: Span) -> ExprId {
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

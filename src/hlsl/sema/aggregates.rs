//! Initialiser lists, constructors and flattening casts: values taken apart into their scalars and
//! put together as another type. What already has the type that is due is kept whole.

use smallvec::SmallVec;

use super::{Sema, Steps};
use crate::{
    source::{Span, limits},
    tree::{BinaryOp, Bits, ExprId, Length, Shape, Type, TypeId},
};

/// The values that are still to be used.
struct Pieces {
    /// The next one is last.
    stack: Vec<ExprId>,
    steps: Steps,
    /// How many more parts may be built.
    budget: u64,
    /// A bit-field gives the whole word that it lies in.
    reads_words: bool,
    span: Span,
}

impl Pieces {
    fn new(values: &[ExprId], span: Span) -> Self {
        Self {
            stack: values.iter().rev().copied().collect(),
            steps: Steps::default(),
            budget: limits::FLATTENED_SCALARS,
            reads_words: false,
            span,
        }
    }
}

impl Sema<'_> {
    /// How many fields, elements, rows or components a value is taken apart into; none for a leaf.
    pub fn piece_count(&self, ty: TypeId) -> Option<u32> {
        match self.b.unit.types.get(ty) {
            Type::Numeric(..) | Type::Array(..) => self.b.unit.types.part_count(ty),
            Type::Struct(_) => Some(self.facts.record(ty)?.fields.len() as u32),
            _ => None,
        }
    }

    pub fn piece_type(&self, ty: TypeId, index: u32) -> TypeId {
        self.facts.record(ty).map_or_else(
            || self.b.unit.types.part(ty, index),
            |record| record.fields[index as usize].ty,
        )
    }

    /// `whole` must be held, since each piece reads it.
    pub fn piece(&mut self, whole: ExprId, index: u32, span: Span) -> ExprId {
        match self.facts.record(self.b.ty(whole)) {
            Some(record) => self.own_field(whole, record.fields[index as usize], span),
            None => self.b.part(whole, index, span),
        }
    }

    /// A value from its pieces, each of its own type. Bit-fields are packed.
    pub fn join(&mut self, ty: TypeId, pieces: &[ExprId], span: Span) -> ExprId {
        let Some(record) = self.facts.record_id(ty) else {
            return self.b.construct(ty, pieces, span);
        };
        let mut members = SmallVec::<[ExprId; 8]>::new();
        let mut pieces = pieces.iter().enumerate().peekable();
        for member in 0..self.b.unit.types.part_count(ty).unwrap_or(0) {
            let (word, mut value) = (self.b.unit.types.part(ty, member), None);
            while let Some((index, &piece)) = pieces
                .next_if(|&(index, _)| self.facts.records[record].fields[index].member == member)
            {
                let piece = self.facts.records[record].fields[index]
                    .bits
                    .map_or(piece, |bits| self.positioned_bits(piece, word, bits));
                value = Some(value.map_or(piece, |earlier| {
                    self.b.binary(BinaryOp::Or, earlier, piece, span)
                }));
            }
            // A word may be all padding.
            members.push(value.unwrap_or_else(|| self.b.constant(word, [Bits(0)], span)));
        }
        self.b.construct(ty, &members, span)
    }

    /// The leaves in a type, up to a little over the limit.
    fn leaf_count(&self, ty: TypeId, budget: &mut u64) -> u64 {
        *budget = budget.saturating_sub(1);
        let ty = self.facts.contents(ty).unwrap_or(ty);
        match (self.b.unit.types.get(ty), self.piece_count(ty)) {
            _ if *budget == 0 => limits::FLATTENED_SCALARS + 1,
            (Type::Numeric(_, shape), _) => shape.components().into(),
            (Type::Array(element, _), Some(count)) => self
                .leaf_count(element, budget)
                .saturating_mul(count.into()),
            (_, Some(count)) => (0..count).fold(0, |sum, index| {
                self.leaf_count(self.piece_type(ty, index), budget)
                    .saturating_add(sum)
            }),
            _ => 1,
        }
    }

    pub fn leaves(&self, ty: TypeId) -> u64 {
        self.leaf_count(ty, &mut limits::FLATTENED_SCALARS.clone())
    }

    pub(super) fn can_flatten(&self, from: TypeId, to: TypeId) -> bool {
        let is_aggregate = |ty: TypeId| {
            ty.numeric().is_none()
                && self
                    .piece_count(self.facts.contents(ty).unwrap_or(ty))
                    .is_some()
        };
        let is_data = |ty: TypeId| ty.numeric().is_some() || is_aggregate(ty);
        let is_splat = from.shape().is_some_and(|shape| shape.components() == 1);
        (is_aggregate(from) || is_aggregate(to))
            && is_data(from)
            && is_data(to)
            && (is_splat || self.leaves(from) >= self.leaves(to))
    }

    fn has_bit_fields(&self, ty: TypeId) -> bool {
        let record = self.facts.record(self.b.unit.types.innermost(ty));
        let mut fields = record.iter().flat_map(|record| &record.fields);
        fields.any(|field| field.bits.is_some() || self.has_bit_fields(field.ty))
    }

    /// A cast to or from an aggregate: one scalar fills it, and more give their leading ones.
    /// `(uint)flags` packs bit-fields, and `(Flags)word` unpacks them.
    pub(super) fn flatten_into(&mut self, value: ExprId, to: TypeId, span: Span) -> ExprId {
        if self.leaves(to) > limits::FLATTENED_SCALARS {
            return self.report_too_large(to, span);
        }
        let mut pieces = Pieces::new(&[value], span);
        let built = match self
            .b
            .ty(value)
            .shape()
            .filter(|shape| shape.components() == 1)
        {
            Some(_) => {
                let scalar = pieces.steps.copy(&mut self.b, value);
                Some(self.filled(to, scalar, &mut pieces.steps))
            }
            None => {
                pieces.reads_words = !self.has_bit_fields(to);
                self.assemble(to, &mut pieces)
            }
        };
        let built = built.unwrap_or_else(|| self.report_too_large(to, span));
        pieces.steps.then(&mut self.b, built)
    }

    fn report_too_large(&mut self, ty: TypeId, span: Span) -> ExprId {
        let message = format!(
            "`{}` is too large to build one scalar at a time: the limits are {} scalars, \
             and {} elements in an array",
            self.b.type_name(ty),
            limits::FLATTENED_SCALARS,
            limits::LISTED_ELEMENTS
        );
        self.b.fail(span, message)
    }

    /// A value with `scalar` in every leaf, and in every word of bit-fields. A resource in it is left unset.
    fn filled(&mut self, ty: TypeId, scalar: ExprId, steps: &mut Steps) -> ExprId {
        let span = self.b.span(scalar);
        let pieces: Vec<_> = match (self.b.unit.types.get(ty), self.piece_count(ty)) {
            (Type::Numeric(..) | Type::Reference(_), _) => return self.cast(scalar, ty, span),
            (Type::Array(element, _), Some(count)) if count as usize <= limits::LISTED_ELEMENTS => {
                let element = self.filled(element, scalar, steps);
                vec![steps.copy(&mut self.b, element); count as usize]
            }
            (Type::Array(..), Some(_)) => return self.report_too_large(ty, span),
            (_, Some(1..)) => (0..self.b.unit.types.part_count(ty).unwrap_or(0))
                .map(|index| self.filled(self.b.unit.types.part(ty, index), scalar, steps))
                .collect(),
            _ => return self.unset(ty, span),
        };
        self.b.construct(ty, &pieces, span)
    }

    /// A value that nothing has been stored in.
    pub fn unset(&mut self, ty: TypeId, span: Span) -> ExprId {
        let temporary = self.b.temporary(ty, span);
        self.b.variable(temporary, span)
    }

    /// Replaces the next value by its pieces, unless it is a leaf.
    fn split_next(&mut self, pieces: &mut Pieces) -> Option<()> {
        let next = self.plain(*pieces.stack.last()?);
        let count = self.piece_count(self.b.ty(next))?;
        pieces.budget = pieces.budget.checked_sub(count.into())?;
        pieces.stack.pop();
        let whole = pieces.steps.hold(&mut self.b, next);
        for index in (0..count).rev() {
            let span = self.b.span(next);
            let record = self.facts.record(self.b.ty(whole));
            pieces
                .stack
                .push(match record.map(|record| record.fields[index as usize]) {
                    Some(field) if pieces.reads_words && field.bits.is_some() => {
                        self.b.part(whole, field.member, span)
                    }
                    _ => self.piece(whole, index, span),
                });
        }
        Some(())
    }

    /// None if the values run out.
    fn assemble(&mut self, ty: TypeId, pieces: &mut Pieces) -> Option<ExprId> {
        pieces.budget = pieces.budget.checked_sub(1)?;
        if let Some(whole) = pieces.stack.pop_if(|next| self.b.ty(*next) == ty) {
            return Some(self.typed(whole));
        }
        match (ty.shape(), self.piece_count(ty)) {
            (Some(Shape::Vector(size)), _) => self.assemble_vector(ty, size, pieces),
            (_, Some(0)) => Some(self.unset(ty, pieces.span)),
            (_, Some(count)) => {
                let parts: Option<SmallVec<[ExprId; 8]>> = (0..count)
                    .map(|index| self.assemble(self.piece_type(ty, index), pieces))
                    .collect();
                Some(self.join(ty, &parts?, pieces.span))
            }
            (_, None) => {
                let takes_whole =
                    |this: &Self, next: ExprId| ty.numeric().is_none() && this.converts(next, ty);
                while !takes_whole(self, *pieces.stack.last()?) && self.split_next(pieces).is_some()
                {
                }
                let leaf = pieces.stack.pop()?;
                Some(self.leaf_as(leaf, ty))
            }
        }
    }

    /// Converts what cannot be taken apart, and so must not be flattened again.
    fn leaf_as(&mut self, leaf: ExprId, ty: TypeId) -> ExprId {
        let from = self.b.ty(leaf);
        if from != ty
            && self.b.unit.types.as_struct(from).is_some()
            && self.facts.object_rank(&self.b.unit, from, ty).is_none()
        {
            return self.report_inconvertible(leaf, ty);
        }
        self.implicit(leaf, ty)
    }

    fn assemble_vector(&mut self, ty: TypeId, size: u8, pieces: &mut Pieces) -> Option<ExprId> {
        let (mut parts, mut missing, scalar) = (SmallVec::<[ExprId; 4]>::new(), size, ty.scalar()?);
        while missing > 0 {
            let next = *pieces.stack.last()?;
            let shape = match self.b.ty(next).shape() {
                Some(shape @ (Shape::Scalar | Shape::Vector(_)))
                    if shape.components() <= missing =>
                {
                    shape
                }
                _ if self.split_next(pieces).is_some() => continue,
                _ => Shape::Scalar,
            };
            pieces.stack.pop();
            parts.push(self.leaf_as(next, TypeId::new(scalar, shape)));
            missing -= shape.components();
        }
        Some(match parts[..] {
            [whole] if self.b.ty(whole) == ty => whole,
            _ => self.b.construct(ty, &parts, pieces.span),
        })
    }

    /// A value of `ty` from exactly the scalars of `values`. An array without a size gets one.
    pub fn build_from(&mut self, mut ty: TypeId, values: &[ExprId], span: Span) -> ExprId {
        if ty == TypeId::ERROR || self.has_error(values) {
            return self.b.poison(span);
        }
        let given = values.iter().fold(0, |sum: u64, &value| {
            sum.saturating_add(self.leaves(self.b.ty(value)))
        });
        if let Some((element, Length::Implicit)) = self.b.unit.types.as_array(ty) {
            let count = given
                .checked_div(self.leaves(element))
                .unwrap_or(values.len() as u64);
            ty = self
                .b
                .unit
                .types
                .array(element, count.clamp(1, u32::MAX.into()) as u32);
        }
        let wanted = self.leaves(ty);
        if wanted > limits::FLATTENED_SCALARS
            || self
                .b
                .unit
                .types
                .part_count(ty)
                .is_some_and(|count| count as usize > limits::LISTED_ELEMENTS)
        {
            return self.report_too_large(ty, span);
        }
        let mut pieces = Pieces::new(values, span);
        if given < wanted && self.conventions.zero_fills_short_lists {
            let zero = self.b.int(0, span);
            pieces
                .stack
                .splice(0..0, std::iter::repeat_n(zero, (wanted - given) as usize));
        } else if given != wanted {
            return self.b.fail(
                span,
                format!(
                    "`{}` takes {wanted} components, and {given} are given",
                    self.b.type_name(ty)
                ),
            );
        }
        let built = self
            .assemble(ty, &mut pieces)
            .unwrap_or_else(|| self.report_too_large(ty, span));
        pieces.steps.then(&mut self.b, built)
    }

    /// `T(…)`
    pub fn constructor(&mut self, ty: TypeId, arguments: &[ExprId], span: Span) -> ExprId {
        match *arguments {
            // The same number of components are taken in order, whatever the two shapes.
            [only]
                if ty.is_matrix()
                    && !self.converts(only, ty)
                    && self.b.ty(only).numeric().is_some() =>
            {
                self.build_from(ty, arguments, span)
            }
            [only]
                if ty.shape().is_some()
                    || self.leaves(ty) != 1
                    || self.piece_count(ty).is_none() =>
            {
                self.restrict(|it| it.constructor(ty, only, span));
                self.cast(only, ty, span)
            }
            [] if ty != TypeId::ERROR && ty != TypeId::VOID => {
                let zero = self.b.int(0, span);
                self.flatten_into(zero, ty, span)
            }
            _ => self.build_from(ty, arguments, span),
        }
    }
}

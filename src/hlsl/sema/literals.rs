//! Numbers. One without a suffix has no type of its own until it meets another.

use super::Sema;
use crate::{
    check::Literal,
    source::{Span, Symbol},
    tree::{BinaryOp, ExprFlags, ExprId, ExprKind, Number, Scalar, TypeId, Unit},
};

pub fn is_literal(unit: &Unit, value: ExprId) -> bool {
    unit[value].flags.contains(ExprFlags::LITERAL)
}

/// The first of some types that holds a value; the last holds all that there are.
fn narrowest(value: i128, choices: &[Scalar]) -> Scalar {
    let holds =
        |scalar: &Scalar| scalar.decode(scalar.encode(Number::Int(value))) == Number::Int(value);
    choices.iter().copied().find(holds).unwrap_or(Scalar::U64)
}

const WIDENING: [Scalar; 4] = [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64];

impl Sema<'_> {
    pub fn number(&mut self, text: Symbol, span: Span) -> ExprId {
        let text = self.b.name(text);
        let literal = match Literal::parse(text) {
            Ok(literal) => literal,
            Err(problem) => return self.b.fail(span, problem),
        };
        let mut suffix = [0; 5];
        suffix
            .iter_mut()
            .zip(literal.suffix.bytes())
            .for_each(|(slot, letter)| *slot = letter.to_ascii_lowercase());
        let whole = literal.value.to_int();
        let is_legacy = self.conventions.has_legacy_suffixes && self.dialect.has_untyped_literals();
        let scalar = match (&suffix[..literal.suffix.len().min(5)], literal.is_float()) {
            (b"", _) if self.dialect.has_untyped_literals() => {
                return self.untyped(literal.value, span);
            }
            (b"#inf", true) => {
                return self
                    .b
                    .scalar(Scalar::F32, Number::Float(f64::INFINITY), span);
            }
            (b"" | b"f" | b"f32", true) => Scalar::F32,
            (b"f", false) if self.conventions.integer_takes_float_suffix => Scalar::F32,
            (b"h", true) if is_legacy && !self.dialect.options.hlsl.native_16bit_types => {
                Scalar::F32
            }
            (b"u" | b"ul" | b"lu", false) if is_legacy => Scalar::U32,
            (b"l", false) if is_legacy => {
                Scalar::integer(32, literal.is_decimal || whole <= i32::MAX.into())
            }
            (b"ll", false) if is_legacy => Scalar::I64,
            (b"h" | b"hf", true) => self
                .dialect
                .scalar(Scalar::Half32)
                .unwrap_or(Scalar::Half32),
            (b"l" | b"lf" | b"f64", true) => Scalar::F64,
            (b"f16", true) => match self.dialect.scalar(Scalar::F16) {
                Some(scalar) => scalar,
                None => {
                    let flag = self.conventions.short_types_flag;
                    return self.b.fail(
                        span,
                        format!("`{text}` needs 16-bit types, and so `{flag}`"),
                    );
                }
            },
            (b"", false) if literal.is_decimal => narrowest(whole, &[Scalar::I32, Scalar::I64]),
            (b"", false) => narrowest(whole, &WIDENING),
            (b"u", false) => narrowest(whole, &[Scalar::U32]),
            (b"l", false) if !self.conventions.has_legacy_suffixes => narrowest(whole, &WIDENING),
            (b"l" | b"ll", false) => narrowest(whole, &[Scalar::I64]),
            (b"ul" | b"lu" | b"ull" | b"llu", false) => Scalar::U64,
            _ => {
                return self.b.fail(
                    span,
                    format!("`{text}` has a suffix that HLSL does not know"),
                );
            }
        };
        let bits = literal.encode(scalar);
        self.b.constant(TypeId::of(scalar), [bits], span)
    }

    pub fn untyped(&mut self, value: Number, span: Span) -> ExprId {
        let scalar = match value {
            Number::Int(value) => narrowest(value, &WIDENING),
            Number::Float(_) => Scalar::F32,
        };
        let literal = self.b.scalar(scalar, value, span);
        self.b.unit[literal].flags |= ExprFlags::LITERAL;
        if let Number::Float(exact) = value
            && f64::from(exact as f32) != exact
        {
            self.facts.long_literals.push((literal, exact));
        }
        literal
    }

    /// The type that a template deduces from an argument. An untyped integer of any size is an `int`.
    pub fn deduced_type(&self, argument: ExprId) -> TypeId {
        match self.literal_value(argument) {
            Some(Number::Int(_)) if self.dialect.has_untyped_literals() => TypeId::INT,
            _ => self.b.ty(argument),
        }
    }

    /// The value of a literal, in all the precision that it was written with.
    pub fn literal_value(&self, value: ExprId) -> Option<Number> {
        if !is_literal(&self.b.unit, value) {
            return None;
        }
        let long = &self.facts.long_literals;
        match long.binary_search_by_key(&value, |entry| entry.0) {
            Ok(at) => Some(Number::Float(long[at].1)),
            Err(_) => self.b.unit.number(value),
        }
    }

    /// Arithmetic on two literals, which is done in 64 bits and gives a literal, or a `bool`.
    pub(super) fn literal_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let values = [self.literal_value(left)?, self.literal_value(right)?];
        let scalar = match values {
            [Number::Int(a), Number::Int(b)] => narrowest(a.max(b), &[Scalar::I64]),
            _ => Scalar::F64,
        };
        let [left, right] = values.map(|value| self.b.scalar(scalar, value, span));
        let result = self.b.binary(op, left, right, span);
        let value = self.b.unit.number(result)?;
        Some(match op.is_comparison() {
            true => result,
            false => self.untyped(value, span),
        })
    }

    /// A choice between literals, made in `scalar` so that they lose nothing on the way. Any other
    /// value as it is.
    pub(super) fn with_arms_in(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        let node = self.b.unit[value];
        match node.kind {
            ExprKind::Select {
                condition,
                then,
                otherwise,
                eager,
            } if is_literal(&self.b.unit, value)
                && let Some(arms) = self.facts.literal_arms.get(&(then, otherwise)).copied() =>
            {
                let [then, otherwise] = arms.map(|arm| self.convert(arm, TypeId::of(scalar)));
                self.b.select(condition, then, otherwise, eager, node.span)
            }
            _ => value,
        }
    }

    /// The value with the type that it has now for its own.
    pub fn typed(&mut self, value: ExprId) -> ExprId {
        if !is_literal(&self.b.unit, value) {
            return value;
        }
        let copy = self.b.copy(value);
        self.b.unit[copy].flags -= ExprFlags::LITERAL;
        copy
    }
}

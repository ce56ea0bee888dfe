//! GLSL's implicit conversions (4.60, 4.1.10, and GL_EXT_shader_explicit_arithmetic_types).

use crate::{
    check::{Builder, Conversions, Rank},
    codes::Op,
    glsl::{Feature, Features, Sema, precision::has_precision},
    source::Span,
    tree::{Class, ExprId, Image, Scalar, Type, TypeId, Unit},
};

/// The conversions that a dialect has.
#[derive(Clone, Copy, Default)]
pub struct Implicit {
    any: bool,
    to_unsigned: bool,
    /// Those of GL_EXT_shader_explicit_arithmetic_types, which ranks them in its own way.
    of_explicit_types: bool,
    of_bytes: bool,
    of_shorts: bool,
    of_halves: bool,
    of_longs: bool,
}

impl Implicit {
    pub fn of(features: &Features) -> Self {
        Self {
            any: features.has(Feature::ImplicitConversions),
            to_unsigned: features.has(Feature::ImplicitUnsigned),
            of_explicit_types: features.has(Feature::ImplicitNarrow),
            of_bytes: features.has(Feature::Int8Arithmetic),
            of_shorts: features.has(Feature::Int16Arithmetic),
            of_halves: features.has(Feature::Float16Arithmetic),
            of_longs: features.has(Feature::Int64),
        }
    }

    /// Whether more can be done with a scalar than to store it and to convert it explicitly.
    pub fn computes(self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::I8 | Scalar::U8 => self.of_bytes,
            Scalar::I16 | Scalar::U16 => self.of_shorts,
            Scalar::F16 => self.of_halves,
            _ => true,
        }
    }

    fn converts(self, from: Scalar, to: Scalar) -> bool {
        let widens = to.bits() > from.bits();
        let is_listed = match (from.class(), to.class()) {
            (Class::Float, Class::Float) => widens && to.bits() >= 16,
            (Class::Signed | Class::Unsigned, Class::Float) => {
                to.bits() >= from.bits() && matches!(to, Scalar::F16 | Scalar::F32 | Scalar::F64)
            }
            (Class::Signed, Class::Unsigned) if to.bits() == from.bits() => {
                self.to_unsigned || to != Scalar::U32
            }
            (Class::Signed | Class::Unsigned, Class::Signed | Class::Unsigned) => widens,
            _ => false,
        };
        is_listed
            && (self.of_explicit_types || self.computes(from) && self.computes(to))
            && !matches!(from, Scalar::UE8M0 | Scalar::MxInt8)
            && (self.any || from.bits() != 32)
    }

    /// GLSL 4.60, 6.1. A promotion is the best conversion, and the extension has no other order.
    fn scalar_rank(self, from: Scalar, to: Scalar) -> Option<Rank> {
        Some(match (from.class(), to, self.of_explicit_types) {
            _ if from == to => 0,
            _ if !self.converts(from, to) => return None,
            (Class::Float, Scalar::F64, _) if from == Scalar::F32 => 1,
            (Class::Float, Scalar::F64, true) | (_, Scalar::I32, true) => 1,
            (_, Scalar::F64, false) => 3,
            // Only the extension lists these, so any other overload comes first.
            (Class::Unsigned, _, false) if to.class() == Class::Signed => 4,
            _ => 2,
        })
    }

    /// The scalar that both sides of an operator are converted to.
    pub fn common(self, left: Scalar, right: Scalar) -> Option<Scalar> {
        [(left, right), (right, left)]
            .into_iter()
            .find(|&(from, to)| from == to || self.converts(from, to))
            .map(|(_, to)| to)
    }
}

impl Conversions for Implicit {
    fn has_scalar(&self, scalar: Scalar) -> bool {
        self.of_longs || !matches!(scalar, Scalar::I64 | Scalar::U64)
    }

    fn rank(&self, unit: &Unit, _: Option<ExprId>, from: TypeId, to: TypeId) -> Option<Rank> {
        let types = &unit.types;
        match (types.get(from), types.get(to)) {
            (Type::Numeric(from, shape), Type::Numeric(to, other)) => {
                self.scalar_rank(from, to).filter(|_| shape == other)
            }
            (Type::Error, _) | (_, Type::Error) => Some(0),
            // A format is a qualifier to GLSL, and part of the type to us.
            (Type::Image(from), Type::Image(to)) => (Image {
                format: to.format,
                ..from
            } == to)
                .then_some(0),
            (Type::Array(from, length), Type::Array(to, other))
                if length == other && types.contains_resource(from) =>
            {
                self.rank(unit, None, from, to)
            }
            _ if from == to => Some(0),
            _ => {
                // A long vector converts as a vector does, and is one if it is short enough.
                let is_vector = |ty: TypeId| {
                    ty.shape().map_or(
                        types.parametric(ty).is_some_and(|it| {
                            it.op == Op::TypeVectorIdEXT && unit.has_long_vectors()
                        }),
                        |shape| !shape.is_matrix(),
                    )
                };
                let length = |ty: TypeId| {
                    types
                        .parametric(ty)
                        .map_or(types.part_count(ty).map(Into::into), |it| {
                            it.vector_length()
                        })
                };
                let rank = self.scalar_rank(types.component(from)?, types.component(to)?)?;
                (is_vector(from) && is_vector(to) && length(from) == length(to))
                    .then_some(rank.max(1))
            }
        }
    }
}

/// A conversion that is known to be allowed.
pub fn convert(b: &mut Builder, value: ExprId, ty: TypeId) -> ExprId {
    let converted = b.convert(value, ty);
    // A number's precision is settled where it is used, unless folding has dropped what would
    // decide it.
    if ty.scalar().is_none()
        || b.unit.constant(converted).is_some() && has_precision(&b.unit.types, ty)
    {
        b.unit[converted].precision = b.unit[value].precision;
    }
    converted
}

/// Converts a value that is to `verb` something of type `ty`.
pub fn implicit(sema: &mut Sema, value: ExprId, ty: TypeId, verb: &str) -> ExprId {
    let from = sema.b.ty(value);
    if from == ty
        || sema
            .features
            .conversions
            .rank(&sema.b.unit, None, from, ty)
            .is_some()
    {
        return convert(&mut sema.b, value, ty);
    }
    let (span, [from_name, name]) = (
        sema.b.span(value),
        [from, ty].map(|ty| sema.b.type_name(ty)),
    );
    let error = sema
        .b
        .error(span, format!("cannot {verb} `{name}` with `{from_name}`"));
    match from.shape().zip(ty.shape()) {
        Some((given, due)) if given == due || given.components() == 1 => {
            _ = error.help(format!("convert it explicitly: `{name}(…)`"))
        }
        Some((given, due)) if given.components() > due.components() && !given.is_matrix() => {
            _ = error.help(format!(
                "take the components that you want: `.{}`",
                &"xyzw"[..due.components().into()]
            ))
        }
        _ => {}
    }
    sema.b.poison(span)
}

/// Reports a type of 8 or 16 bits that only a storage extension has brought in.
#[inline]
pub fn require_arithmetic(sema: &mut Sema, ty: TypeId, span: Span) -> bool {
    ty.scalar()
        .is_some_and(|scalar| sema.features.conversions.computes(scalar))
        || require_narrow_arithmetic(sema, ty, span)
}

fn require_narrow_arithmetic(sema: &mut Sema, ty: TypeId, span: Span) -> bool {
    let needs = [
        (Feature::Int8Arithmetic, [Scalar::I8, Scalar::U8]),
        (Feature::Int16Arithmetic, [Scalar::I16, Scalar::U16]),
        (Feature::Float16Arithmetic, [Scalar::F16; 2]),
    ];
    needs.into_iter().all(|(feature, scalars)| {
        sema.features.has(feature)
            || !sema.holds_scalar(ty, |scalar| scalars.contains(&scalar))
            || sema.require(feature, span)
    })
}

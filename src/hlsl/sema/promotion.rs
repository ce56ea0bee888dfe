//! The usual arithmetic conversions: the scalar and the shape that two operands meet in.

use super::{Sema, literals::is_literal};
use crate::tree::{BinaryOp, Class, ExprId, Scalar, Shape};

/// The bits that the language promises, which may be fewer than a module has.
pub fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::Half32 | Scalar::Min16Float | Scalar::Min16Int | Scalar::Min16Uint => 16,
        _ => scalar.bits(),
    }
}

/// What DXC makes of two typed operands. An integer is unsigned if either is.
pub fn join(left: Scalar, right: Scalar) -> Scalar {
    use Scalar::*;
    let wider = std::cmp::max_by_key(left, right, |&it| (it.is_float(), precision(it)));
    match (left, right) {
        (Bool, other) | (other, Bool) => other,
        _ if left == right => left,
        (Half32, other) | (other, Half32) if other != F64 => F32,
        _ if wider.is_float() || left.class() == right.class() => wider,
        _ if wider.is_relaxed() => Min16Uint,
        _ => Scalar::integer(wider.bits(), false),
    }
}

/// A scalar is widened, and the larger of two others is cut.
pub fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    Some(match (left, right) {
        _ if right.components() == 1 => left,
        _ if left.components() == 1 => right,
        (Shape::Vector(a), Shape::Vector(b)) => Shape::Vector(a.min(b)),
        (
            Shape::Matrix { columns, rows },
            Shape::Matrix {
                columns: other_columns,
                rows: other_rows,
            },
        ) => Shape::Matrix {
            columns: columns.min(other_columns),
            rows: rows.min(other_rows),
        },
        _ if left.components() == right.components() => left,
        _ if left.machine().is_matrix() || right.machine().is_matrix() => return None,
        _ => std::cmp::min_by_key(left, right, |shape| shape.components()),
    })
}

/// An operand as promotion sees it.
#[derive(Clone, Copy)]
struct Promoted {
    scalar: Scalar,
    is_literal: bool,
}

impl Sema<'_> {
    /// The scalar that operands meet in. None if one is no number, or there are none.
    pub fn common_scalar(&self, operands: impl IntoIterator<Item = ExprId>) -> Option<Scalar> {
        let mut common = None;
        for operand in operands {
            let next = Promoted {
                scalar: self.b.ty(operand).scalar()?,
                is_literal: is_literal(&self.b.unit, operand),
            };
            common = Some(common.map_or(next, |so_far| self.promote(so_far, next)));
        }
        Some(common?.scalar)
    }

    fn promote(&self, left: Promoted, right: Promoted) -> Promoted {
        let conventions = self.conventions;
        let yields = |literal: Scalar, to: Scalar| match to.class() {
            Class::Bool => false,
            Class::Float => true,
            _ if literal.is_float() => false,
            _ => conventions.literal_never_widens || literal.bits() <= to.bits().max(32),
        };
        let wider = std::cmp::max_by_key(left.scalar, right.scalar, |&it| precision(it));
        let keeps_sign = left.scalar.is_integer()
            && right.scalar.is_integer()
            && precision(left.scalar) != precision(right.scalar)
            && (!conventions.unsigned_is_contagious || left.is_literal && right.is_literal);
        Promoted {
            scalar: match (left.is_literal, right.is_literal) {
                (true, false) if yields(left.scalar, right.scalar) => right.scalar,
                (false, true) if yields(right.scalar, left.scalar) => left.scalar,
                _ if keeps_sign => wider,
                _ => join(left.scalar, right.scalar),
            },
            is_literal: left.is_literal && right.is_literal,
        }
    }

    /// The scalar that an operator works in. None if it cannot take the operands.
    pub fn operation_scalar(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Scalar> {
        use BinaryOp::*;
        let common = self.common_scalar([left, right])?;
        let scalar = match op {
            ShiftLeft | ShiftRight | And | Or | Xor if common.is_float() => return None,
            ShiftLeft | ShiftRight => self.shifted_scalar(left, right)?,
            // Logical instructions give the same for 0 and 1.
            Equal | NotEqual | And | Or | Xor => return Some(common),
            _ => common,
        };
        Some(if scalar == Scalar::Bool {
            Scalar::I32
        } else {
            scalar
        })
    }

    fn shifted_scalar(&self, value: ExprId, count: ExprId) -> Option<Scalar> {
        let unit = &self.b.unit;
        let follows_count = self.conventions.shifted_literal_follows_count
            && is_literal(unit, value)
            && !is_literal(unit, count);
        match unit[count].ty.scalar()? {
            Scalar::U32 if follows_count => Some(Scalar::U32),
            _ if follows_count => Some(Scalar::I32),
            _ => unit[value].ty.scalar(),
        }
    }
}

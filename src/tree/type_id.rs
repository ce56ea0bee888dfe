//! The number that stands for a type.

use super::{Scalar, Shape};

/// A numeric type's id is computed from its scalar and shape, so it needs no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);

const SHAPE_BITS: u32 = 5;
const SCALAR_BITS: u32 = 5;
const TAG_SHIFT: u32 = SHAPE_BITS + SCALAR_BITS;
/// The bit of the types that are not numeric. Their other bits count on from the numeric ones.
const OTHER: u32 = 1 << 31;
const OTHER_START: u32 = OTHER | (Scalar::ALL.len() as u32) << SHAPE_BITS;
const INTERNED_START: u32 = OTHER_START + 3;

/// The scalars, filled up so that any bits are an index.
const SCALARS: [Scalar; 1 << SCALAR_BITS] = {
    let mut scalars = [Scalar::Bool; _];
    scalars
        .split_at_mut(Scalar::ALL.len())
        .0
        .copy_from_slice(Scalar::ALL);
    scalars
};

/// The shape that the low bits of a numeric type stand for.
const SHAPES: [Shape; 1 << SHAPE_BITS] = {
    let (mut shapes, mut code) = ([Shape::Scalar; _], 1);
    while code < 1 << SHAPE_BITS {
        shapes[code as usize] = match code {
            ..=4 => Shape::Vector(code),
            _ => Shape::Matrix {
                columns: (code - 1) / 4,
                rows: (code - 1) % 4 + 1,
            },
        };
        code += 1;
    }
    shapes
};

impl TypeId {
    /// The type of an expression that has been reported. It converts to anything in silence.
    pub const ERROR: Self = Self(OTHER_START);
    pub const VOID: Self = Self(OTHER_START + 1);
    pub const STRING: Self = Self(OTHER_START + 2);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const INT: Self = Self::of(Scalar::I32);
    pub const UINT: Self = Self::of(Scalar::U32);
    pub const FLOAT: Self = Self::of(Scalar::F32);

    pub const fn new(scalar: Scalar, shape: Shape) -> Self {
        let shape = match shape {
            Shape::Scalar => 0,
            Shape::Vector(size) => size,
            Shape::Matrix { columns, rows } => columns * 4 + rows,
        };
        Self((scalar as u32) << SHAPE_BITS | shape as u32)
    }

    pub const fn of(scalar: Scalar) -> Self {
        Self::new(scalar, Shape::Scalar)
    }

    /// A vector, or a scalar if `size` is 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::new(scalar, Shape::of(size))
    }

    /// A numeric type that is like this one but for being unequal to it: an enum of HLSL's.
    pub fn tagged(self, tag: usize) -> Self {
        Self((tag as u32 + 1) << TAG_SHIFT | self.index() as u32)
    }

    pub fn tag(self) -> Option<usize> {
        self.numeric()?;
        (self.0 as usize >> TAG_SHIFT).checked_sub(1)
    }

    #[inline]
    pub fn numeric(self) -> Option<(Scalar, Shape)> {
        let bits = self.0 as usize;
        (self.0 < OTHER).then(|| {
            (
                SCALARS[(bits >> SHAPE_BITS) % SCALARS.len()],
                SHAPES[bits % SHAPES.len()],
            )
        })
    }

    /// The scalar of a scalar, vector or matrix.
    pub fn scalar(self) -> Option<Scalar> {
        self.numeric().map(|(scalar, _)| scalar)
    }

    pub fn shape(self) -> Option<Shape> {
        self.numeric().map(|(_, shape)| shape)
    }

    pub fn is_scalar(self) -> bool {
        self.shape() == Some(Shape::Scalar)
    }

    pub fn is_matrix(self) -> bool {
        self.shape().is_some_and(Shape::is_matrix)
    }

    /// The type in that row of [`Types`](super::Types).
    pub(super) fn in_row(row: usize) -> Self {
        Self(INTERNED_START + row as u32)
    }

    pub(super) fn row(self) -> Option<usize> {
        Some(self.0.checked_sub(INTERNED_START)? as usize)
    }

    /// A number that is small, and distinct for each type but for its tag.
    pub fn index(self) -> usize {
        self.0
            .checked_sub(OTHER)
            .unwrap_or(self.0 % (1 << TAG_SHIFT)) as usize
    }
}

//! Which implicit conversions there are, and what each costs an overload.
//!
//! The candidate whose arguments cost least in all is called. The order of the costs is that of
//! the language specification's [Overload.ICS], refined as DXC refines it.

use super::{
    literals::is_literal,
    promotion::{join, precision},
};
use crate::{
    check::{Conversions, Rank},
    hlsl::types::{Facts, Object},
    source::limits,
    tree::{ExprId, Image, ImageUse, Length, Scalar, Shape, Type, TypeId, Unit},
};

/// The steps that a conversion is made of, cheapest first. Each has a byte of a [`Rank`], so that
/// one of a kind outweighs any number of those above it.
#[derive(Clone, Copy)]
pub enum Step {
    /// A scalar to a vector or a matrix; a struct to its base; a resource to one like it.
    Extension,
    /// To more bits of the same kind of number.
    Promotion,
    /// `uint` to `int`
    ToSigned,
    /// `int` to `uint`
    ToUnsigned,
    /// To fewer bits, from a float to an integer, or to `bool`.
    Narrowing,
    /// From an integer to a float, or from `bool` or an enum to a number.
    Widening,
    /// To fewer components.
    Truncation,
    /// Between aggregates, a scalar at a time; into an enum.
    Reinterpretation,
}

impl Step {
    pub const fn cost(self) -> Rank {
        1 << (8 * self as u32)
    }
}

/// Where costs leave a choice, the earlier of these is the more usual.
const USUAL_SCALARS: [Scalar; 14] = {
    use Scalar::*;
    [
        F32, I32, U32, F64, I64, U64, Half32, F16, I16, U16, Min16Float, Min16Int, Min16Uint, Bool,
    ]
};

/// What breaks a tie between two targets: glslang takes the nearer on a line of the common types.
pub fn distance(from: Scalar, to: Scalar) -> usize {
    use Scalar::*;
    const LINE: [Scalar; 5] = [Bool, I32, U32, F32, F64];
    let place = |order: &[Scalar], scalar| order.iter().position(|&it| it == scalar);
    match (place(&LINE, from.machine()), place(&LINE, to)) {
        (Some(from), Some(to)) => from.abs_diff(to),
        _ => LINE.len() + place(&USUAL_SCALARS, to).unwrap_or(0),
    }
}

/// The cheapest of the scalars that `admits` allows to convert `from` to.
pub fn nearest_scalar(from: Scalar, admits: impl Fn(Scalar) -> bool) -> Option<Scalar> {
    let admitted = USUAL_SCALARS.into_iter().filter(|&scalar| admits(scalar));
    admitted.min_by_key(|&to| scalar_cost(from, to))
}

/// A conversion goes up to the type that the two would meet in, and from there down.
pub fn scalar_cost(from: Scalar, to: Scalar) -> Rank {
    let common = join(from, to);
    let up = match from {
        _ if from == common => None,
        Scalar::Bool => Some(Step::Widening),
        Scalar::Min16Int if !common.is_signed() => Some(Step::Widening),
        _ if from.is_float() != common.is_float() => Some(Step::Widening),
        _ if precision(from) < precision(common) => Some(Step::Promotion),
        _ => Some(Step::ToUnsigned),
    };
    let changes_sign_only = common.is_integer() && precision(common) == precision(to);
    let down = match to {
        _ if to == common => None,
        _ if changes_sign_only && !to.is_relaxed() => Some(Step::ToSigned),
        _ => Some(Step::Narrowing),
    };
    up.map_or(0, Step::cost) + down.map_or(0, Step::cost)
}

/// A literal without a suffix is as much of one integer or float type as of another.
fn literal_cost(from: Scalar, to: Scalar) -> Rank {
    match (from.is_float(), to.is_float()) {
        _ if to == Scalar::Bool => Step::Narrowing.cost(),
        (true, false) => Step::Narrowing.cost(),
        (false, true) => Step::Widening.cost(),
        _ if to.is_relaxed() => Step::Widening.cost(),
        _ => 0,
    }
}

fn shape_cost(from: Shape, to: Shape) -> Option<Rank> {
    let is_line = |shape: Shape| !shape.machine().is_matrix();
    let (given, wanted) = (from.components(), to.components());
    let is_cut = match (from, to) {
        _ if from == to || given == 1 && wanted == 1 => return Some(0),
        _ if given == 1 => return Some(Step::Extension.cost()),
        (
            Shape::Matrix { columns, rows },
            Shape::Matrix {
                columns: kept_columns,
                rows: kept_rows,
            },
        ) => kept_columns <= columns && kept_rows <= rows,
        _ if given == wanted => return Some(0),
        _ => wanted == 1 || given > wanted && is_line(from) && is_line(to),
    };
    is_cut.then_some(Step::Truncation.cost())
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
        let (types, alike) = (&unit.types, Step::Extension.cost());
        match (self.object(from), types.get(from), types.get(to)) {
            (Some(Object::HeapEntry { .. }), _, to) => types.is_resource(to).then_some(alike),
            (Some(Object::Pointer { .. }), ..) if to == TypeId::BOOL => {
                Some(Step::Reinterpretation.cost())
            }
            (Some(Object::Pointer { pointee, .. }), ..) => match self.object(to)? {
                Object::Pointer { pointee: other, .. } if other == pointee => Some(alike),
                _ => None,
            },
            (_, Type::Image(from), Type::Image(to)) => is_same_image(from, to).then_some(alike),
            (_, Type::Array(from, length), Type::Array(to, wanted))
                if wanted == length || !matches!(wanted, Length::Known(_)) =>
            {
                match (from.numeric(), to.numeric()) {
                    _ if from == to => Some(alike),
                    (Some((from, shape)), Some((to, wanted))) if shape == wanted => {
                        Some(scalar_cost(from, to))
                    }
                    (None, None) => self.object_rank(unit, from, to),
                    _ => None,
                }
            }
            _ => self
                .path_to_base(unit, from, to)
                .map(|path| alike * path.len() as Rank),
        }
    }
}

impl Conversions for Facts {
    fn rank(&self, unit: &Unit, value: Option<ExprId>, from: TypeId, to: TypeId) -> Option<Rank> {
        if let (Some((scalar, shape)), Some((target, wanted))) = (from.numeric(), to.numeric()) {
            let of_scalars = match (from.tag(), to.tag()) {
                (_, Some(_)) => Step::Reinterpretation.cost(),
                (Some(_), _) if target == Scalar::Bool => {
                    Step::Widening.cost() + Step::Narrowing.cost()
                }
                (Some(_), _) => Step::Widening.cost(),
                _ if value.is_some_and(|value| is_literal(unit, value)) => {
                    literal_cost(scalar, target)
                }
                _ => scalar_cost(scalar, target),
            };
            return Some(shape_cost(shape, wanted)? + of_scalars);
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
            fits.then_some(Step::Reinterpretation.cost())
        };
        self.object_rank(unit, from, to).or_else(flattened)
    }
}

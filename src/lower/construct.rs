//! Constructors.

use smallvec::SmallVec;

use super::{Ids, Lowering, expr::Typed};
use crate::{
    codes::Op,
    ir::{Flags, Id},
    tree::{ExprId, Number, Scalar, Shape, Type, TypeId},
};

type Components = SmallVec<[Id; 16]>;

impl Lowering<'_> {
    pub(super) fn construct(&mut self, expr: ExprId, arguments: &[ExprId]) -> Id {
        let given: SmallVec<[Typed; 4]> = arguments
            .iter()
            .map(|&argument| self.typed(argument))
            .collect();
        let ids: Ids = given.iter().map(|argument| argument.0).collect();
        let (ty, types) = (self.unit[expr].ty, &self.unit.types);
        let result = self.ty(ty);
        self.at(expr);
        match (types.get(ty), &given[..]) {
            (Type::Image(image), _) if self.is_combined(image) => {
                self.combine(ids[0], ids[1], result)
            }
            (Type::Image(_), _) => ids[0],

            // A copy is a new value, which can have decorations of its own.
            (_, &[only]) if only.1 == ty && self.body.flags.contains(Flags::NON_UNIFORM) => {
                self.op(Op::CopyObject, result, &ids)
            }
            (_, &[only]) if self.module[only.0].ty == Some(result) => only.0,
            (Type::Array(..) | Type::Struct(_), _) => self.compose(result, &ids),
            (Type::Numeric(scalar, Shape::Matrix { columns, rows }), &[only])
                if only.1.is_scalar() || only.1.is_matrix() =>
            {
                self.resize_matrix(only, scalar, columns, rows)
            }
            (_, &[only]) if only.1.shape().is_some_and(|shape| shape.components() == 1) => {
                self.splat(only.0, result)
            }
            (Type::Parametric(_), &[only]) if types.part_count(ty).is_none() => {
                self.convert(only, ty)
            }
            _ => self.gather(ty, &given),
        }
    }

    pub(super) fn combine(&mut self, image: Id, sampler: Id, ty: Id) -> Id {
        let combined = self.plain(Op::SampledImage, Some(ty), &[image.into(), sampler.into()]);
        self.module[combined].flags =
            (self.module[image].flags | self.module[sampler].flags | self.body.flags)
                & Flags::NON_UNIFORM;
        combined
    }

    /// A vector or a matrix from the leading components of the arguments.
    fn gather(&mut self, ty: TypeId, given: &[Typed]) -> Id {
        let types = &self.unit.types;
        let size = |ty: TypeId| {
            ty.shape().map_or_else(
                || types.part_count(ty).unwrap_or(1),
                |shape| shape.components().into(),
            )
        };
        let result = self.ty(ty);
        let is_exact = given.iter().map(|argument| size(argument.1)).sum::<u32>() == size(ty);
        let fits_whole = |argument: &Typed| match self.module[result].op {
            Op::TypeVector => {
                !self.body.specialising
                    && argument.1.shape().is_some_and(|shape| !shape.is_matrix())
            }
            _ => self.module[argument.0].ty == self.module.part_type(result, 0),
        };
        match given {
            [_, _, ..] if is_exact && given.iter().all(fits_whole) => self.compose(
                result,
                &given.iter().map(|argument| argument.0).collect::<Ids>(),
            ),
            &[only]
                if size(ty) <= 4
                    && size(ty) <= size(only.1)
                    && !ty.is_matrix()
                    && ty.numeric().is_some() =>
            {
                self.swizzle(only.0, only.1, (0..size(ty) as u8).collect())
            }
            _ => {
                let all = given.iter().flat_map(|&argument| {
                    (0..size(argument.1)).map(move |index| (argument, index))
                });
                let components: Components = all
                    .take(size(ty) as usize)
                    .map(|(argument, index)| self.component(argument, index))
                    .collect();
                self.assemble(ty, &components)
            }
        }
    }

    /// A value from all its components, column by column.
    pub(super) fn assemble(&mut self, ty: TypeId, components: &[Id]) -> Id {
        let parts: Components = match ty.shape().map(Shape::machine) {
            Some(Shape::Scalar) => return components[0],
            Some(Shape::Matrix { rows, .. }) => components
                .chunks(rows.into())
                .map(|column| self.assemble(self.unit.types.part(ty, 0), column))
                .collect(),
            _ => components.into(),
        };
        let ty = self.ty(ty);
        self.compose(ty, &parts)
    }

    /// A scalar on the diagonal, or a matrix cut to size or padded with the identity.
    fn resize_matrix(&mut self, given: Typed, scalar: Scalar, columns: u8, rows: u8) -> Id {
        let ty = TypeId::new(scalar, Shape::Matrix { columns, rows });
        let (held_columns, held_rows) =
            if let Some(Shape::Matrix { columns, rows }) = given.1.shape() {
                (columns, rows)
            } else {
                (0, 0)
            };
        if columns <= held_columns && rows <= held_rows && columns > 1 {
            let parts: Ids = (0..columns)
                .map(|index| {
                    let column = self.part(given, index.into());
                    self.swizzle(column.0, column.1, (0..rows).collect())
                })
                .collect();
            let ty = self.ty(ty);
            return self.compose(ty, &parts);
        }
        let places = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let components: Components = places
            .map(|(column, row)| match column == row {
                _ if column < held_columns && row < held_rows => {
                    self.component(given, (column * held_rows + row).into())
                }
                true if given.1.is_scalar() => given.0,
                on_diagonal => self.number(scalar, Number::from(on_diagonal)),
            })
            .collect();
        self.assemble(ty, &components)
    }
}

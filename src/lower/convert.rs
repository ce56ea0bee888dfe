//! Conversions between types, and between the layouts of one type.

use super::{Ids, Lowering, expr::Typed};
use crate::{
    codes::{Capability, Op},
    ir::Id,
    source::limits,
    tree::{BinaryOp, Class, Length, Scalar, Shape, Type, TypeId, layout::Layout, matrix_argument},
};

impl Lowering<'_> {
    pub(super) fn convert(&mut self, value: Typed, to: TypeId) -> Id {
        let types = &self.unit.types;
        if value.1 == to {
            return value.0;
        }
        if let Some((from, scalar)) = types.component(value.1).zip(types.component(to)) {
            let usage = |ty| {
                types
                    .parametric(ty)
                    .and_then(|it| it.extent(matrix_argument::USE))
            };
            if usage(value.1) != usage(to) {
                self.module
                    .capabilities
                    .push(Capability::CooperativeMatrixConversionsNV);
                if from == scalar {
                    let ty = self.ty(to);
                    return self.op(Op::CooperativeMatrixConvertNV, ty, &[value.0]);
                }
            }
            if let Some(resized) = self.with_length_of(value, from, to) {
                return self.convert_scalars(resized, from, scalar, to);
            }
            return self.by_column(to, &[value], |this, to, operands| {
                this.convert_scalars(operands[0].0, from, scalar, to)
            });
        }
        let ty = self.ty(to);
        let op = match (types.get(value.1), types.get(to)) {
            _ if self.module[value.0].ty == Some(ty) => return value.0,
            (Type::Reference(_), _) if to.is_scalar() => Op::ConvertPtrToU,
            (_, Type::Reference(_)) if value.1.is_scalar() => Op::ConvertUToPtr,
            (Type::Reference(_), _) | (_, Type::Reference(_)) => Op::Bitcast,
            (Type::Image(from), Type::Image(to)) if from.usage != to.usage => {
                return self.bare_image(value.0, from);
            }
            (Type::Numeric(..), Type::Opaque(_)) => Op::ConvertUToAccelerationStructureKHR,
            (_, Type::Array(..) | Type::Struct(_)) => {
                let parts: Ids = (0..self.listed_count(to))
                    .map(|index| {
                        let part = self.part(value, index);
                        self.convert(part, types.part(to, index))
                    })
                    .collect();
                return self.compose(ty, &parts);
            }
            // No instruction converts a resource: legalisation carries its own type to its uses.
            _ => Op::CopyObject,
        };
        self.op(op, ty, &[value.0])
    }

    /// No instruction converts between a vector of a known length and one of a specialised length,
    /// which is taken to be the same. So the value is first rebuilt with the length of `shape`.
    fn with_length_of(&mut self, value: Typed, scalar: Scalar, shape: TypeId) -> Option<Id> {
        let is_specialised = |ty| {
            let length = self.unit.types.parametric(ty)?.vector_length()?;
            Some(length.specialised.is_some())
        };
        let known = match (is_specialised(value.1)?, is_specialised(shape)?) {
            (false, true) => value.1,
            (true, false) => shape,
            _ => return None,
        };
        let parts: Ids = (0..self.listed_count(known))
            .map(|index| self.extract(value.0, index))
            .collect();
        let ty = self.shaped_type(shape, scalar);
        Some(self.compose(ty, &parts))
    }

    /// Converts each component of a value that is not a matrix, and has the shape of `shape`.
    pub(super) fn convert_scalars(
        &mut self,
        value: Id,
        from: Scalar,
        to: Scalar,
        shape: TypeId,
    ) -> Id {
        let (from, to) = (from.machine(), to.machine());
        let ty = self.shaped_type(shape, to);
        let op = match (from.class(), to.class()) {
            _ if self.module[value].ty == Some(ty) => return value,
            (Class::Bool, _) => {
                let [one, zero] = [1.0, 0.0].map(|number| self.uniform_constant(to, number, ty));
                return self.op(Op::Select, ty, &[value, one, zero]);
            }
            // The sizes are different specialisation constants.
            _ if from == to => Op::Bitcast,
            (_, Class::Bool) => {
                let zero = self.uniform_constant(from, 0.0, self.module.type_of(value));
                return self.op(BinaryOp::NotEqual.opcode(from), ty, &[value, zero]);
            }
            (Class::Float, _) => {
                to.choose([Op::FConvert, Op::ConvertFToS, Op::ConvertFToU, Op::Nop])
            }
            (Class::Signed, Class::Float) => Op::ConvertSToF,
            (Class::Unsigned, Class::Float) => Op::ConvertUToF,
            _ => return self.convert_integers(value, from, to, shape),
        };
        self.op(op, ty, &[value])
    }

    fn convert_integers(&mut self, value: Id, from: Scalar, to: Scalar, shape: TypeId) -> Id {
        let ty = self.shaped_type(shape, to);
        // A specialisation constant can have no `OpBitcast`, nor `OpUConvert` before SPIR-V 1.4.
        let specialising = self.body.specialising;
        if from.bits() == to.bits() {
            let zero = specialising.then(|| self.uniform_constant(to, 0.0, ty));
            return match zero {
                Some(zero) => self.op(Op::IAdd, ty, &[value, zero]),
                None => self.op(Op::Bitcast, ty, &[value]),
            };
        }
        if from.is_signed()
            || from.bits() > to.bits()
            || specialising && !self.module.target.has_spirv(4)
        {
            let extended = self.op(Op::SConvert, ty, &[value]);
            if from.is_signed() || from.bits() > to.bits() {
                return extended;
            }
            let mask = self.uniform_constant(to, ((1_u64 << from.bits()) - 1) as f64, ty);
            return self.op(Op::BitwiseAnd, ty, &[extended, mask]);
        }
        let unsigned = Scalar::integer(to.bits(), false);
        let unsigned_type = self.shaped_type(shape, unsigned);
        let resized = self.op(Op::UConvert, unsigned_type, &[value]);
        self.convert_scalars(resized, unsigned, to, shape)
    }

    /// How many parts a value has that is taken apart, or 0 after an error if that cannot be done.
    pub(super) fn listed_count(&mut self, ty: TypeId) -> u32 {
        let count = self.unit.types.part_count(ty).unwrap_or(0);
        match self.unit.types.as_array(ty) {
            Some((_, Length::Runtime)) => {
                self.refuse("an array without a size cannot be used as a whole")
            }
            Some((_, Length::Known(extent))) if extent.specialised.is_some() => self.refuse(
                "an array that a specialisation constant sizes cannot be used as a whole here",
            ),
            _ if count as usize > limits::LISTED_ELEMENTS
                || self.module.bound() > limits::INSTRUCTIONS =>
            {
                self.refuse("this value is too large to handle part by part")
            }
            _ => {}
        }
        if self.session.diagnostics.has_errors() {
            0
        } else {
            count
        }
    }

    pub(super) fn change_layout(
        &mut self,
        value: Id,
        ty: TypeId,
        from: Option<Layout>,
        to: Option<Layout>,
    ) -> Id {
        if from == to {
            return value;
        }
        let (types, result) = (&self.unit.types, self.stored_type(ty, to));
        if self.module[value].ty == Some(result) {
            return value;
        }
        if let Some((scalar, shape)) = ty.numeric()
            && let Some(count) = from.or(to).and_then(|layout| layout.spread(shape))
        {
            let parts: Ids = (0..count)
                .map(|index| {
                    let part = self.extract(value, index.into());
                    self.change_layout(part, TypeId::of(scalar), from, to)
                })
                .collect();
            return self.compose(result, &parts);
        }
        if types.component(ty).is_some()
            && ty.shape().is_none_or(|shape| !shape.machine().is_matrix())
        {
            let (from, to) = if to.is_some() {
                (Scalar::Bool, Scalar::U32)
            } else {
                (Scalar::U32, Scalar::Bool)
            };
            return self.convert_scalars(value, from, to, ty);
        }
        if let Some((scalar, Shape::Matrix { columns, rows })) = ty.numeric()
            && [from, to]
                .iter()
                .flatten()
                .any(|layout| layout.transposes(ty))
        {
            let [was, will_be] =
                [from, to].map(|layout| layout.is_some_and(|it| it.transposes(ty)));
            let (count, size) = if will_be {
                (rows, columns)
            } else {
                (columns, rows)
            };
            let vector = self.stored_type(TypeId::vector(scalar, size), to);
            let vectors: Ids = (0..u32::from(count))
                .map(|outer| {
                    let scalars: Ids = (0..u32::from(size))
                        .map(|inner| {
                            let (first, second) = if was == will_be {
                                (outer, inner)
                            } else {
                                (inner, outer)
                            };
                            let held = self.extract(value, first);
                            let held = self.extract(held, second);
                            self.change_layout(held, TypeId::of(scalar), from, to)
                        })
                        .collect();
                    self.compose(vector, &scalars)
                })
                .collect();
            return self.compose(result, &vectors);
        }
        let changes_shape = [from, to]
            .iter()
            .flatten()
            .any(|layout| layout.rearranges(types, ty))
            || from.is_some() != to.is_some()
                && types.contains(ty, |part| matches!(part, Type::Numeric(Scalar::Bool, _)));
        if self.module.target.has_spirv(4) && !changes_shape {
            return self.op(Op::CopyLogical, result, &[value]);
        }
        let parts: Ids = (0..self.listed_count(ty))
            .map(|index| {
                let order = types.as_struct(ty).and_then(|definition| {
                    definition.members[index as usize].qualifiers.matrix_order
                });
                let [from, to] =
                    [from, to].map(|layout| layout.map(|layout| layout.ordered(order)));
                let part = self.extract(value, index);
                self.change_layout(part, types.part(ty, index), from, to)
            })
            .collect();
        self.compose(result, &parts)
    }
}

//! The steps of a recipe that no single instruction does.

use super::{
    Ids, Lowering, Operands,
    expr::Typed,
    memory::Access,
    place::Place,
    recipe::{Argument, Call, Held},
};
use crate::{
    builtins::{Pattern, Special},
    codes::{Decoration, Op, Scope},
    ir::{Id, Operand},
    tree::{Scalar, TypeId},
};

impl Lowering<'_> {
    pub(super) fn special(
        &mut self,
        call: &Call,
        special: Special,
        pattern: Pattern,
        taken: &[Held],
    ) -> Operands {
        let ids: Ids = taken.iter().filter_map(|held| held.0.id()).collect();
        let place = taken
            .first()
            .and_then(|held| match &call.arguments[usize::from(held.1?)] {
                Argument::Place(place) => Some((**place).clone()),
                _ => None,
            });
        let (scalar, shape) = self.bound(call, pattern);
        let id = match (special, place) {
            (Special::Splat, _) => {
                let ty = self.pattern_type(call, pattern);
                self.splat(ids[0], ty)
            }
            (Special::Convert, _) => {
                self.convert_scalars(ids[0], self.scalar_of(ids[0]), scalar, shape)
            }
            (Special::All, _) => self.reduce(Op::All, ids[0]),
            (Special::Any, _) => self.reduce(Op::Any, ids[0]),
            (Special::Dot, _) => self.dot(ids[0], ids[1], scalar),
            (Special::DeviceScope, _) => self.module.uint(self.device_scope().0),
            (Special::Mask, _) => match taken[0].0 {
                Operand::Literal(word) => self.module.uint(word),
                _ => self.mask(&ids),
            },
            (Special::Signedness, _) => return [self.signedness(taken).into()][..].into(),
            (Special::Saturate, _) => {
                let converted = self.convert_scalars(ids[0], self.scalar_of(ids[0]), scalar, shape);
                self.module.decorate(
                    converted,
                    None,
                    Decoration::SaturatedToLargestFloat8NormalConversionEXT,
                    &[],
                );
                converted
            }
            (Special::Element, Some(array)) => {
                let element = self.element_place(array, ids[1]);
                self.pointer(&element)
            }
            (Special::ReadAccess, Some(array)) => return self.array_access(array, Access::Read),
            (Special::WriteAccess, Some(array)) => return self.array_access(array, Access::Write),
            (
                Special::Payload
                | Special::CallableData
                | Special::HitObjectAttribute
                | Special::TaskPayload,
                _,
            ) => {
                let location = taken.first().and_then(|held| held.0.literal());
                let found = special
                    .located_storages()
                    .and_then(|storages| self.unit.located(&storages, location));
                return found
                    .map(|global| self.definition(global).id().into())
                    .into_iter()
                    .collect();
            }
            (Special::Marked, _) => self.mark_descriptors(
                ids[0],
                &taken[1..]
                    .iter()
                    .filter_map(|held| held.0.literal().map(Decoration))
                    .collect::<Vec<_>>(),
            ),
            (Special::Offset, _) => {
                return [self.offset_operand(ids[0]).0.into(), ids[0].into()][..].into();
            }
            (Special::Message, _) => return self.message(call.exprs, &ids),
            (Special::Image, _) => call
                .image
                .map_or(ids[0], |image| self.bare_image(ids[0], image)),
            (Special::TexelPointer, _) => {
                let texel = self.pattern_type(call, pattern);
                self.texel_pointer(self.unit[call.exprs[0]].ty, texel, &ids)
            }
            (Special::PatchBarrier, _) => self.patch_barrier(),
            (Special::Element | Special::ReadAccess | Special::WriteAccess, None) => ids[0],
        };
        [id.into()][..].into()
    }

    /// A mask with a bit for each signed value, by its position, and with the literals' bits.
    fn signedness(&self, taken: &[Held]) -> u32 {
        let bit = |(held, at): (&Held, u32)| {
            let is_signed = || Some(u32::from(self.scalar_of(held.0.id()?).is_signed()) << at);
            held.0.literal().or_else(is_signed)
        };
        let bits = taken.iter().zip(0..).filter_map(bit);
        bits.fold(0, |mask, bit| mask | bit)
    }

    /// The memory operands for some elements of an array, with their mask even if it is empty.
    fn array_access(&mut self, mut array: Place, access: Access) -> Operands {
        array.alignment = array.alignment.min(16);
        let mut operands = self.memory_operands(&array, access);
        if operands.is_empty() {
            operands.push(0.into());
        }
        operands
    }

    fn patch_barrier(&mut self) -> Id {
        // AcquireRelease on OutputMemory, which only the Vulkan memory model can name.
        let (scope, semantics) = if self.module.vulkan_memory_model {
            (Scope::Workgroup, 0x1008)
        } else {
            (Scope::Invocation, 0)
        };
        let operands =
            [Scope::Workgroup.0, scope.0, semantics].map(|word| self.module.uint(word).into());
        self.plain(Op::ControlBarrier, None, &operands)
    }

    /// The scalar of a value that a recipe has computed.
    fn scalar_of(&self, value: Id) -> Scalar {
        let mut ty = self.module.type_of(value);
        while let Some(part) = self.module.part_type(ty, 0) {
            ty = part;
        }
        match (self.module[ty].op, self.module.operands(ty)) {
            (Op::TypeInt, &[Operand::Literal(bits), signed]) => {
                Scalar::integer(bits, signed == 1.into())
            }
            (Op::TypeFloat, [Operand::Literal(16)]) => Scalar::F16,
            (Op::TypeFloat, [Operand::Literal(32)]) => Scalar::F32,
            (Op::TypeFloat, [Operand::Literal(64)]) => Scalar::F64,
            (Op::TypeFloat, _) => Scalar::BF16,
            _ => Scalar::Bool,
        }
    }

    fn dot(&mut self, a: Id, b: Id, scalar: Scalar) -> Id {
        let (ty, operand_type) = (TypeId::of(scalar), self.module.type_of(a));
        if scalar.is_float() && self.module.part_type(operand_type, 0).is_some() {
            let ty = self.ty(ty);
            return self.op(Op::Dot, ty, &[a, b]);
        }
        let size = self.module.part_count(operand_type).unwrap_or(1);
        let [a, b] = [a, b].map(|side| Typed(side, TypeId::vector(scalar, size as u8)));
        self.sum_of_products(a, b, (0..size).map(|index| (index, index)), ty)
    }

    fn mask(&mut self, parts: &[Id]) -> Id {
        if let Some(word) = parts.iter().try_fold(0, |mask, &part| {
            Some(mask | self.module.constant_word(part)?)
        }) {
            return self.module.uint(word);
        }
        let ty = self.module.type_of(parts[0]);
        self.specialising(|this| {
            parts[1..].iter().fold(parts[0], |mask, &part| {
                this.op(Op::BitwiseOr, ty, &[mask, part])
            })
        })
    }
}

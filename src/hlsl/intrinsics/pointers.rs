//! Loads and stores at raw addresses, and the casts of `vk::BufferPointer`.

use super::{Call, Intrinsic, Intrinsics};
use crate::{
    hlsl::types::{Argument, Object},
    tree::{ExprId, Scalar, TypeId},
};

impl Intrinsics<'_, '_> {
    pub(super) fn pointer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
    ) -> Option<ExprId> {
        match (intrinsic, call.arguments) {
            (Intrinsic::RawLoad, &[address, ref alignment @ ..]) => {
                let ty = self.stated_type(TypeId::UINT)?;
                self.raw_place(address, ty, alignment)
            }
            (Intrinsic::RawStore, &[address, value, ref alignment @ ..]) => {
                let ty = self.stated_type(self.sema.b.ty(value))?;
                let place = self.raw_place(address, ty, alignment)?;
                Some(self.give(place, value))
            }
            (Intrinsic::StaticPointerCast | Intrinsic::ReinterpretPointerCast, &[pointer]) => self
                .cast_pointer(
                    pointer,
                    matches!(intrinsic, Intrinsic::StaticPointerCast),
                    call,
                ),
            _ => None,
        }
    }

    fn raw_place(&mut self, address: ExprId, ty: TypeId, alignment: &[ExprId]) -> Option<ExprId> {
        let alignment = match *alignment {
            [] => Some(4),
            [stated] => self.sema.constant_count(stated, "an alignment"),
            _ => return None,
        };
        let Some(alignment) = alignment.filter(|_| ty != TypeId::ERROR) else {
            return Some(self.sema.b.poison(self.sema.b.span(address)));
        };
        if !alignment.is_power_of_two()
            || ty == TypeId::VOID
            || self.sema.b.unit.types.contains_resource(ty)
        {
            return None;
        }
        let (pointer, address) = (
            self.sema.pointer_type(ty, alignment),
            self.sema.implicit(address, TypeId::of(Scalar::U64)),
        );
        let pointer = self.sema.b.convert(address, pointer);
        Some(self.sema.buffer_data(pointer))
    }

    fn cast_pointer(&mut self, pointer: ExprId, is_static: bool, call: &Call) -> Option<ExprId> {
        let Object::Pointer { pointee, alignment } =
            self.sema.facts.object(self.sema.b.ty(pointer))?
        else {
            return None;
        };
        let (wanted, aligned) = match self.template_arguments.as_ref()?[..] {
            [Argument::Type(wanted)] => (wanted.ty, alignment),
            [Argument::Type(wanted), Argument::Value(aligned)] => (
                wanted.ty,
                u32::try_from(aligned)
                    .ok()
                    .filter(|aligned| aligned.is_power_of_two())?,
            ),
            _ => return None,
        };
        if is_static
            && wanted != pointee
            && self
                .sema
                .facts
                .path_to_base(&self.sema.b.unit, pointee, wanted)
                .is_none()
        {
            return Some(self.sema.b.fail(
                call.span,
                format!(
                    "`{}` is not a base of `{}`",
                    self.sema.b.type_name(wanted),
                    self.sema.b.type_name(pointee)
                ),
            ));
        }
        if alignment != 0 && aligned > alignment {
            return Some(self.sema.b.fail(
                call.span,
                "a cast cannot give a pointer a greater alignment",
            ));
        }
        let ty = self.sema.pointer_type(wanted, aligned);
        Some(self.sema.b.convert(pointer, ty))
    }
}

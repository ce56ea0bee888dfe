//! Mends types after one value has been put in the place of another.
//!
//! An inlined function may get a pointer of another storage class or layout than its parameter's,
//! or an image of another format. Pointers and handles take their types from their operands; data
//! is converted to the type that its users expect.

use super::Simplifier;
use crate::{
    codes::{MemoryAccess, Op, StorageClass},
    ir::{Id, Operand},
    passes::constants,
};

impl Simplifier<'_> {
    /// Returns the converted value of a load whose type has changed.
    pub(super) fn retype(&mut self, id: Id) -> Option<Id> {
        let source = |module: &crate::ir::Module| module.type_of(module.operand(id, 0));
        let ty = match self.module[id].op {
            Op::Load => return self.retype_load(id),
            Op::Store => return self.retype_store(id).and(None),
            Op::AccessChain | Op::InBoundsAccessChain => {
                self.clear_negative_indices(id);
                self.chain_type(id)?
            }
            Op::CopyObject => source(self.module),
            Op::Image => self.module.part_type(source(self.module), 0)?,
            Op::SampledImage => {
                self.module
                    .intern(Op::TypeSampledImage, None, &[source(self.module).into()])
            }
            _ => return None,
        };
        self.module[id].ty = Some(ty);
        None
    }

    /// A negative index is undefined if it is reached, but invalid once it has become a constant.
    fn clear_negative_indices(&mut self, chain: Id) {
        for position in 1..self.module.operands(chain).len() {
            let index = self.module.operand(chain, position);
            if let Some(value) = self.module.constant_bits(index)
                && let Some((bits, true)) = self.module.integer(self.module.type_of(index))
                && value >> (bits - 1) != 0
            {
                self.module.operands_mut(chain)[position] = self.module.int(0).into();
            }
        }
    }

    /// The type that an access chain should have, if it has another.
    fn chain_type(&mut self, chain: Id) -> Option<Id> {
        let mut operands = self.module.id_operands(chain);
        let (class, mut ty) = self.module.pointer(self.module.type_of(operands.next()?))?;
        for index in operands {
            ty = self
                .module
                .part_type(ty, self.module.constant_word(index).unwrap_or(0) as usize)?;
        }
        (self.module.pointer(self.module.type_of(chain)) != Some((class, ty)))
            .then(|| self.module.pointer_type(class, ty))
    }

    /// The type that a load or a store accesses. One through an address must state its alignment.
    fn accessed_type(&mut self, access: Id) -> Option<Id> {
        let (class, ty) = self
            .module
            .pointer(self.module.type_of(self.module.operand(access, 0)))?;
        if class == StorageClass::PhysicalStorageBuffer
            && self
                .module
                .operands(access)
                .iter()
                .all(|operand| operand.id().is_some())
        {
            let alignment = self.scalar_alignment(ty);
            let operands = [
                self.module.operands(access),
                &[MemoryAccess::Aligned.0.into(), alignment.into()],
            ]
            .concat();
            self.module.set_operands(access, &operands);
        }
        Some(ty)
    }

    /// The bytes of the largest scalar in a type, which every layout aligns it to.
    fn scalar_alignment(&self, ty: Id) -> u32 {
        match self.module[ty].op {
            Op::TypePointer => 8,
            Op::TypeInt | Op::TypeFloat => self.module.width(ty).div_ceil(8),
            _ => self
                .module
                .id_operands(ty)
                .map(|part| self.scalar_alignment(part))
                .max()
                .unwrap_or(1),
        }
    }

    fn retype_load(&mut self, id: Id) -> Option<Id> {
        let (stored, expected) = (self.accessed_type(id)?, self.module.type_of(id));
        if stored == expected || self.opaque.holds_handle(self.module, stored) {
            self.module[id].ty = Some(stored);
            return None;
        }
        let operands = self.module.operands(id).to_vec();
        let loaded = self.emit(Op::Load, stored, &operands, id);
        Some(self.convert(loaded, expected, id))
    }

    fn retype_store(&mut self, id: Id) -> Option<()> {
        let stored = self.accessed_type(id)?;
        if !self.opaque.holds_handle(self.module, stored) {
            self.module.operands_mut(id)[1] =
                self.convert(self.module.operand(id, 1), stored, id).into();
        }
        Some(())
    }

    /// Converts between two layouts of one type. In a buffer, a boolean is an integer.
    fn convert(&mut self, value: Id, to: Id, like: Id) -> Id {
        let from = self.module.type_of(value);
        let is_bool = |ty: Id| self.module[self.module.component_type(ty)].op == Op::TypeBool;
        if from == to {
            value
        } else if is_bool(to) {
            let zero = constants::splat(self.module, from, 0);
            self.emit(Op::INotEqual, to, &[value.into(), zero.into()], like)
        } else if is_bool(from) {
            let [one, zero] = [1, 0].map(|bits| constants::splat(self.module, to, bits));
            self.emit(
                Op::Select,
                to,
                &[value.into(), one.into(), zero.into()],
                like,
            )
        } else if let Some(count) = self.module.part_count(to) {
            let parts: Vec<Operand> = (0..count)
                .filter_map(|index| {
                    let (part, ty) = (
                        self.extract(value, index, like)?,
                        self.module.part_type(to, index as usize)?,
                    );
                    Some(self.convert(part, ty, like).into())
                })
                .collect();
            self.emit(Op::CompositeConstruct, to, &parts, like)
        } else {
            value
        }
    }
}

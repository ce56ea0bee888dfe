//! Follows the value that is to be interpolated again back to the input that it was loaded from.

use super::{Simplifier, composites::Operands};
use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Operand},
};

/// The operand of an `InterpolateAt*`, after the set and the instruction's number.
const INTERPOLANT: usize = 2;

impl Simplifier<'_> {
    pub(super) fn interpolation(&mut self, id: Id) -> Option<Id> {
        let value = self.module.interpolant(id)?;
        let mut operands = Operands::from_slice(self.module.operands(value));
        let pointer = match self.module[value].op {
            Op::Load => self.loaded_input(value)?,
            Op::CompositeExtract => {
                operands[0] = self.loaded_input(self.module.operand(value, 0))?.into();
                self.part_pointer(StorageClass::Input, operands, id)
            }
            // Interpolation works on each component alone, so it commutes with these.
            op @ (Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert) => {
                for operand in &mut operands {
                    if let Operand::Id(part) = operand {
                        *part = self.interpolate_like(id, *part);
                    }
                }
                return self.rewrite(id, op, &operands);
            }
            Op::VectorExtractDynamic => {
                operands[0] = self
                    .interpolate_like(id, self.module.operand(value, 0))
                    .into();
                return self.rewrite(id, Op::VectorExtractDynamic, &operands);
            }
            _ => return None,
        };
        self.module.operands_mut(id)[INTERPOLANT] = pointer.into();
        None
    }

    fn loaded_input(&self, value: Id) -> Option<Id> {
        let [pointer] = self.made_by(value, Op::Load)?;
        (self.module.class_of(pointer) == Some(StorageClass::Input)).then_some(pointer)
    }

    fn interpolate_like(&mut self, model: Id, value: Id) -> Id {
        if self.module.is_constant(value) || self.module[value].op == Op::Undef {
            return value;
        }
        let mut operands = Operands::from_slice(self.module.operands(model));
        operands[INTERPOLANT] = value.into();
        self.emit(Op::ExtInst, self.module.type_of(value), &operands, model)
    }
}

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
        // Once it is a pointer, there is nothing left to follow.
        if self.module.class_of(value).is_some() {
            return None;
        }
        if let Some(pointer) = self.input_pointer(value) {
            self.module.operands_mut(id)[INTERPOLANT] = pointer.into();
            return None;
        }
        let mut operands = Operands::from_slice(self.module.operands(value));
        match self.module[value].op {
            // Interpolation works on each component alone, so it commutes with these.
            op @ (Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert) => {
                for operand in &mut operands {
                    if let Operand::Id(part) = operand {
                        *part = self.interpolate_like(id, *part);
                    }
                }
                self.rewrite(id, op, &operands)
            }
            Op::VectorExtractDynamic => {
                operands[0] = self
                    .interpolate_like(id, self.module.operand(value, 0))
                    .into();
                self.rewrite(id, Op::VectorExtractDynamic, &operands)
            }
            _ => None,
        }
    }

    /// A pointer to the input, or the part of one, that a value was read from.
    fn input_pointer(&mut self, value: Id) -> Option<Id> {
        let source = self.module.id_operands(value).next()?;
        match self.module[value].op {
            Op::Load => (self.module.class_of(source)? == StorageClass::Input).then_some(source),
            Op::CopyObject => self.input_pointer(source),
            Op::CompositeExtract => {
                let mut operands = Operands::from_slice(self.module.operands(value));
                operands[0] = self.input_pointer(source)?.into();
                Some(self.part_pointer(StorageClass::Input, operands, value))
            }
            _ => None,
        }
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

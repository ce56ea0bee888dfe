//! Finds, in one scan of a module as it was lowered, which of the rarely needed passes have work.

use super::{flatten_arrays, legalise, place::OpaqueTypes};
use crate::{
    codes::Op,
    ir::{Flags, Id, Module},
};

#[derive(Default)]
pub struct Survey {
    /// Those that any instruction has.
    pub flags: Flags,
    /// The variables that are arrays of arrays of descriptors.
    pub nested_arrays: Vec<Id>,
    /// Lowering wrote something that only legalisation can make valid.
    pub needs_legalisation: bool,
    /// An atomic or an interpolation may be given the address of a copy.
    pub has_misplaced_addresses: bool,
    pub has_atomics: bool,
    /// Of 8 or 16 bits.
    pub has_narrow_types: bool,
}

impl Survey {
    pub fn new(module: &Module) -> Self {
        let mut survey = Self {
            needs_legalisation: module.forbids_derivatives,
            ..Self::default()
        };
        let mut opaque = OpaqueTypes::default();
        for (id, inst) in module.insts() {
            survey.flags |= inst.flags;
            match inst.op {
                Op::Load | Op::Store | Op::AccessChain | Op::Constant | Op::TypePointer => {}
                Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate => {}
                Op::TypeInt | Op::TypeFloat => survey.has_narrow_types |= module.width(id) < 32,
                Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray => opaque.add(module, id),
                Op::Variable if flatten_arrays::is_nested(module, id) => {
                    survey.nested_arrays.push(id);
                }
                op => {
                    survey.has_misplaced_addresses |=
                        legalise::misplaced_address(module, id).is_some();
                    survey.has_atomics |= op.is_atomic();
                    survey.needs_legalisation |= legalise::is_needed_for(module, id, &opaque);
                }
            }
        }
        survey
    }
}

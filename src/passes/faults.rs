//! Legalisation's work list: the uses of handles and inputs that it has yet to trace to their
//! variables, and the instructions that the verifier would refuse as they stand.

use super::place::{self, OpaqueTypes};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::{Function, Id, Module},
    verify,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// It uses a resource that was never given one.
    Unassigned,
    /// It uses a resource that is not known to be one descriptor or one array's element.
    Undetermined,
    /// It breaks a rule of the verifier's, which reports it if legalisation gives up.
    Unverifiable,
    /// It interpolates a value that has not been traced to an input that the source declares.
    Interpolant,
    /// It passes on such a resource. Something later uses it, and is the better place for the
    /// error.
    Carries,
}

pub fn find(module: &Module, functions: &[Function], opaque: &OpaqueTypes) -> Vec<(Fault, Id)> {
    let mut faults = Vec::new();
    let built_ins: Vec<Id> = module
        .decorations()
        .filter(|found| found.decoration == Decoration::BuiltIn)
        .map(|found| found.target)
        .collect();
    for function in functions {
        function.body.for_each_inst(&mut |id| {
            let mut operands = module.id_operands(id);
            let fault = match operands.find(|&operand| is_illegal(module, operand, opaque)) {
                _ if module[id].op == Op::FunctionCall && !is_legal_call(module, id, opaque) => {
                    Some(Fault::Undetermined)
                }
                Some(_) if module[id].op == Op::Store || is_illegal(module, id, opaque) => {
                    Some(Fault::Carries)
                }
                Some(operand) if matches!(module[operand].op, Op::Undef | Op::ConstantNull) => {
                    Some(Fault::Unassigned)
                }
                Some(_) => Some(Fault::Undetermined),
                None if module
                    .interpolant(id)
                    .is_some_and(|value| !is_varying(module, value, &built_ins)) =>
                {
                    Some(Fault::Interpolant)
                }
                None => verify::breaks_mendable_rule(module, id).then_some(Fault::Unverifiable),
            };
            faults.extend(fault.map(|fault| (fault, id)));
        });
    }
    faults
}

fn is_varying(module: &Module, pointer: Id, built_ins: &[Id]) -> bool {
    module.class_of(pointer) == Some(StorageClass::Input)
        && !built_ins.contains(&place::root(module, pointer))
}

fn is_local(module: &Module, pointer: Id) -> bool {
    matches!(
        module.pointer(module.type_of(pointer)),
        Some((StorageClass::Function | StorageClass::Private, _))
    )
}

/// Whether a value holds a handle and has not come straight from its descriptor.
fn is_illegal(module: &Module, value: Id, opaque: &OpaqueTypes) -> bool {
    let Some(ty) = module[value]
        .ty
        .filter(|&ty| opaque.holds_handle(module, ty))
    else {
        return false;
    };
    match module[value].op {
        Op::Load => module.is_aggregate(ty) || is_local(module, module.operand(value, 0)),
        op if op == Op::Variable || place::derives_pointer(module, value) => {
            is_local(module, value) && opaque.is_unstorable(module, module.pointee(value))
        }
        Op::Phi | Op::Select | Op::Undef | Op::ConstantNull | Op::ConstantComposite => true,
        op => (Op::VectorExtractDynamic..=Op::CompositeInsert).contains(&op),
    }
}

/// A call that inlining had no room for.
fn is_legal_call(module: &Module, call: Id, opaque: &OpaqueTypes) -> bool {
    let signature = module.operand(module.operand(call, 0), 1);
    let arguments = module
        .id_operands(call)
        .zip(module.id_operands(signature))
        .skip(1);
    !opaque.holds_handle(module, module.type_of(call))
        && arguments.into_iter().all(|(argument, ty)| {
            module.type_of(argument) == ty && !matches!(module[argument].op, Op::AccessChain)
        })
}

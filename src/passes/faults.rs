//! Finds what Vulkan does not allow and legalisation has yet to remove.

use super::place::{self, OpaqueTypes};
use crate::{
    codes::{Decoration, GroupOperation, ImageOperands, Kind, Op, StorageClass},
    ir::{Function, Id, Module},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// It uses a resource that was never given one.
    Unassigned,
    /// It uses a resource that is not known to be one descriptor or one array's element.
    Undetermined,
    /// This operand must be a constant.
    NotConstant(&'static str),
    /// It takes derivatives, which the stage does not have.
    Derivative,
    /// It interpolates something else than an input that the source declares.
    Interpolant,
    /// It is an atomic on a variable that only this invocation has.
    LocalAtomic,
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
                None if module.forbids_derivatives && module[id].op.takes_derivatives() => {
                    Some(Fault::Derivative)
                }
                None if module[id].op.is_atomic() && is_local(module, module.operand(id, 0)) => {
                    Some(Fault::LocalAtomic)
                }
                None if module
                    .interpolant(id)
                    .is_some_and(|value| !is_varying(module, value, &built_ins)) =>
                {
                    Some(Fault::Interpolant)
                }
                None => variable_operand(module, id).map(Fault::NotConstant),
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

/// Names an operand that must be a constant and is not.
pub fn variable_operand(module: &Module, id: Id) -> Option<&'static str> {
    let op = module[id].op;
    let varies = |value: Id| !module[value].op.makes_constant();
    let at = |index: usize| {
        module
            .operands(id)
            .get(index)
            .and_then(|operand| operand.id())
            .is_some_and(varies)
    };
    let image = |which| {
        module
            .image_operand(id, which)
            .is_some_and(|(_, value)| varies(value))
    };
    let is_gather = matches!(
        op,
        Op::ImageGather
            | Op::ImageDrefGather
            | Op::ImageSparseGather
            | Op::ImageSparseDrefGather
            | Op::ImageGatherQCOM
    );
    let is_clustered =
        module.operands(id).get(1) == Some(&GroupOperation::ClusteredReduce.0.into());
    Some(match op {
        _ if image(ImageOperands::ConstOffset) || image(ImageOperands::ConstOffsets) => {
            "a texel offset"
        }
        _ if !is_gather && image(ImageOperands::Offset) => "a texel offset",
        Op::ImageGather | Op::ImageSparseGather if at(2) => "the gathered component",
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
            if at(2) && !module.target.has_spirv(5) =>
        {
            "before SPIR-V 1.5, the lane of a broadcast"
        }
        Op::GroupNonUniformQuadSwap if at(2) => "the direction of a swap",
        _ if (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op)
            && is_clustered
            && at(3) =>
        {
            "the size of a cluster"
        }
        _ if op >= Op::ControlBarrier => {
            let slots = op
                .entry()?
                .slots()
                .iter()
                .filter(|slot| !matches!(slot.kind, Kind::IdResultType | Kind::IdResult));
            slots.zip(0..).find(|&(slot, index)| {
                matches!(slot.kind, Kind::IdScope | Kind::IdMemorySemantics) && at(index)
            })?;
            "a scope or a set of memory semantics"
        }
        _ => return None,
    })
}

//! The rules that an instruction may come to keep once calls are inlined and constants are folded.
//! Legalisation works until it does.

use crate::{
    codes::{GroupOperation, ImageOperands, Kind, Op, StorageClass},
    ir::{Id, Module},
    verify::grammar::operand_kinds,
};

pub fn breaks_mendable_rule(module: &Module, id: Id) -> bool {
    let op = module[id].op;
    // The branch that it is in may be dead.
    module.forbids_derivatives && op.takes_derivatives()
        || is_unshared_atomic(module, id)
        || non_constant_operand(module, id).is_some()
}

/// Whether it is an atomic on memory that no other invocation has. A parameter may turn out to be
/// other memory.
pub fn is_unshared_atomic(module: &Module, id: Id) -> bool {
    use StorageClass as S;
    // The pointer may be untyped.
    let class = || {
        let ty = module[module.id_operands(id).next()?].ty?;
        module.operands(ty).first()?.literal().map(S)
    };
    module[id].op.is_atomic()
        && !matches!(
            class(),
            Some(
                S::Uniform
                    | S::Workgroup
                    | S::Image
                    | S::StorageBuffer
                    | S::PhysicalStorageBuffer
                    | S::TaskPayloadWorkgroupEXT
                    | S::AtomicCounter
            )
        )
}

/// Names an operand that must be a constant and is not.
pub fn non_constant_operand(module: &Module, id: Id) -> Option<&'static str> {
    let (op, operands) = (module[id].op, module.operands(id));
    let varies = |value: Id| !module[value].op.makes_constant();
    let at = |index: usize| {
        operands
            .get(index)
            .and_then(|it| it.id())
            .is_some_and(varies)
    };
    let image = |which| {
        module
            .image_operand(id, which)
            .is_some_and(|(_, it)| varies(it))
    };
    let is_clustered = operands.get(1) == Some(&GroupOperation::ClusteredReduce.0.into());
    let (is_variable, what) = match op {
        Op::ImageGather | Op::ImageSparseGather if at(2) => (true, "the gathered component"),
        _ if op.has_image_operands() => (
            module.image_mask(id).is_some()
                && (image(ImageOperands::ConstOffset)
                    || image(ImageOperands::ConstOffsets)
                    || !op.gathers() && image(ImageOperands::Offset)),
            "a texel offset",
        ),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
            if at(2) && !module.target.has_spirv(5) =>
        {
            (true, "before SPIR-V 1.5, the lane of a broadcast")
        }
        Op::GroupNonUniformQuadSwap if at(2) => (true, "the direction of a swap"),
        Op::GroupNonUniformRotateKHR if at(3) => (true, "the size of a cluster"),
        _ if op.is_subgroup_arithmetic() && is_clustered && at(3) => {
            (true, "the size of a cluster")
        }
        Op::EmitStreamVertex | Op::EndStreamPrimitive => (at(0), "a stream"),
        Op::CooperativeMatrixLoadKHR => (at(1), "the layout of a cooperative matrix"),
        Op::CooperativeMatrixStoreKHR => (at(2), "the layout of a cooperative matrix"),
        _ if op.reads_ray_query_intersection() => {
            (at(1), "the choice of the committed intersection")
        }
        _ if op >= Op::ControlBarrier => (
            operand_kinds(module, id).any(|(kind, operand)| {
                matches!(kind, Kind::IdScope | Kind::IdMemorySemantics)
                    && operand.id().is_some_and(varies)
            }),
            "a scope or a set of memory semantics",
        ),
        _ => return None,
    };
    is_variable.then_some(what)
}

//! The operands that must be constants. Legalisation works until they are.

use crate::{
    codes::{GroupOperation, ImageOperands, Kind, Op},
    ir::{Id, Module},
    verify::grammar::operand_kinds,
};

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
            image(ImageOperands::ConstOffset)
                || image(ImageOperands::ConstOffsets)
                || !op.gathers() && image(ImageOperands::Offset),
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

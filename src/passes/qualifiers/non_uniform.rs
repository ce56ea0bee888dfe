//! Decorates the accesses to descriptors whose index is not uniform, as Vulkan requires.
//!
//! The source marks only an index. What is computed from it is not uniform either.

use super::{find, flow::Flow};
use crate::{
    codes::Op,
    ir::{Flags, Function, Id, Module},
    passes::place::OpaqueTypes,
};

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let is_marked = |id: Id| module[id].flags.contains(Flags::NON_UNIFORM);
    let marks = find(functions, is_marked);
    if marks.is_empty() {
        return;
    }
    let (flow, opaque) = (Flow::new(module, functions), OpaqueTypes::new(module));
    let is_handle = |id: Id| opaque.is_handle(module, id);

    let values = flow.forwards(&marks, |_| true);
    let picks = find(functions, |id| {
        is_marked(id) && is_handle(id)
            || descriptor_index(module, id).is_some_and(|index| values.is_reached(index))
    });
    let handles = flow.forwards(&picks, is_handle);
    for handle in find(functions, |id| handles.is_reached(id)) {
        module[handle].flags |= Flags::NON_UNIFORM;
    }
}

/// The index by which an access chain picks one of an array of descriptors.
fn descriptor_index(module: &Module, id: Id) -> Option<Id> {
    if !matches!(module[id].op, Op::AccessChain | Op::InBoundsAccessChain) {
        return None;
    }
    let base = module.operand(id, 0);
    let (class, pointee) = module.pointer(module.type_of(base))?;
    let is_whole = matches!(module[base].op, Op::Variable | Op::FunctionParameter);
    module
        .id_operands(id)
        .nth(1)
        .filter(|_| is_whole && class.holds_descriptors() && module.is_array(pointee))
}

//! Makes memory coherent if any handle to it is, and then every access to that memory.
//!
//! SPIR-V says `Coherent` of a descriptor or of a block's members, and never of a local, a
//! parameter or a result. Runs before optimisation, which would delete a loop that only waits.

use rustc_hash::FxHashSet;

use super::{find, flow::Flow, is_mark, remove_marks};
use crate::{
    codes::{Decoration, ImageOperands, MemoryAccess, Op, Scope, StorageClass},
    ir::{Flags, Function, Id, Module, Operand},
    passes::place::{self, OpaqueTypes},
};

/// Afterwards there are no marks, and the flag is on descriptors and on accesses.
pub fn run(module: &mut Module, functions: &mut [Function]) {
    let (flow, opaque) = (Flow::new(module, functions), OpaqueTypes::new(module));
    let is_handle = |id: Id| opaque.is_handle(module, id);
    let marks = find(functions, |id| is_mark(module, id, Flags::COHERENT));
    let sources = flow.backwards(&marks, is_handle);
    let descriptors: Vec<Id> = module
        .ids()
        .filter(|&id| module[id].flags.contains(Flags::COHERENT) || sources.is_reached(id))
        .filter(|&id| is_memory_descriptor(module, id))
        .collect();
    let handles = flow.forwards(&descriptors, is_handle);
    // A buffer reference has no descriptor to go back to.
    let may_hold_reference = |id: Id| {
        module[id]
            .ty
            .is_some_and(|ty| module[ty].op == Op::TypePointer || module.is_aggregate(ty))
    };
    let references = flow.forwards(&marks, may_hold_reference);
    let accesses = find(functions, |id| match accessed_class(module, id) {
        Some(StorageClass::Image | StorageClass::Uniform | StorageClass::StorageBuffer) => {
            handles.is_reached(module.operand(id, 0))
        }
        Some(StorageClass::PhysicalStorageBuffer) => references.is_reached(module.operand(id, 0)),
        _ => false,
    });

    if module.vulkan_memory_model {
        accesses
            .iter()
            .for_each(|&id| make_available_or_visible(module, id));
    } else {
        decorate(module, &descriptors, &accesses);
    }
    for id in accesses {
        module[id].flags |= Flags::COHERENT;
    }
    remove_marks(module, functions, Flags::COHERENT);
}

/// Whether it is a variable of buffers or of storage images.
fn is_memory_descriptor(module: &Module, id: Id) -> bool {
    module[id].op == Op::Variable && module.is_descriptor(id) && {
        let ty = module.innermost_element(module.pointee(id));
        module[ty].op == Op::TypeStruct || module.image(ty).is_some_and(|image| image.storage)
    }
}

fn accessed_class(module: &Module, id: Id) -> Option<StorageClass> {
    match module[id].op {
        Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => Some(StorageClass::Image),
        Op::Load | Op::Store => module.class_of(module.operand(id, 0)),
        _ => None,
    }
}

/// For a buffer reference, the members of its block say it.
fn decorate(module: &mut Module, descriptors: &[Id], accesses: &[Id]) {
    let members = accesses
        .iter()
        .map(|&access| place::root(module, module.operand(access, 0)))
        .filter_map(|root| module.pointer(module.type_of(root)))
        .filter(|&(class, block)| {
            class == StorageClass::PhysicalStorageBuffer && module[block].op == Op::TypeStruct
        })
        .flat_map(|(_, block)| {
            (0..module.operands(block).len() as u32).map(move |member| (block, Some(member)))
        });
    let targets: Vec<_> = descriptors
        .iter()
        .map(|&id| (id, None))
        .chain(members)
        .collect();
    let mut decorated: FxHashSet<_> = module
        .decorations()
        .filter(|found| found.decoration == Decoration::Coherent)
        .map(|found| (found.target, found.member))
        .collect();
    for (target, member) in targets {
        if decorated.insert((target, member)) {
            module.decorate(target, member, Decoration::Coherent, &[]);
        }
    }
}

/// What the Vulkan memory model has in place of the decoration. A stated scope stays.
fn make_available_or_visible(module: &mut Module, access: Id) {
    use {ImageOperands as Texel, MemoryAccess as Pointer};
    let (scoped, non_private) = match module[access].op {
        Op::Load => (Pointer::MakePointerVisible.0, Pointer::NonPrivatePointer.0),
        Op::Store => (
            Pointer::MakePointerAvailable.0,
            Pointer::NonPrivatePointer.0,
        ),
        Op::ImageWrite => (Texel::MakeTexelAvailable.0, Texel::NonPrivateTexel.0),
        _ => (Texel::MakeTexelVisible.0, Texel::NonPrivateTexel.0),
    };
    let mut operands = module.operands(access).to_vec();
    match operands.iter_mut().find(|it| it.literal().is_some()) {
        Some(Operand::Literal(mask)) if *mask & scoped != 0 => return,
        Some(Operand::Literal(mask)) => *mask |= scoped | non_private,
        _ => operands.push((scoped | non_private).into()),
    }
    operands.push(module.uint(Scope::QueueFamily.0).into());
    module.set_operands(access, &operands);
}

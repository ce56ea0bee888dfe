//! Makes memory coherent if any handle to it is, and then every access to that memory.
//!
//! SPIR-V says `Coherent` of a descriptor or of a block's members, and never of a local, a
//! parameter or a result. Runs before optimisation, which would delete a loop that only waits.

use rustc_hash::FxHashSet;

use super::{find, flow::Flow, has_flag, is_mark, remove_marks};
use crate::{
    codes::{Decoration, ImageOperands, MemoryAccess, Op, Scope, StorageClass},
    ir::{Flags, Function, Id, Module, Operand},
    passes::place::OpaqueTypes,
};

pub fn is_used(module: &Module) -> bool {
    has_flag(module, Flags::COHERENT)
}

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
    let accesses = find(functions, |id| {
        is_memory_access(module, id) && handles.is_reached(module.operand(id, 0))
    });

    if module.vulkan_memory_model {
        accesses
            .iter()
            .for_each(|&id| make_available_or_visible(module, id));
    } else {
        decorate(module, &descriptors, &marks);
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

fn is_memory_access(module: &Module, id: Id) -> bool {
    match module[id].op {
        Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => true,
        Op::Load | Op::Store => matches!(
            module.class_of(module.operand(id, 0)),
            Some(StorageClass::Uniform | StorageClass::StorageBuffer)
        ),
        _ => false,
    }
}

/// A buffer reference has no descriptor, so the members of its block say it.
fn decorate(module: &mut Module, descriptors: &[Id], marks: &[Id]) {
    let members = marks
        .iter()
        .filter_map(|&mark| module.pointer(module.innermost_element(module.type_of(mark))))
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

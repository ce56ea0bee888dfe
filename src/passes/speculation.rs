//! What may run where the source would not have run it, and what that costs.

use super::{
    constants,
    effects::{Effect, Effects, Memory},
    place::{self, Place},
    table::Table,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module},
};

/// The uniform buffers that are read on every way to the point that a walk has reached. Only those
/// are sure to be bound.
#[derive(Default)]
pub struct BoundBuffers {
    stack: Vec<Id>,
    positions: Table<Option<u32>>,
}

/// A point of a walk that dominates the one that it has reached.
#[derive(Clone, Copy)]
pub struct Point(u32);

impl BoundBuffers {
    pub fn note(&mut self, module: &Module, id: Id) {
        if module[id].op != Op::Load {
            return;
        }
        let root = place::root(module, module.operand(id, 0));
        if module.global_class(root) == Some(StorageClass::Uniform)
            && self.positions.get(root).is_none()
        {
            self.positions.set(root, Some(self.here().0));
            self.stack.push(root);
        }
    }

    pub fn here(&self) -> Point {
        Point(self.stack.len() as u32)
    }

    /// For the end of a region that started at `point`.
    pub fn return_to(&mut self, point: Point) {
        for buffer in self.stack.drain(point.0 as usize..) {
            self.positions.set(buffer, None);
        }
    }

    pub fn at(&self, point: Point) -> impl Fn(Id) -> bool {
        move |buffer| self.positions.get(buffer).is_some_and(|it| it < point.0)
    }
}

/// Whether it computes a value from values, and nothing else.
pub fn is_arithmetic(module: &Module, effects: &Effects, id: Id) -> bool {
    let op = module[id].op;
    let is_listed = (Op::ConvertFToU..=Op::BitCount).contains(&op)
        || (Op::VectorExtractDynamic..=Op::Transpose).contains(&op) && op != Op::CopyObject
        || op == Op::ExtInst && module.interpolant(id).is_none();
    is_listed
        && constants::scalar_of(module, module.type_of(id)).is_some()
        && effects.of(module, id) <= Effect::Pure
        && !effects.is_decorated(id)
}

/// Whether no operands can make it do worse than give an undefined value. `is_bound` says that a
/// uniform buffer is read anyway.
pub fn is_safe(module: &Module, effects: &Effects, id: Id, is_bound: impl Fn(Id) -> bool) -> bool {
    match module[id].op {
        Op::Load => {
            let place = Place::of(module, module.operand(id, 0));
            effects.accessed(module, id) == Memory::ReadOnly && is_there(module, &place, is_bound)
        }
        // A driver may fetch a descriptor where it is chosen, and take its index to be uniform there.
        Op::AccessChain | Op::InBoundsAccessChain if chooses_descriptor(module, id) => false,
        Op::FDiv | Op::ExtInst => is_arithmetic(module, effects, id),
        op if (Op::VectorTimesMatrix..=Op::OuterProduct).contains(&op) => {
            is_arithmetic(module, effects, id)
        }
        _ => effects.of(module, id) == Effect::Speculatable && !effects.is_decorated(id),
    }
}

fn chooses_descriptor(module: &Module, chain: Id) -> bool {
    let base = module.pointer(module.type_of(module.operand(chain, 0)));
    base.is_some_and(|(class, ty)| class.holds_descriptors() && module.is_array(ty))
}

/// A descriptor that a branch guards need not be bound, and an index may be out of range.
fn is_there(module: &Module, place: &Place, is_bound: impl Fn(Id) -> bool) -> bool {
    match module.global_class(place.root) {
        Some(StorageClass::Input | StorageClass::PushConstant) => {
            place.indices.iter().all(|&index| module.is_constant(index))
        }
        // An application may bind fewer elements of an array than the block declares.
        Some(StorageClass::Uniform) => {
            let step = |ty, &index| {
                let index =
                    place::fixed_index(module, ty, index).filter(|_| !module.is_array(ty))?;
                module.part_type(ty, index as usize)
            };
            let read = (place.indices.iter()).try_fold(module.pointee(place.root), step);
            read.is_some_and(|ty| !module.is_aggregate(ty)) && is_bound(place.root)
        }
        _ => false,
    }
}

/// In scalar operations: a GPU computes one component at a time, and picks the components and the
/// signs of its operands freely.
pub fn cost(module: &Module, effects: &Effects, id: Id) -> usize {
    /// Of a division or a transcendental function, against an addition.
    const SLOW: usize = 8;
    let op = module[id].op;
    if matches!(op, Op::AccessChain | Op::Bitcast | Op::FNegate)
        || (Op::VectorShuffle..=Op::Transpose).contains(&op)
    {
        return 0;
    }
    let values = module.id_operands(id).chain([id]);
    let widest = values.map(|value| components(module, value)).max();
    let is_slow = op != Op::Load && effects.of(module, id) != Effect::Speculatable;
    widest.unwrap_or(1) * if is_slow { SLOW } else { 1 }
}

/// The scalars of a number, a vector or a matrix. Anything else has none.
fn components(module: &Module, value: Id) -> usize {
    let ty = module[value].ty;
    let numeric = ty.filter(|&ty| constants::scalar_of(module, ty).is_some());
    numeric.map_or(0, |ty| constants::scalar_count(module, ty))
}

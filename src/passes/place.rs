//! Pointers as a variable and a path into it, and the types that no variable of a function may
//! hold.

use smallvec::SmallVec;

use super::table::Table;
use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module},
};

pub struct Place {
    pub root: Id,
    pub indices: SmallVec<[Id; 4]>,
}

/// Whether it makes a pointer from the one that is its first operand.
pub fn derives_pointer(module: &Module, id: Id) -> bool {
    match module[id].op {
        Op::AccessChain | Op::InBoundsAccessChain => true,
        Op::CopyObject => module[module.type_of(id)].op == Op::TypePointer,
        _ => false,
    }
}

pub fn root(module: &Module, mut pointer: Id) -> Id {
    while derives_pointer(module, pointer) {
        pointer = module.operand(pointer, 0);
    }
    pointer
}

impl Place {
    #[inline]
    pub fn of(module: &Module, mut root: Id) -> Self {
        let mut indices = SmallVec::new();
        while derives_pointer(module, root) {
            indices.extend(
                module.operands(root)[1..]
                    .iter()
                    .rev()
                    .filter_map(|index| index.id()),
            );
            root = module.operand(root, 0);
        }
        indices.reverse();
        Self { root, indices }
    }
}

/// An index into `ty` that is constant and within its bounds.
pub fn fixed_index(module: &Module, ty: Id, index: Id) -> Option<u32> {
    let count = module.part_count(ty)?;
    module
        .constant_bits(index)
        .filter(|&value| value < count.into())
        .map(|value| value as u32)
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Opaque: u8 {
        /// An image, a sampler, an acceleration structure or a logical pointer.
        const HANDLE = 1;
        /// A ray query or a hit object, which lives in a variable of its own and is never loaded.
        const QUERY = 2;
    }
}

/// What each type is or holds.
#[derive(Default)]
pub struct OpaqueTypes(Table<Opaque>);

impl OpaqueTypes {
    pub fn new(module: &Module) -> Self {
        let mut types = Self::default();
        for ty in module.ids().filter(|&id| module.is_aggregate(id)) {
            types.add(module, ty);
        }
        types
    }

    /// Takes note of an aggregate. A type is made after its parts, so those are known.
    pub fn add(&mut self, module: &Module, ty: Id) {
        let held: Opaque = (module.id_operands(ty))
            .map(|part| self.of(module, part))
            .collect();
        if !held.is_empty() {
            self.0.set(ty, held);
        }
    }

    #[inline]
    pub fn of(&self, module: &Module, ty: Id) -> Opaque {
        match module[ty].op {
            Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage
            | Op::TypeAccelerationStructureKHR => Opaque::HANDLE,
            Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT => Opaque::QUERY,
            Op::TypePointer
                if module.operands(ty)[0] != StorageClass::PhysicalStorageBuffer.0.into() =>
            {
                Opaque::HANDLE
            }
            _ => self.0.get(ty),
        }
    }

    pub fn holds_handle(&self, module: &Module, ty: Id) -> bool {
        self.of(module, ty).contains(Opaque::HANDLE)
    }

    /// Whether an instruction's result is or holds a handle.
    pub fn is_handle(&self, module: &Module, value: Id) -> bool {
        module[value]
            .ty
            .is_some_and(|ty| self.holds_handle(module, ty))
    }

    /// Whether Vulkan forbids a `Function` or `Private` variable of this type.
    pub fn is_unstorable(&self, module: &Module, ty: Id) -> bool {
        let held = self.of(module, ty);
        held.contains(Opaque::HANDLE)
            || !held.is_empty() && module[module.innermost_element(ty)].op == Op::TypeStruct
    }
}

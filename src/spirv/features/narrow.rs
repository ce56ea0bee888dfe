//! Tells the storage of 8- and 16-bit types from arithmetic on them: devices offer the two apart.
//!
//! With only a storage capability, such a value may be loaded, stored and converted in width
//! (SPV_KHR_16bit_storage, SPV_KHR_8bit_storage).

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Features;
use crate::{
    codes::{Capability, Decoration, Op, StorageClass},
    ir::{Id, Module},
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Narrow: u8 {
        const INT8 = 1;
        const INT16 = 2;
        const FLOAT16 = 4;
        const BITS16 = Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

const ARITHMETIC: [(Narrow, Capability); 3] = [
    (Narrow::INT8, Capability::Int8),
    (Narrow::INT16, Capability::Int16),
    (Narrow::FLOAT16, Capability::Float16),
];

#[derive(Default)]
pub struct Types {
    /// The narrow scalars in each type that has any, not counting those behind pointers.
    held: FxHashMap<Id, Narrow>,
    declared: Narrow,
    /// Those that some capability lets the module declare.
    stored: Narrow,
    computed: Narrow,
}

impl Types {
    pub fn any(&self) -> bool {
        !self.declared.is_empty()
    }

    fn reachable(&self, module: &Module, types: [Id; 2]) -> Narrow {
        let (mut pending, mut seen, mut found) = (
            SmallVec::from_buf(types),
            FxHashSet::default(),
            Narrow::empty(),
        );
        while let Some(ty) = pending.pop() {
            found |= self.of(ty);
            if (module.is_aggregate(ty) || module[ty].op == Op::TypePointer) && seen.insert(ty) {
                pending.extend(module.id_operands(ty));
            }
        }
        found
    }

    fn of(&self, ty: Id) -> Narrow {
        self.held.get(&ty).copied().unwrap_or_default()
    }
}

impl Features<'_> {
    pub(super) fn scalar_type(&mut self, ty: Id) {
        let module = self.module;
        let narrow = match (module[ty].op, module.width(ty), module.float_encoding(ty)) {
            (Op::TypeInt, 64, _) => return self.require(Capability::Int64),
            (Op::TypeFloat, 64, _) => return self.require(Capability::Float64),
            (Op::TypeInt, 8, _) => Narrow::INT8,
            (Op::TypeInt, 16, _) => Narrow::INT16,
            (_, 16, None) => Narrow::FLOAT16,
            // The capability of a float with another encoding covers all its uses.
            _ => return,
        };
        self.narrow.held.insert(ty, narrow);
        self.narrow.declared |= narrow;
    }

    pub(super) fn narrow_use(&mut self, id: Id) {
        let (module, types) = (self.module, &mut self.narrow);
        let value = |id: Id| module[id].ty.map(|ty| types.of(ty)).unwrap_or_default();
        let whole_aggregate = |value: Id| module.is_aggregate(module.type_of(value));
        match module[id].op {
            Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeArray
            | Op::TypeRuntimeArray
            | Op::TypeStruct => {
                let held: Narrow = module.id_operands(id).map(|part| types.of(part)).collect();
                if !held.is_empty() {
                    types.held.insert(id, held);
                }
            }
            Op::TypePointer
                if module
                    .pointer(id)
                    .is_some_and(|(class, _)| class == StorageClass::PhysicalStorageBuffer) =>
            {
                self.narrow_storage(id);
            }
            Op::Variable => self.narrow_storage(module.type_of(id)),
            // A bitcast of a pointer counts as arithmetic on the types that it points to.
            Op::Bitcast => {
                let used = self.narrow.reachable(
                    module,
                    [id, module.operand(id, 0)].map(|value| module.type_of(value)),
                );
                self.compute_with(used);
            }
            Op::Load if whole_aggregate(id) => {
                self.compute_with(self.narrow.of(module.type_of(id)))
            }
            Op::Load
            | Op::Store
            | Op::CopyObject
            | Op::FConvert
            | Op::SConvert
            | Op::UConvert
            | Op::TypePointer => {}
            Op::Decorate | Op::MemberDecorate => {}
            _ => {
                let operands = module
                    .id_operands(id)
                    .map(|operand| value(operand) | types.of(operand));
                let used = value(id) | operands.collect();
                self.compute_with(used);
            }
        }
    }

    fn compute_with(&mut self, used: Narrow) {
        if !self.narrow.computed.contains(used) {
            self.narrow.computed |= used;
            for (narrow, capability) in ARITHMETIC {
                self.require_if(used.contains(narrow), capability);
            }
        }
    }

    fn narrow_storage(&mut self, pointer: Id) {
        use Capability as C;
        let Some((class, pointee)) = self.module.pointer(pointer) else {
            return;
        };
        let held = self.narrow.of(pointee);
        let (for_8, for_16) = match (
            class,
            self.decorated.block(self.module.innermost_element(pointee)),
        ) {
            (StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer, _) => {
                (C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess)
            }

            (StorageClass::Uniform, Some(Decoration::BufferBlock)) => (
                C::UniformAndStorageBuffer8BitAccess,
                C::StorageBuffer16BitAccess,
            ),
            (StorageClass::Uniform, _) => (
                C::UniformAndStorageBuffer8BitAccess,
                C::UniformAndStorageBuffer16BitAccess,
            ),
            (StorageClass::PushConstant, _) => (C::StoragePushConstant8, C::StoragePushConstant16),
            (StorageClass::Input | StorageClass::Output, _) => (C::Int8, C::StorageInputOutput16),
            (StorageClass::Workgroup, Some(_)) => {
                self.compute_with(held);
                (
                    C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
                    C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
                )
            }
            _ => return self.compute_with(held),
        };
        for (width, capability) in [(Narrow::INT8, for_8), (Narrow::BITS16, for_16)] {
            if held.intersects(width) {
                self.require(capability);
                self.narrow.stored |= width;
            }
        }
    }

    /// A type that is declared and never stored still needs a capability.
    pub(super) fn unstored_narrow_types(&mut self) {
        self.compute_with(self.narrow.declared - self.narrow.stored);
    }
}

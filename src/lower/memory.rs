//! The operands that say how a load, a store or a texel access treats memory.

use super::{Lowering, Operands, place::Place};
use crate::{
    codes::{ImageOperands, MemoryAccess, Scope, StorageClass},
    tree::{Flags, Packing, layout::Layout},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

const SCOPES: [(Flags, Scope); 5] = [
    (
        Flags::COHERENT
            .union(Flags::VOLATILE)
            .union(Flags::QUEUE_FAMILY_COHERENT),
        Scope::QueueFamily,
    ),
    (Flags::DEVICE_COHERENT, Scope::Device),
    (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
    (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
    (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
];

/// What the Vulkan memory model wants said at an access.
#[derive(Default)]
struct Sharing {
    /// The scope that a write is made available to, or a read visible from.
    scope: Option<Scope>,
    non_private: bool,
    volatile: bool,
}

impl Lowering<'_> {
    fn sharing(&self, flags: Flags) -> Sharing {
        if !self.module.vulkan_memory_model {
            return Sharing::default();
        }
        let scope = SCOPES
            .iter()
            .find(|row| flags.intersects(row.0))
            .map(|row| row.1);
        Sharing {
            scope,
            non_private: scope.is_some() || flags.contains(Flags::NON_PRIVATE),
            volatile: flags.contains(Flags::VOLATILE),
        }
    }

    pub(super) fn device_scope(&self) -> Scope {
        if self.module.vulkan_memory_model {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    /// The mask and what follows it, or nothing.
    pub(super) fn memory_operands(&mut self, place: &Place, access: Access) -> Operands {
        let sharing = match place.class {
            StorageClass::Function | StorageClass::Private => return Operands::new(),
            class
                if class != StorageClass::PhysicalStorageBuffer
                    && !self.module.vulkan_memory_model
                    && place.flags.is_empty() =>
            {
                return Operands::new();
            }
            StorageClass::Workgroup => self.sharing(place.flags | Flags::WORKGROUP_COHERENT),
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer => self.sharing(place.flags),
            StorageClass::UniformConstant => Sharing::default(),
            _ => Sharing {
                volatile: self.sharing(place.flags).volatile,
                ..Sharing::default()
            },
        };
        let is_physical = place.class == StorageClass::PhysicalStorageBuffer;
        let bits = [
            (
                sharing.volatile || is_physical && place.flags.contains(Flags::VOLATILE),
                MemoryAccess::Volatile,
            ),
            (is_physical, MemoryAccess::Aligned),
            (
                place.flags.contains(Flags::NONTEMPORAL)
                    && place.class != StorageClass::UniformConstant,
                MemoryAccess::Nontemporal,
            ),
            (
                sharing.scope.is_some() && access == Access::Write,
                MemoryAccess::MakePointerAvailable,
            ),
            (
                sharing.scope.is_some() && access == Access::Read,
                MemoryAccess::MakePointerVisible,
            ),
            (sharing.non_private, MemoryAccess::NonPrivatePointer),
        ];
        let mask: u32 = bits.iter().filter(|bit| bit.0).map(|bit| bit.1.0).sum();
        // No access is less aligned than its own scalars.
        let scalar = Layout {
            packing: Packing::Scalar,
            order: Default::default(),
        };
        let least = if is_physical {
            self.types.measurer.footprint(place.ty, scalar).alignment as u32
        } else {
            1
        };
        let mut operands: Operands = (mask != 0).then_some(mask.into()).into_iter().collect();
        operands.extend(is_physical.then_some(place.alignment.max(least).into()));
        operands.extend(sharing.scope.map(|scope| self.module.uint(scope.0).into()));
        operands
    }

    /// The image operands of a storage image with these qualifiers, and the scope that one of them
    /// takes.
    pub(super) fn texel_operands(&self, flags: Flags, access: Access) -> (u32, Option<Scope>) {
        let sharing = self.sharing(flags);
        let bits = [
            (
                sharing.scope.is_some() && access == Access::Write,
                ImageOperands::MakeTexelAvailable,
            ),
            (
                sharing.scope.is_some() && access == Access::Read,
                ImageOperands::MakeTexelVisible,
            ),
            (sharing.non_private, ImageOperands::NonPrivateTexel),
            (sharing.volatile, ImageOperands::VolatileTexel),
            (
                flags.contains(Flags::NONTEMPORAL) && self.module.target.has_spirv(6),
                ImageOperands::Nontemporal,
            ),
        ];
        (
            bits.iter().filter(|bit| bit.0).map(|bit| bit.1.0).sum(),
            sharing.scope,
        )
    }
}

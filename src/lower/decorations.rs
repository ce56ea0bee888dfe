//! The decorations that follow from qualifiers.

use super::{Lowering, Operands, variables::is_external};
use crate::{
    codes::{Capability, Decoration, StorageClass},
    ir::Id,
    tree::{Flags, LayoutKey, Qualifiers, Storage},
};

const NUMBERED: [(LayoutKey, Decoration); 10] = [
    (LayoutKey::Location, Decoration::Location),
    (LayoutKey::Component, Decoration::Component),
    (LayoutKey::Index, Decoration::Index),
    (LayoutKey::Set, Decoration::DescriptorSet),
    (LayoutKey::Binding, Decoration::Binding),
    (LayoutKey::Stream, Decoration::Stream),
    (LayoutKey::XfbBuffer, Decoration::XfbBuffer),
    (LayoutKey::XfbOffset, Decoration::Offset),
    (
        LayoutKey::InputAttachmentIndex,
        Decoration::InputAttachmentIndex,
    ),
    (
        LayoutKey::SecondaryViewOffset,
        Decoration::SecondaryViewportRelativeNV,
    ),
];

const OF_INTERFACE: [(Flags, Decoration); 14] = [
    (Flags::INVARIANT, Decoration::Invariant),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::FLAT, Decoration::Flat),
    (Flags::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Flags::EXPLICIT_INTERPOLATION, Decoration::ExplicitInterpAMD),
    (Flags::PER_VERTEX, Decoration::PerVertexKHR),
    (Flags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Flags::PER_VIEW, Decoration::PerViewNV),
    (Flags::PER_TASK, Decoration::PerTaskNV),
    (Flags::PATCH, Decoration::Patch),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PASSTHROUGH, Decoration::PassthroughNV),
    (Flags::VIEWPORT_RELATIVE, Decoration::ViewportRelativeNV),
    (Flags::OVERRIDE_COVERAGE, Decoration::OverrideCoverageNV),
];

const OF_MEMORY: [(Flags, Decoration); 5] = [
    (Flags::READ_ONLY, Decoration::NonWritable),
    (Flags::WRITE_ONLY, Decoration::NonReadable),
    (Flags::RESTRICT, Decoration::Restrict),
    (
        Flags::ANY_COHERENT.union(Flags::VOLATILE),
        Decoration::Coherent,
    ),
    (Flags::VOLATILE, Decoration::Volatile),
];

impl Lowering<'_> {
    /// Gives whether anything is captured in the buffer.
    fn decorate_stride(&mut self, target: Id, buffer: u32) -> bool {
        let stride = self
            .unit
            .feedback_strides
            .iter()
            .find(|row| row.0 == buffer);
        stride
            .map(|row| {
                self.module
                    .decorate(target, None, Decoration::XfbStride, &[row.1.into()])
            })
            .is_some()
    }

    /// The decorations that follow from the qualifiers of a variable, or of a member of a block in
    /// `storage`.
    pub(super) fn decorate(
        &mut self,
        target: Id,
        member: Option<u32>,
        qualifiers: &Qualifiers,
        storage: Storage,
    ) {
        if let Some(builtin) = qualifiers.builtin {
            self.module
                .decorate(target, member, Decoration::BuiltIn, &[builtin.0.into()]);
        }
        for annotation in &qualifiers.annotations {
            let operands: Operands = annotation
                .operands
                .iter()
                .map(|&operand| self.spelled_operand(operand))
                .collect();
            self.module
                .decorate(target, member, annotation.decoration, &operands);
        }
        if !is_external(storage) {
            return;
        }
        for &(key, value) in qualifiers.layout() {
            let applies = match key {
                LayoutKey::Stream => self.usage.has_streams && member.is_none(),
                LayoutKey::XfbBuffer => member.is_none() && self.decorate_stride(target, value),
                LayoutKey::Set | LayoutKey::Binding => member.is_none(),
                LayoutKey::Location if storage == Storage::Uniform => {
                    !self.module.target.is_vulkan()
                }
                // A payload's location only names it in calls, and only NVIDIA's instructions take
                // that.
                LayoutKey::Location => {
                    storage.is_stage_io()
                        || self.unit.capabilities.contains(&Capability::RayTracingNV)
                        || storage == Storage::Class(StorageClass::TileImageEXT)
                }
                _ => true,
            };
            if let Some(&(_, decoration)) =
                NUMBERED.iter().find(|row| row.0 == key).filter(|_| applies)
            {
                self.module
                    .decorate(target, member, decoration, &[value.into()]);
            }
        }
        // The Vulkan memory model says the last two at each access instead.
        let of_memory = &OF_MEMORY[..if self.module.vulkan_memory_model {
            3
        } else {
            5
        }];
        let table = match storage {
            Storage::Input | Storage::Output => &OF_INTERFACE[..],
            Storage::Uniform if member.is_some() => &[],
            Storage::Uniform
            | Storage::Buffer
            | Storage::Class(StorageClass::TileAttachmentQCOM) => of_memory,
            _ => &[],
        };
        for &(_, decoration) in table.iter().filter(|row| qualifiers.has(row.0)) {
            self.module.decorate(target, member, decoration, &[]);
        }
    }
}

//! The needs of image types, of texel accesses, and of arrays of descriptors.

use super::Features;
use crate::{
    codes::{Capability, Decoration, Dim, ImageFormat, ImageOperands, Op, StorageClass},
    ir::{Id, ImageType},
};

impl Features<'_> {
    pub(super) fn image_type(&mut self, ty: Id) {
        let Some(image) = self.module.image(ty) else {
            return;
        };
        match (image.dim, image.storage) {
            (Dim::Dim1D, true) => self.require(Capability::Image1D),
            (Dim::DimRect, true) => self.require(Capability::ImageRect),
            (Dim::DimBuffer, true) => self.require(Capability::ImageBuffer),
            (Dim::DimCube, true) => self.require_if(image.arrayed, Capability::ImageCubeArray),
            (Dim::DimCube, false) => self.require_if(image.arrayed, Capability::SampledCubeArray),
            (Dim::Dim2D, true) if image.multisampled => {
                self.require(Capability::StorageImageMultisample);
                self.require_if(image.arrayed, Capability::ImageMSArray);
            }
            _ => {}
        }
        match (self.module[image.texel].op, self.module.width(image.texel)) {
            (Op::TypeInt, 64) => self.require(Capability::Int64ImageEXT),
            (Op::TypeFloat, 16) => self.require(Capability::Float16ImageAMD),
            _ => {}
        }
    }

    pub(super) fn texel_access(&mut self, id: Id, without_format: Capability) {
        let module = self.module;
        let image = module
            .id_operands(id)
            .next()
            .and_then(|image| module.image(module.type_of(image)));
        let unknown = |image: ImageType| {
            image.format == ImageFormat::Unknown && image.dim != Dim::DimSubpassData
        };
        self.require_if(image.is_some_and(unknown), without_format);
        self.require_if(
            module.image_operand(id, ImageOperands::Lod).is_some(),
            Capability::ImageReadWriteLodAMD,
        );
    }

    /// What it takes to index an array of descriptors by a value.
    pub(super) fn indexing(
        &self,
        class: StorageClass,
        element: Id,
        non_uniform: bool,
    ) -> Option<Capability> {
        use Capability as C;
        let image = self
            .module
            .image(element)
            .map(|image| (image.dim, image.storage));
        let is_storage = class == StorageClass::StorageBuffer
            || self.decorated.block(element) == Some(Decoration::BufferBlock);
        let (uniformly, otherwise) = match (image, self.module[element].op) {
            (Some((Dim::DimSubpassData, _)), _) => (
                Some(C::InputAttachmentArrayDynamicIndexing),
                C::InputAttachmentArrayNonUniformIndexing,
            ),
            (Some((Dim::DimBuffer, true)), _) => (
                Some(C::StorageTexelBufferArrayDynamicIndexing),
                C::StorageTexelBufferArrayNonUniformIndexing,
            ),
            (Some((Dim::DimBuffer, false)), _) => (
                Some(C::UniformTexelBufferArrayDynamicIndexing),
                C::UniformTexelBufferArrayNonUniformIndexing,
            ),
            (Some((_, true)), _) => (None, C::StorageImageArrayNonUniformIndexing),
            (Some(_), _) | (_, Op::TypeSampler) => (None, C::SampledImageArrayNonUniformIndexing),
            (_, Op::TypeStruct) if is_storage => (None, C::StorageBufferArrayNonUniformIndexing),
            (_, Op::TypeStruct) => (None, C::UniformBufferArrayNonUniformIndexing),
            (_, Op::TypeTensorARM) => (
                Some(C::StorageTensorArrayDynamicIndexingARM),
                C::StorageTensorArrayNonUniformIndexingARM,
            ),
            _ => return None,
        };
        if non_uniform {
            Some(otherwise)
        } else {
            uniformly.filter(|_| self.module.target.is_vulkan())
        }
    }
}

//! The types of textures and typed buffers.

use super::objects::Access;
use crate::{
    codes::{Dim, ImageFormat},
    hlsl::sema::Sema,
    tree::{Class, Image, ImageUse, Scalar, Shape, Type, TypeId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layers {
    One,
    Array,
    Samples,
    SampleArray,
}

impl Sema<'_> {
    /// A texel of 16 bits is read and written as one of 32, which is all that Vulkan has.
    pub(super) fn image_type(
        &mut self,
        access: Access,
        dim: Dim,
        layers: Layers,
        texel: TypeId,
    ) -> Result<TypeId, &'static str> {
        const WANTED: &str = "up to four numbers of any type but `double`";
        let (spelled, size) = match texel.numeric() {
            Some((scalar, shape)) if scalar == Scalar::F64 || shape.components() > 4 => {
                return Err(WANTED);
            }
            Some((scalar, shape)) => (scalar, shape.components()),
            None if !self.conventions.allows_struct_texels => return Err(WANTED),
            None => self.struct_texel(texel).ok_or(WANTED)?,
        };
        let scalar = match spelled {
            Scalar::F16 => Scalar::Min16Float,
            Scalar::I16 => Scalar::Min16Int,
            Scalar::U16 => Scalar::Min16Uint,
            Scalar::Bool => Scalar::U32,
            other => other,
        };
        // Functions are overloaded on textures of `float` and of `float1`.
        let shape = texel.shape().filter(|_| !texel.is_matrix());
        let plain = TypeId::new(scalar, shape.unwrap_or(Shape::of(size)));
        let usage = match access {
            Access::Read if self.dialect.options.hlsl.combine_samplers && dim != Dim::DimBuffer => {
                ImageUse::Combined
            }
            Access::Read => ImageUse::Texture,
            Access::Write | Access::Ordered => ImageUse::Storage,
            Access::Combined => ImageUse::Combined,
        };
        let has_format = dim != Dim::DimSubpassData
            && (usage == ImageUse::Storage || dim == Dim::DimBuffer)
            && !self.dialect.options.codegen.unknown_image_format;
        Ok(self.b.unit.types.intern(Type::Image(Image {
            usage,
            dim,
            arrayed: matches!(layers, Layers::Array | Layers::SampleArray),
            multisampled: matches!(layers, Layers::Samples | Layers::SampleArray),
            depth: if access == Access::Combined {
                0
            } else {
                self.conventions.image_depth
            },
            // Textures of different structs are different types.
            texel: self
                .facts
                .record(texel)
                .map_or(plain, |record| plain.tagged(record.context.index())),
            format: if has_format {
                self.implied_format(spelled, size)
            } else {
                ImageFormat::Unknown
            },
            external: false,
        })))
    }

    /// What the source sees of a value that was read from a texture: with 16-bit types, 16 bits
    /// again.
    pub fn as_declared(&self, read: TypeId) -> TypeId {
        read.numeric()
            .and_then(|(scalar, shape)| Some(TypeId::new(self.dialect.scalar(scalar)?, shape)))
            .unwrap_or(read)
    }

    /// glslang lets a texel be a struct of up to four components, which reads convert to.
    fn struct_texel(&self, texel: TypeId) -> Option<(Scalar, u8)> {
        let types = &self.b.unit.types;
        Some((
            types
                .as_struct(texel)?
                .members
                .first()?
                .ty
                .scalar()
                .filter(|&scalar| scalar != Scalar::F64)?,
            types.scalar_count(texel, 4)? as u8,
        ))
    }

    fn implied_format(&self, scalar: Scalar, size: u8) -> ImageFormat {
        use ImageFormat as F;
        let is_short = self.conventions.short_texels_have_short_formats
            && (scalar.bits() == 16 || scalar.is_relaxed() || scalar == Scalar::Half32);
        let [one, two, four] = match (scalar.class(), scalar.bits(), is_short) {
            (Class::Signed, 64, _) => [F::R64i, F::Unknown, F::Unknown],
            (_, 64, _) => [F::R64ui, F::Unknown, F::Unknown],
            (Class::Float, _, true) => [F::R16f, F::Rg16f, F::Rgba16f],
            (Class::Float, _, false) => [F::R32f, F::Rg32f, F::Rgba32f],
            (Class::Signed, _, true) => [F::R16i, F::Rg16i, F::Rgba16i],
            (Class::Signed, _, false) => [F::R32i, F::Rg32i, F::Rgba32i],
            (_, _, true) => [F::R16ui, F::Rg16ui, F::Rgba16ui],
            (_, _, false) => [F::R32ui, F::Rg32ui, F::Rgba32ui],
        };
        match size {
            1 => one,
            2 => two,
            3 if !self.conventions.pads_three_component_formats => F::Unknown,
            _ => four,
        }
    }
}

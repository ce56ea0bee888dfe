//! Types as each language spells them, for messages.

use super::{Image, ImageUse, Length, Opaque, Scalar, Shape, Type, TypeArgument, TypeId, Unit};
use crate::{codes::Dim, options::Language, source::Names};

impl Scalar {
    /// What GLSL puts before `vec`, `mat` and `sampler`.
    pub fn glsl_prefix(self) -> &'static str {
        match self.machine() {
            Self::Bool => "b",
            Self::I8 => "i8",
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i",
            Self::U32 => "u",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::F16 => "f16",
            Self::F64 => "d",
            Self::BF16 => "bf16",
            Self::E5M2 => "fe5m2",
            Self::E4M3 => "fe4m3",
            Self::E3M2 => "fe3m2",
            Self::E2M3 => "fe2m3",
            Self::E2M1 => "fe2m1",
            Self::UE8M0 => "fue8m0",
            Self::MxInt8 => "fmxint8",
            _ => "",
        }
    }

    pub fn glsl_name(self, shape: Shape) -> String {
        let prefix = self.glsl_prefix();
        match shape {
            Shape::Scalar => self.name().into(),
            Shape::Vector(size) => format!("{prefix}vec{size}"),
            Shape::Matrix { columns, rows } if columns == rows => format!("{prefix}mat{rows}"),
            Shape::Matrix { columns, rows } => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

impl Image {
    fn dim_name(&self) -> &'static str {
        match self.dim {
            Dim::Dim1D => "1D",
            Dim::Dim2D => "2D",
            Dim::Dim3D => "3D",
            Dim::DimCube => "Cube",
            Dim::DimRect => "2DRect",
            Dim::DimBuffer => "Buffer",
            _ => "",
        }
    }

    fn suffix(&self) -> String {
        let multisampled = if self.multisampled { "MS" } else { "" };
        let arrayed = if self.arrayed { "Array" } else { "" };
        format!("{}{multisampled}{arrayed}", self.dim_name())
    }

    pub fn glsl_name(&self) -> String {
        let prefix = self.texel.scalar().map_or("", Scalar::glsl_prefix);
        let noun = match (self.dim, self.usage) {
            _ if self.external => return "samplerExternalOES".into(),
            (Dim::DimSubpassData, _) => "subpassInput",
            (Dim::DimTileImageDataEXT, _) => "attachmentEXT",
            (_, ImageUse::Texture) => "texture",
            (_, ImageUse::Combined) => "sampler",
            (_, ImageUse::Storage) => "image",
        };
        let shadow = if self.is_shadow() { "Shadow" } else { "" };
        format!("{prefix}{noun}{}{shadow}", self.suffix())
    }

    fn hlsl_name(&self) -> String {
        let writable = if self.usage == ImageUse::Storage {
            "RW"
        } else {
            ""
        };
        match self.dim {
            Dim::DimSubpassData => format!("SubpassInput{}", self.suffix()),
            Dim::DimBuffer => format!("{writable}Buffer"),
            _ => format!("{writable}Texture{}", self.suffix()),
        }
    }
}

impl Unit {
    pub fn type_name(&self, ty: TypeId, names: &Names) -> String {
        let glsl = self.origin.language == Language::Glsl;
        let pick = |in_glsl: &str, in_hlsl: &str| if glsl { in_glsl } else { in_hlsl }.to_owned();
        match self.types.get(ty) {
            Type::Error => "?".into(),
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Numeric(scalar, shape) if glsl => scalar.glsl_name(shape),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name().into(),
            Type::Numeric(scalar, Shape::Vector(size)) => format!("{}{size}", scalar.name()),
            Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                format!("{}{columns}x{rows}", scalar.name())
            }
            Type::Array(..) => {
                let dimensions = std::iter::successors(self.types.as_array(ty), |&(element, _)| {
                    self.types.as_array(element)
                });
                dimensions.fold(
                    self.type_name(self.types.innermost(ty), names),
                    |name, (_, length)| match length {
                        Length::Known(extent) => format!("{name}[{}]", extent.value),
                        _ => name + "[]",
                    },
                )
            }
            Type::Struct(id) | Type::Reference(id) => names[self.types[id].name].into(),
            // DXC's name for the block is `type.StructuredBuffer.Light`.
            Type::Buffer(buffer) => {
                let name = names[self.types[buffer.block].name].trim_start_matches("type.");
                name.split_once('.')
                    .map_or(name.into(), |(kind, element)| format!("{kind}<{element}>"))
            }
            Type::Image(image) if glsl => image.glsl_name(),
            Type::Image(image) => format!(
                "{}<{}>",
                image.hlsl_name(),
                self.type_name(image.texel, names)
            ),
            Type::Sampler { comparison: false } => pick("sampler", "SamplerState"),
            Type::Sampler { comparison: true } => pick("samplerShadow", "SamplerComparisonState"),
            Type::Opaque(Opaque::AtomicCounter) => "atomic_uint".into(),
            Type::Opaque(Opaque::AccelerationStructure) => pick(
                "accelerationStructureEXT",
                "RaytracingAccelerationStructure",
            ),
            Type::Opaque(Opaque::RayQuery) => pick("rayQueryEXT", "RayQuery"),
            Type::Opaque(Opaque::FlaggedRayQuery(flags)) => format!("RayQuery<{flags}>"),
            Type::Opaque(Opaque::HitObjectNv) => "hitObjectNV".into(),
            Type::Opaque(Opaque::HitObject) => "hitObjectEXT".into(),
            Type::Parametric(_) => self.parametric_name(ty, names),
        }
    }

    fn parametric_name(&self, ty: TypeId, names: &Names) -> String {
        let Some(definition) = self.types.parametric(ty) else {
            return String::new();
        };
        let arguments: Vec<_> = definition
            .arguments
            .iter()
            .map(|argument| match *argument {
                TypeArgument::Type(ty) | TypeArgument::Stored(ty, _) => self.type_name(ty, names),
                TypeArgument::Constant(_, extent) => extent.value.to_string(),
                TypeArgument::Literal(word) => word.to_string(),
            })
            .collect();
        format!("{}<{}>", &names[definition.name], arguments.join(", "))
    }
}

//! The names that HLSL has before a shader declares any.

use super::{
    dialect::Dialect,
    intrinsics::{Atomic, Intrinsic, Intrinsic as I},
    types::{Access, BufferKind, Generic, Generic as G, Layers},
    work_graphs::{Launch, NodeObject, Visibility},
};
use crate::{
    builtins::{HLSL_FUNCTIONS, NeedsId, Table, table},
    codes::{BuiltIn, Dim, ExecutionMode},
    tree::{Scalar, Scalar as S, Shape, TypeId},
};

#[derive(Clone, Copy)]
pub enum Predeclared {
    Scalar(Scalar),
    /// A scalar's name with a shape after it.
    Shaped(Scalar, Shape),
    Type(Generic),
    Constant(u32),
    /// A descriptor heap, and whether it is the one of samplers.
    Heap(bool),
    Intrinsic(Intrinsic),
    Unsupported(Feature),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    SamplerFeedback,
    Reordering,
    TessFactors,
    Direct3D9,
    NotInVulkan,
}

impl Feature {
    /// Says why a name cannot be used.
    pub fn refusal(self, name: &str) -> String {
        let feature = match self {
            Self::NotInVulkan => return format!("`{name}` has no equivalent in Vulkan"),
            Self::Direct3D9 => {
                return format!(
                    "`{name}` is Direct3D 9's; use a texture's `Sample` \
                     methods, or glslang's `--hlsl-dx9-compatible`"
                );
            }
            Self::SamplerFeedback => "sampler feedback",
            Self::Reordering => "the `dx` namespace of Shader Model 6.9",
            Self::TessFactors => "the helpers for tessellation factors",
        };
        format!("`{name}` belongs to {feature}, which shaderc-rs does not support")
    }
}

const UINT3: TypeId = TypeId::vector(Scalar::U32, 3);
const FLOAT2: TypeId = TypeId::vector(Scalar::F32, 2);
pub const FLOAT4: TypeId = TypeId::vector(Scalar::F32, 4);
pub const FLOAT3: TypeId = TypeId::vector(Scalar::F32, 3);
pub const FLOAT4X3: TypeId = TypeId::new(
    Scalar::F32,
    Shape::Matrix {
        columns: 4,
        rows: 3,
    },
);

static NAMES: Table<Predeclared> = {
    use Predeclared::*;
    table!("hlsl_names")
};

/// A function that is only rows is [`Intrinsic::Rows`].
pub fn find(name: &str, dialect: &Dialect) -> Option<(NeedsId, Predeclared)> {
    let listed = |name| {
        NAMES
            .get(name)
            .iter()
            .copied()
            .find(|row| dialect.has(row.0))
    };
    let shaped = || {
        let (stem, shape) = split_shape(name)?;
        match listed(stem)? {
            (needs, Predeclared::Scalar(scalar)) => {
                Some((needs, Predeclared::Shaped(scalar, shape)))
            }
            _ => None,
        }
    };
    let function = || {
        let &(needs, _) = HLSL_FUNCTIONS
            .get(name)
            .iter()
            .find(|row| dialect.has(row.0))?;
        Some((needs, Predeclared::Intrinsic(Intrinsic::Rows)))
    };
    listed(name).or_else(shaped).or_else(function)
}

fn split_shape(name: &str) -> Option<(&str, Shape)> {
    match *name.as_bytes() {
        [.., columns @ b'1'..=b'4', b'x', rows @ b'1'..=b'4'] => Some((
            &name[..name.len() - 3],
            Shape::Matrix {
                columns: columns - b'0',
                rows: rows - b'0',
            },
        )),
        [.., size @ b'1'..=b'4'] => Some((&name[..name.len() - 1], Shape::Vector(size - b'0'))),
        _ => None,
    }
}

/// Whether the parser should take a name for a type, in whichever namespace it is.
pub fn is_type(name: &str, dialect: &Dialect) -> bool {
    match find(name, dialect) {
        Some((_, found)) => matches!(
            found,
            Predeclared::Scalar(_)
                | Predeclared::Shaped(..)
                | Predeclared::Type(_)
                | Predeclared::Unsupported(_)
        ),
        None => TYPES_IN_NAMESPACES.contains(&name) || name.starts_with("SampledTexture"),
    }
}

const TYPES_IN_NAMESPACES: [&str; 8] = [
    "BufferPointer",
    "SpirvType",
    "SpirvOpaqueType",
    "integral_constant",
    "Literal",
    "ext_result_id",
    "ext_type",
    "is_same",
];

/// Every name, for suggestions. Those in `vk` start with `vk.`.
pub fn names(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
    const COMMON_SHAPES: [&str; 11] = [
        "float2", "float3", "float4", "float3x3", "float4x4", "int2", "int3", "int4", "uint2",
        "uint3", "uint4",
    ];
    let all = NAMES
        .iter()
        .map(|row| row.0)
        .chain(HLSL_FUNCTIONS.iter().map(|row| row.0));
    all.filter(|name| {
        !matches!(
            find(name, dialect),
            None | Some((
                _,
                Predeclared::Unsupported(_) | Predeclared::Intrinsic(I::Absent(..))
            ))
        )
    })
    .chain(COMMON_SHAPES)
}

//! What an application must know to use a module, read from its words.

mod index;
mod interface;
mod json;
mod types;

pub(crate) use interface::interface;

use crate::options::Stage;

/// A module's interface. A name is empty if the module does not keep it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// In the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// The descriptors, by set and then binding.
    pub resources: Vec<Resource>,
    /// The blocks of push constants. An entry point uses at most one.
    pub push_constants: Vec<Variable>,
    /// By id.
    pub specialisation_constants: Vec<SpecialisationConstant>,
    /// The structs and blocks that the types above name, by [`TypeKind::Struct`].
    pub structs: Vec<Struct>,
}

/// A function at which a stage starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name by which a pipeline chooses it.
    pub name: String,
    /// None for an OpenCL kernel.
    pub stage: Option<Stage>,
    /// The invocations in `x`, `y` and `z`, for a stage that has workgroups.
    pub workgroup_size: Option<[Length; 3]>,
    /// By location, and then the built-in ones.
    pub inputs: Vec<Variable>,
    /// By location, and then the built-in ones.
    pub outputs: Vec<Variable>,
}

/// An input, an output or a block of push constants.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// The variable's own name. A block's name is that of its struct.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: Option<u32>,
    /// SPIR-V's name for the built-in that it is, such as `Position`.
    pub built_in: Option<&'static str>,
}

/// A descriptor, or an array of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    /// The variable's own name. A block's name is that of its struct.
    pub name: String,
    /// What to bind to it.
    pub kind: DescriptorType,
    /// Its block, image or other type, with the dimensions of an array of descriptors.
    pub ty: Type,
    /// Its descriptor set, or 0.
    pub set: u32,
    /// Its binding, or 0.
    pub binding: u32,
    /// The index of an input attachment.
    pub input_attachment: Option<u32>,
    /// Whether the shader may read it.
    pub readable: bool,
    /// Whether the shader may write it.
    pub writable: bool,
}

/// A descriptor's type, named as in `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DescriptorType {
    /// A sampler alone.
    Sampler,
    /// An image with its sampler.
    CombinedImageSampler,
    /// An image that is sampled with a separate sampler.
    SampledImage,
    /// An image that is read and written by texel.
    StorageImage,
    /// A formatted buffer that is only read.
    UniformTexelBuffer,
    /// A formatted buffer that is read and written.
    StorageTexelBuffer,
    /// A block that is only read.
    UniformBuffer,
    /// A block that is read and written.
    StorageBuffer,
    /// An attachment of the render pass.
    InputAttachment,
    /// A scene for rays.
    AccelerationStructure,
    /// A tensor.
    Tensor,
    /// OpenGL's atomic counter.
    AtomicCounter,
    /// OpenGL's uniform outside a block, or a type that we do not know.
    Other,
}

/// A constant that a pipeline can set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecialisationConstant {
    /// Its name.
    pub name: String,
    /// Its `constantID`.
    pub id: u32,
    /// A scalar type.
    pub ty: Type,
    /// Its value if the pipeline sets none.
    pub default: Value,
}

/// A scalar's value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Of a boolean.
    Bool(bool),
    /// Of an integer, signed or not.
    Int(i128),
    /// Of a float.
    Float(f64),
}

/// A struct or a block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: String,
    /// In the order of their declarations.
    pub members: Vec<Member>,
    /// The bytes up to the end of its last member, if it has a layout. A runtime array counts as
    /// empty.
    pub size: Option<u64>,
}

/// A member of a struct or a block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// In bytes from the start of its struct, if that has a layout.
    pub offset: Option<u32>,
    /// The bytes from one column of a matrix to the next; or from one row, if it is `row_major`.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored row by row, in SPIR-V's sense. HLSL's `column_major` is.
    pub row_major: bool,
    /// Its location, in a block of inputs or outputs.
    pub location: Option<u32>,
    /// SPIR-V's name for the built-in that it is.
    pub built_in: Option<&'static str>,
}

/// A type, or an array of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type {
    /// As GLSL spells it, without array dimensions: `vec3`, `usampler2DArray`, or a struct's name.
    pub name: String,
    /// What it is, under its array dimensions.
    pub kind: TypeKind,
    /// The outermost first. There are none if it is no array.
    pub dimensions: Vec<Dimension>,
}

/// What a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// A scalar, a vector or a matrix.
    Numeric {
        /// What each component is.
        scalar: ScalarKind,
        /// The width of a component.
        bits: u32,
        /// The components of a vector or of a column; 1 for a scalar.
        rows: u32,
        /// The columns of a matrix; otherwise 1.
        columns: u32,
    },
    /// By its index in [`Reflection::structs`].
    Struct(usize),
    /// The 64-bit address of something; of a struct if there is an index.
    Address(Option<usize>),
    /// An image, with or without a sampler.
    Image {
        /// SPIR-V's name for a storage image's format, such as `Rgba8`, if the module states one.
        format: Option<&'static str>,
    },
    /// Any other type.
    Opaque,
}

/// What a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScalarKind {
    /// A boolean, which counts as 32 bits.
    Bool,
    /// A signed integer.
    Signed,
    /// An unsigned integer.
    Unsigned,
    /// A float.
    Float,
}

/// One dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dimension {
    /// Its elements.
    pub length: Length,
    /// The bytes from one element to the next, if it has a layout.
    pub stride: Option<u32>,
}

/// The length of an array, or a side of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    /// The module states it.
    Fixed(u32),
    /// It is a specialisation constant.
    Specialised {
        /// The constant's id.
        id: u32,
        /// Its value if the pipeline sets none.
        default: u32,
    },
    /// It is computed from specialisation constants.
    Computed,
    /// It follows from what is bound.
    Runtime,
}

impl Length {
    /// The length if the pipeline sets no constants, where the module tells.
    pub fn default_value(self) -> Option<u32> {
        match self {
            Self::Fixed(value) | Self::Specialised { default: value, .. } => Some(value),
            Self::Computed | Self::Runtime => None,
        }
    }
}

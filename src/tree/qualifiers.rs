//! What a declaration says beside its type.

use smallvec::SmallVec;

use super::{BindingSource, Operand};
use crate::codes::{BuiltIn, Decoration, ImageFormat, StorageClass};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Qualifiers {
    pub storage: Storage,
    pub precision: Precision,
    pub flags: Flags,
    pub builtin: Option<BuiltIn>,
    pub packing: Option<Packing>,
    pub matrix_order: Option<MatrixOrder>,
    /// As the source states it. The variable's image type holds what the module gets.
    pub format: Option<ImageFormat>,
    pub binding_source: Option<BindingSource>,
    layout: SmallVec<[(LayoutKey, u32); 2]>,
    pub annotations: Vec<Annotation>,
    pub inferred: Inferred,
    /// For the dump alone, which shows a block's packing and offsets unless they are inherited.
    pub dumps_packing: bool,
}

/// What a front end found out about a declaration, and no source can state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inferred {
    /// Declared by the language, and not by the source.
    pub is_predeclared: bool,
    /// The source reads or writes it.
    pub is_used: bool,
    /// A member of a built-in block that the module leaves out, since its extension is not enabled.
    pub is_omitted: bool,
    /// An array that the source gives no size, and that is as long as its uses need.
    pub is_sized_by_use: bool,
    /// A word of bit-fields that `sizeof` counts as part of the one before.
    pub shares_word: bool,
    /// A block in one of glslang's packings that relaxes only the structs inside it.
    pub has_strict_members: bool,
}

/// A decoration that the source spells out.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub decoration: Decoration,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    #[default]
    Local,
    /// A global that each invocation has its own copy of.
    Private,
    /// Has no storage: see [`super::Variable::value`]. With [`Flags::SPECIALISED`], a
    /// specialisation constant.
    Constant,
    ParameterIn,
    ParameterOut,
    ParameterInOut,
    /// The argument itself, not a copy: HLSL's `this`, and operands of inline SPIR-V.
    ParameterReference,
    Input,
    Output,
    /// Uniform blocks, and every descriptor but a storage block.
    Uniform,
    /// A storage block.
    Buffer,
    PushConstant,
    Workgroup,
    TaskPayload,
    ShaderRecord,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    /// A view of a descriptor heap, from the byte that [`super::Variable::value`] gives.
    ResourceHeap,
    SamplerHeap,
    /// Any other class.
    Class(StorageClass),
}

impl Storage {
    pub fn is_parameter(self) -> bool {
        matches!(
            self,
            Self::ParameterIn
                | Self::ParameterOut
                | Self::ParameterInOut
                | Self::ParameterReference
        )
    }

    pub fn writes_to_caller(self) -> bool {
        self.is_parameter() && self != Self::ParameterIn
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Self::ResourceHeap | Self::SamplerHeap)
    }

    pub fn is_stage_io(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Low | Self::Medium)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// OpenGL's two layouts that the driver chooses.
    Shared,
    Packed,
    Std140,
    Std430,
    Scalar,
    /// std140 and std430, but a vector is aligned to its component unless it would straddle 16
    /// bytes.
    Relaxed140,
    Relaxed430,
    /// As those, but a struct is as large as in std140 or std430. In the first, a member may also
    /// start in the padding that ends an array of numbers or a matrix.
    Glslang140,
    Glslang430,
    /// Direct3D's constant buffers: as `Relaxed140`, with no padding after an aggregate's last
    /// part.
    DirectXConstants,
    /// Direct3D's structured buffers: as `Scalar`, with a struct's size rounded to its alignment.
    DirectXStructured,
    /// HLSL's `sizeof`: as that, but bit-fields of one width share a word whatever their signs.
    SizeOf,
}

/// In SPIR-V's sense, which is the opposite of HLSL's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    #[default]
    Column,
    Row,
}

/// A qualifier that has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayoutKey {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Stream,
    Offset,
    Align,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    InputAttachmentIndex,
    ConstantId,
    ReferenceAlign,
    SecondaryViewOffset,
    /// The bytes that each descriptor takes in a heap.
    DescriptorSize,

    /// How many consecutive bindings the resources of a split HLSL global need: on the first, all;
    /// on the rest, 0.
    BindingRun,
}

bitflags::bitflags! {
    /// The qualifiers that have no value, as the source states or inherits them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u64 {
        const INVARIANT = 1;
        const PRECISE = 1 << 1;
        const CENTROID = 1 << 2;
        const SMOOTH = 1 << 3;
        const FLAT = 1 << 4;
        const NO_PERSPECTIVE = 1 << 5;
        const EXPLICIT_INTERPOLATION = 1 << 6;
        const PER_VERTEX = 1 << 7;
        const PER_PRIMITIVE = 1 << 8;
        const PER_VIEW = 1 << 9;
        const PER_TASK = 1 << 10;
        const PATCH = 1 << 11;
        const SAMPLE = 1 << 12;
        const COHERENT = 1 << 13;
        const DEVICE_COHERENT = 1 << 14;
        const QUEUE_FAMILY_COHERENT = 1 << 15;
        const WORKGROUP_COHERENT = 1 << 16;
        const SUBGROUP_COHERENT = 1 << 17;
        const SHADER_CALL_COHERENT = 1 << 18;
        const NON_PRIVATE = 1 << 19;
        const VOLATILE = 1 << 20;
        const NONTEMPORAL = 1 << 21;
        const RESTRICT = 1 << 22;
        const READ_ONLY = 1 << 23;
        const WRITE_ONLY = 1 << 24;
        const SPECIALISED = 1 << 25;
        const NON_UNIFORM = 1 << 26;
        /// A parameter or a local that cannot be assigned, though it is not a constant.
        const IMMUTABLE = 1 << 27;
        /// A parameter of an inline instruction that is passed as a literal.
        const LITERAL = 1 << 28;
        /// Starts as zero, by the variable's own initialiser.
        const ZEROED = 1 << 29;
        const PASSTHROUGH = 1 << 30;
        const VIEWPORT_RELATIVE = 1 << 31;
        const OVERRIDE_COVERAGE = 1 << 32;
        /// A block that is the pointee of a reference type.
        const REFERENCE = 1 << 33;
        /// An array of descriptors that is a view of a heap.
        const DESCRIPTOR_HEAP = 1 << 34;
        /// A block that names a type of descriptor, and is no variable.
        const BUFFER_TYPE = 1 << 35;

        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits() | Self::NO_PERSPECTIVE.bits()
            | Self::EXPLICIT_INTERPOLATION.bits();
        const AUXILIARY = Self::CENTROID.bits() | Self::PATCH.bits() | Self::SAMPLE.bits()
            | Self::PER_VERTEX.bits();
        const ANY_COHERENT = Self::COHERENT.bits() | Self::DEVICE_COHERENT.bits()
            | Self::QUEUE_FAMILY_COHERENT.bits() | Self::WORKGROUP_COHERENT.bits()
            | Self::SUBGROUP_COHERENT.bits() | Self::SHADER_CALL_COHERENT.bits();
        const MEMORY = Self::ANY_COHERENT.bits() | Self::NON_PRIVATE.bits() | Self::VOLATILE.bits()
            | Self::NONTEMPORAL.bits() | Self::RESTRICT.bits()
            | Self::READ_ONLY.bits() | Self::WRITE_ONLY.bits();
    }
}

impl Qualifiers {
    pub fn new(storage: Storage) -> Self {
        Self {
            storage,
            ..Self::default()
        }
    }

    pub fn has(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn get(&self, key: LayoutKey) -> Option<u32> {
        self.layout
            .iter()
            .find(|entry| entry.0 == key)
            .map(|entry| entry.1)
    }

    pub fn set(&mut self, key: LayoutKey, value: u32) {
        match self.layout.binary_search_by_key(&key, |entry| entry.0) {
            Ok(at) => self.layout[at].1 = value,
            Err(at) => self.layout.insert(at, (key, value)),
        }
    }

    pub fn unset(&mut self, key: LayoutKey) {
        self.layout.retain(|entry| entry.0 != key);
    }

    /// The numbered qualifiers, in the order of their keys.
    pub fn layout(&self) -> &[(LayoutKey, u32)] {
        &self.layout
    }
}

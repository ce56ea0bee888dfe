//! How a call of a built-in becomes SPIR-V: the steps of a small stack machine.
//!
//! Lowering runs them on ids, and folding on constants.

use super::Pattern;
use crate::{codes::StorageClass, tree::Storage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Starts the operands of an `Emit` or a `Special`.
    Begin,
    /// Pushes the arguments of a parameter, which may be none or many.
    Argument(u8),
    Literal(u32),
    /// Pushes a `uint` constant.
    Word(u32),
    /// Pushes a constant with that value in every component.
    Constant(Pattern, f64),
    /// Pops a value, and gives it the next number for `Named`.
    Name,
    Named(u8),
    /// Pops a value into an `out` parameter.
    Assign(u8),
    /// With a `second` type that is not void, the result is a struct of the two.
    Emit {
        set: InstructionSet,
        opcodes: [u16; 4],
        ty: Pattern,
        second: Pattern,
    },
    Special(Special, Pattern),
    /// Takes the arguments by their roles.
    Image(ImageOp, Pattern),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Core,
    Glsl,
    Printf,
    DebugBreak,
    AmdBallot,
    AmdGcn,
    AmdMinmax,
    AmdVertex,
}

impl InstructionSet {
    /// The name by which a module imports it.
    pub fn import_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Core => return None,
            Self::Glsl => "GLSL.std.450",
            Self::Printf => "NonSemantic.DebugPrintf",
            Self::DebugBreak => "NonSemantic.DebugBreak",
            Self::AmdBallot => "SPV_AMD_shader_ballot",
            Self::AmdGcn => "SPV_AMD_gcn_shader",
            Self::AmdMinmax => "SPV_AMD_shader_trinary_minmax",
            Self::AmdVertex => "SPV_AMD_shader_explicit_vertex_parameter",
        })
    }
}

/// What no single instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// `(x)`: a scalar in every component of the type.
    Splat,
    /// `(x)`: converted to the type's scalar, as a constructor would.
    Convert,
    /// `(x)`: whether all, or any, of a scalar or vector of booleans is true.
    All,
    Any,
    /// `(a, b)`: for scalars too, and for integers without a capability.
    Dot,
    /// `()`: the widest scope that the memory model gives without a capability.
    DeviceScope,
    /// `(a, b, …)`: a literal with a bit for each operand that is of signed integers, and the bits
    /// of each that is a literal.
    Signedness,
    /// `(x)`: converted to a narrow float, whose largest value stands for any that is larger.
    Saturate,
    /// `(a, b, …)`: the id of the union of constant masks.
    Mask,
    /// `(array, index)`: a pointer to an element.
    Element,
    /// `(array)`: the memory operands of a read, or a write, of a `ref` argument.
    ReadAccess,
    WriteAccess,
    /// `(location)`: the variable at that location.
    Payload,
    CallableData,
    HitObjectAttribute,
    /// `()`: the task payload, if the unit has one.
    TaskPayload,
    /// `(combined, of texture, of sampler?)`: itself, with the variables that it is loaded from
    /// decorated.
    Marked,
    /// `(format, values…)`: the type and the value of a message that a driver can print.
    Message,
    /// `(offset)`: the image operands that say it, whether or not it is constant.
    Offset,
    /// `(combined)`: its image.
    Image,
    /// `(image, coordinate, sample)`: a pointer to a texel of the result's type.
    TexelPointer,
    /// `()`: a tessellation control shader's barrier, which depends on the memory model.
    PatchBarrier,
}

impl Special {
    /// The storages of the variables that it finds by their location.
    pub fn located_storages(self) -> Option<[Storage; 2]> {
        Some(match self {
            Self::Payload => [Storage::RayPayload, Storage::IncomingRayPayload],
            Self::CallableData => [Storage::CallableData, Storage::IncomingCallableData],
            Self::HitObjectAttribute => [
                StorageClass::HitObjectAttributeNV,
                StorageClass::HitObjectAttributeEXT,
            ]
            .map(Storage::Class),
            Self::TaskPayload => [Storage::TaskPayload; 2],
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageOp {
    Sample,
    /// Samples with a projective coordinate.
    Project,
    Gather,
    /// Reads a texel by its integer coordinate, from an image of any use.
    Fetch,
    Write,
    Size,
    Levels,
    Samples,
    QueryLod,
}

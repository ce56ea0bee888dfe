//! SPIR-V's numbers, by the names that its specification gives them, and its grammar.
//!
//! Each kind is an open newtype, since a shader can write inline SPIR-V that we have no name for.

#![allow(non_upper_case_globals)]

mod families;
mod grammar;
mod modes;

pub use grammar::{Category, Count, Entry, Expected, Extension, Kind, Slot};

macro_rules! open_enums {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $repr);

        impl From<$name> for u32 {
            fn from(code: $name) -> u32 {
                code.0.into()
            }
        }
    )*};
}

macro_rules! masks {
    ($($name:ident)*) => {$(
        open_enums! { $name(u32); }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    )*};
}

open_enums! {
    /// An opcode, without its `Op` prefix.
    Op(u16);
    /// An instruction of the `GLSL.std.450` set.
    Glsl450(u16);
    /// An instruction of the `NonSemantic.Shader.DebugInfo.100` set.
    DebugOp(u16);
    AddressingModel(u32);
    BuiltIn(u32);
    Capability(u32);
    Decoration(u32);
    Dim(u16);
    ExecutionMode(u32);
    ExecutionModel(u32);
    FpEncoding(u32);
    GroupOperation(u32);
    ImageFormat(u8);
    MemoryModel(u32);
    Scope(u32);
    SourceLanguage(u32);
    StorageClass(u32);
}

masks! { FunctionControl ImageOperands LoopControl MemoryAccess MemorySemantics SelectionControl }

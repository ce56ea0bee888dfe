//! SPIR-V's numbers, by the names that its specification gives them.
//!
//! Each kind is an open newtype, since a shader can write inline SPIR-V that we have no name for.

#![allow(non_upper_case_globals)]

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

open_enums! {
    /// An opcode, without its `Op` prefix.
    Op(u16);
    /// An instruction of the `GLSL.std.450` set.
    Glsl450(u16);
    BuiltIn(u32);
    Capability(u32);
    Decoration(u32);
    Dim(u16);
    ExecutionMode(u32);
    ExecutionModel(u32);
    GroupOperation(u32);
    ImageFormat(u8);
    Scope(u32);
    SourceLanguage(u32);
    StorageClass(u32);
}

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

//! Names SPIR-V's numbers: one associated constant for each opcode and enumerant.

use std::fmt::Write;

pub fn generate() -> String {
    let mut out = String::new();
    macro_rules! kinds {
        ($($ours:ident = $theirs:ident,)*) => {$(
            writeln!(out, "impl {} {{", stringify!($ours)).unwrap();
            for number in 0..8192 {
                if let Some(name) = spirv::$theirs::from_u32(number) {
                    writeln!(out, "pub const {name:?}: Self = Self({number});").unwrap();
                }
            }
            out.push_str("}\n");
        )*};
    }
    kinds! {
        Op = Op, Glsl450 = GlslStd450Op, BuiltIn = BuiltIn, Capability = Capability,
        Decoration = Decoration, Dim = Dim, ExecutionMode = ExecutionMode,
        ExecutionModel = ExecutionModel, GroupOperation = GroupOperation,
        ImageFormat = ImageFormat, Scope = Scope, StorageClass = StorageClass,
        SourceLanguage = SourceLanguage,
    }
    out
}

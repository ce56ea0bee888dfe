//! shaderc-rs, for crates that depend on `shaderc` 0.8, whose constructors give an `Option`.

use std::ops::{Deref, DerefMut};

pub use shaderc_rs::*;

pub struct CompileOptions<'a>(shaderc_rs::CompileOptions<'a>);

impl CompileOptions<'_> {
    pub fn new() -> Option<Self> {
        Some(Self(Default::default()))
    }

    #[expect(clippy::should_implement_trait, reason = "the signature is given")]
    pub fn clone(&self) -> Option<Self> {
        Some(Self(self.0.clone()))
    }
}

impl<'a> Deref for CompileOptions<'a> {
    type Target = shaderc_rs::CompileOptions<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for CompileOptions<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[derive(Debug)]
pub struct Compiler(shaderc_rs::Compiler);

macro_rules! forward {
    ($($method:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        pub fn $method(&self, $($parameter: $ty,)* options: Option<&CompileOptions>) -> Result<CompilationArtifact> {
            self.0.$method($($parameter,)* options.map(Deref::deref))
        }
    )*};
}

impl Compiler {
    pub fn new() -> Option<Self> {
        Some(Self(Default::default()))
    }

    forward! {
        compile_into_spirv(text: &str, kind: ShaderKind, name: &str, entry_point: &str);
        compile_into_spirv_assembly(text: &str, kind: ShaderKind, name: &str, entry_point: &str);
        preprocess(text: &str, name: &str, entry_point: &str);
        assemble(text: &str);
    }
}

pub fn parse_version_profile(text: &str) -> Option<(u32, GlslProfile)> {
    shaderc_rs::parse_version_profile(text).ok()
}

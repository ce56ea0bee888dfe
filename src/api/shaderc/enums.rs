//! The `shaderc` crate's enums. Their numbers are those of the C API.

use crate::{
    StageChoice,
    options::{Language, Optimisation, Profile, ResourceClass, Stage},
};

/// An enum, and what each variant means in the compiler's own terms.
macro_rules! translated {
    ($(
        $(#[$about:meta])*
        enum $name:ident => $target:ty { $($(#[$doc:meta])* $variant:ident $(= $number:literal)? => $value:expr,)* }
    )*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum $name { $($(#[$doc])* $variant $(= $number)?),* }

        impl $name {
            /// Every variant, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl From<$name> for $target {
            fn from(variant: $name) -> Self {
                match variant { $($name::$variant => $value),* }
            }
        }
    )*};
}

const fn fixed(stage: Stage) -> Option<StageChoice> {
    Some(StageChoice::Fixed(stage))
}

const fn default(stage: Stage) -> Option<StageChoice> {
    Some(StageChoice::Pragma(Some(stage)))
}

translated! {
    /// A shader's stage. `#pragma shader_stage` overrides a `Default…` one.
    enum ShaderKind => Option<StageChoice> {
        Vertex => fixed(Stage::Vertex),
        Fragment => fixed(Stage::Fragment),
        Compute => fixed(Stage::Compute),
        Geometry => fixed(Stage::Geometry),
        TessControl => fixed(Stage::TessControl),
        TessEvaluation => fixed(Stage::TessEvaluation),
        /// The stage that `#pragma shader_stage` names.
        InferFromSource => Some(StageChoice::Pragma(None)),
        DefaultVertex => default(Stage::Vertex),
        DefaultFragment => default(Stage::Fragment),
        DefaultCompute => default(Stage::Compute),
        DefaultGeometry => default(Stage::Geometry),
        DefaultTessControl => default(Stage::TessControl),
        DefaultTessEvaluation => default(Stage::TessEvaluation),
        /// The source is assembled.
        SpirvAssembly => None,
        RayGeneration => fixed(Stage::RayGeneration),
        AnyHit => fixed(Stage::AnyHit),
        ClosestHit => fixed(Stage::ClosestHit),
        Miss => fixed(Stage::Miss),
        Intersection => fixed(Stage::Intersection),
        Callable => fixed(Stage::Callable),
        DefaultRayGeneration => default(Stage::RayGeneration),
        DefaultAnyHit => default(Stage::AnyHit),
        DefaultClosestHit => default(Stage::ClosestHit),
        DefaultMiss => default(Stage::Miss),
        DefaultIntersection => default(Stage::Intersection),
        DefaultCallable => default(Stage::Callable),
        Task => fixed(Stage::Task),
        Mesh => fixed(Stage::Mesh),
        DefaultTask => default(Stage::Task),
        DefaultMesh => default(Stage::Mesh),
    }

    /// The language of a source.
    enum SourceLanguage => Language {
        GLSL => Language::Glsl,
        HLSL => Language::Hlsl,
    }

    /// What follows the number in `#version`.
    enum GlslProfile => Profile {
        /// For versions that have no profiles, or for the version's default.
        None => Profile::None,
        Core => Profile::Core,
        Compatibility => Profile::Compatibility,
        Es => Profile::Es,
    }

    /// What the optimiser aims at.
    enum OptimizationLevel => Optimisation {
        Zero => Optimisation::None,
        Size => Optimisation::Size,
        Performance => Optimisation::Speed,
    }

    /// A kind of resource, whose bindings can be shifted.
    enum ResourceKind => ResourceClass {
        Image => ResourceClass::Image,
        Sampler => ResourceClass::Sampler,
        Texture => ResourceClass::Texture,
        /// A uniform block, or a `cbuffer`.
        Buffer => ResourceClass::UniformBuffer,
        StorageBuffer => ResourceClass::StorageBuffer,
        /// HLSL's `u` registers.
        UnorderedAccessView => ResourceClass::UnorderedAccess,
    }
}

impl ShaderKind {
    pub(super) fn stage(self) -> Option<StageChoice> {
        self.into()
    }
}

/// The API that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TargetEnv {
    /// The default.
    Vulkan,
    /// OpenGL 4.5 with `GL_ARB_gl_spirv`.
    OpenGL,
    /// The same: SPIR-V has no compatibility profile.
    OpenGLCompat,
}

/// A version of a [`TargetEnv`], to be cast to `u32`. Vulkan's are numbered as by
/// `VK_MAKE_API_VERSION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum EnvVersion {
    Vulkan1_0 = 1 << 22,
    Vulkan1_1 = 1 << 22 | 1 << 12,
    Vulkan1_2 = 1 << 22 | 2 << 12,
    Vulkan1_3 = 1 << 22 | 3 << 12,
    Vulkan1_4 = 1 << 22 | 4 << 12,
    OpenGL4_5 = 450,
    WebGPU = 451,
}

/// How an `#include` names its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum IncludeType {
    /// `#include "file"`
    Relative,
    /// `#include <file>`
    Standard,
}

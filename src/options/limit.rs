//! The limits that a shader sees as `gl_Max…` constants.

macro_rules! limits {
    ($($name:ident = $default:literal,)*) => {
        /// A limit of the implementation, which GLSL is checked against.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "each is the GLSL constant of its name")]
        pub enum Limit { $($name),* }

        impl Limit {
            /// In the order of their numbers in the C API.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its value unless it is set.
            pub fn default_value(self) -> i32 {
                match self {
                    $(Self::$name => $default,)*
                }
            }

            fn variant(self) -> &'static str {
                let mut names = concat!($(stringify!($name), " "),*).split(' ');
                names.nth(self as usize).unwrap_or_default()
            }
        }
    };
}

limits! {
    MaxLights = 32, MaxClipPlanes = 6, MaxTextureUnits = 32, MaxTextureCoords = 32,
    MaxVertexAttribs = 64, MaxVertexUniformComponents = 4096, MaxVaryingFloats = 64,
    MaxVertexTextureImageUnits = 32, MaxCombinedTextureImageUnits = 80, MaxTextureImageUnits = 32,
    MaxFragmentUniformComponents = 4096, MaxDrawBuffers = 32, MaxVertexUniformVectors = 128,
    MaxVaryingVectors = 8, MaxFragmentUniformVectors = 16, MaxVertexOutputVectors = 16,
    MaxFragmentInputVectors = 15, MinProgramTexelOffset = -8, MaxProgramTexelOffset = 7,
    MaxClipDistances = 8, MaxComputeWorkGroupCountX = 65535, MaxComputeWorkGroupCountY = 65535,
    MaxComputeWorkGroupCountZ = 65535, MaxComputeWorkGroupSizeX = 1024,
    MaxComputeWorkGroupSizeY = 1024, MaxComputeWorkGroupSizeZ = 64,
    MaxComputeUniformComponents = 1024, MaxComputeTextureImageUnits = 16,
    MaxComputeImageUniforms = 8, MaxComputeAtomicCounters = 8, MaxComputeAtomicCounterBuffers = 1,
    MaxVaryingComponents = 60, MaxVertexOutputComponents = 64, MaxGeometryInputComponents = 64,
    MaxGeometryOutputComponents = 128, MaxFragmentInputComponents = 128, MaxImageUnits = 8,
    MaxCombinedImageUnitsAndFragmentOutputs = 8, MaxCombinedShaderOutputResources = 8,
    MaxImageSamples = 0, MaxVertexImageUniforms = 0, MaxTessControlImageUniforms = 0,
    MaxTessEvaluationImageUniforms = 0, MaxGeometryImageUniforms = 0, MaxFragmentImageUniforms = 8,
    MaxCombinedImageUniforms = 8, MaxGeometryTextureImageUnits = 16,
    MaxGeometryOutputVertices = 256, MaxGeometryTotalOutputComponents = 1024,
    MaxGeometryUniformComponents = 1024, MaxGeometryVaryingComponents = 64,
    MaxTessControlInputComponents = 128, MaxTessControlOutputComponents = 128,
    MaxTessControlTextureImageUnits = 16, MaxTessControlUniformComponents = 1024,
    MaxTessControlTotalOutputComponents = 4096, MaxTessEvaluationInputComponents = 128,
    MaxTessEvaluationOutputComponents = 128, MaxTessEvaluationTextureImageUnits = 16,
    MaxTessEvaluationUniformComponents = 1024, MaxTessPatchComponents = 120, MaxPatchVertices = 32,
    MaxTessGenLevel = 64, MaxViewports = 16, MaxVertexAtomicCounters = 0,
    MaxTessControlAtomicCounters = 0, MaxTessEvaluationAtomicCounters = 0,
    MaxGeometryAtomicCounters = 0, MaxFragmentAtomicCounters = 8, MaxCombinedAtomicCounters = 8,
    MaxAtomicCounterBindings = 1, MaxVertexAtomicCounterBuffers = 0,
    MaxTessControlAtomicCounterBuffers = 0, MaxTessEvaluationAtomicCounterBuffers = 0,
    MaxGeometryAtomicCounterBuffers = 0, MaxFragmentAtomicCounterBuffers = 1,
    MaxCombinedAtomicCounterBuffers = 1, MaxAtomicCounterBufferSize = 16384,
    MaxTransformFeedbackBuffers = 4, MaxTransformFeedbackInterleavedComponents = 64,
    MaxCullDistances = 8, MaxCombinedClipAndCullDistances = 8, MaxSamples = 4,
    MaxMeshOutputVerticesNv = 256, MaxMeshOutputPrimitivesNv = 512, MaxMeshWorkGroupSizeXNv = 32,
    MaxMeshWorkGroupSizeYNv = 1, MaxMeshWorkGroupSizeZNv = 1, MaxTaskWorkGroupSizeXNv = 32,
    MaxTaskWorkGroupSizeYNv = 1, MaxTaskWorkGroupSizeZNv = 1, MaxMeshViewCountNv = 4,
    MaxMeshOutputVerticesExt = 256, MaxMeshOutputPrimitivesExt = 256,
    MaxMeshWorkGroupSizeXExt = 128, MaxMeshWorkGroupSizeYExt = 128, MaxMeshWorkGroupSizeZExt = 128,
    MaxTaskWorkGroupSizeXExt = 128, MaxTaskWorkGroupSizeYExt = 128, MaxTaskWorkGroupSizeZExt = 128,
    MaxMeshViewCountExt = 4, MaxDualSourceDrawBuffersExt = 1,
}

impl Limit {
    /// Its name in a limits file, such as `MaxDrawBuffers` or `MaxMeshWorkGroupSizeX_EXT`.
    pub fn name(self) -> String {
        let name = self.variant();
        let stem = name.trim_end_matches("Nv").trim_end_matches("Ext");
        let separator = if stem != name && stem.ends_with(['X', 'Y', 'Z']) {
            "_"
        } else {
            ""
        };
        format!("{stem}{separator}{}", name[stem.len()..].to_uppercase())
    }

    /// The limit that has this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|limit| limit.name() == name)
    }

    /// Of the three limits that start with this one for X, that for an axis.
    pub(crate) fn along(self, axis: u8) -> Self {
        Self::ALL[self as usize + usize::from(axis)]
    }
}

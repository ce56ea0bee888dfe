//! The limits that a shader sees as `gl_Max…` constants.

macro_rules! limits {
    ($($name:ident)*) => {
        /// A limit of the implementation, which GLSL is checked against.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(missing_docs, reason = "each is the GLSL constant of its name")]
        pub enum Limit { $($name),* }

        impl Limit {
            /// In the order of their numbers in the C API.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            fn variant(self) -> &'static str {
                let mut names = concat!($(stringify!($name), " "),*).split(' ');
                names.nth(self as usize).unwrap_or_default()
            }
        }
    };
}

limits! {
    MaxLights MaxClipPlanes MaxTextureUnits MaxTextureCoords MaxVertexAttribs
    MaxVertexUniformComponents MaxVaryingFloats MaxVertexTextureImageUnits
    MaxCombinedTextureImageUnits MaxTextureImageUnits MaxFragmentUniformComponents MaxDrawBuffers
    MaxVertexUniformVectors MaxVaryingVectors MaxFragmentUniformVectors MaxVertexOutputVectors
    MaxFragmentInputVectors MinProgramTexelOffset MaxProgramTexelOffset MaxClipDistances
    MaxComputeWorkGroupCountX MaxComputeWorkGroupCountY MaxComputeWorkGroupCountZ
    MaxComputeWorkGroupSizeX MaxComputeWorkGroupSizeY MaxComputeWorkGroupSizeZ
    MaxComputeUniformComponents MaxComputeTextureImageUnits MaxComputeImageUniforms
    MaxComputeAtomicCounters MaxComputeAtomicCounterBuffers MaxVaryingComponents
    MaxVertexOutputComponents MaxGeometryInputComponents MaxGeometryOutputComponents
    MaxFragmentInputComponents MaxImageUnits MaxCombinedImageUnitsAndFragmentOutputs
    MaxCombinedShaderOutputResources MaxImageSamples MaxVertexImageUniforms
    MaxTessControlImageUniforms MaxTessEvaluationImageUniforms MaxGeometryImageUniforms
    MaxFragmentImageUniforms MaxCombinedImageUniforms MaxGeometryTextureImageUnits
    MaxGeometryOutputVertices MaxGeometryTotalOutputComponents MaxGeometryUniformComponents
    MaxGeometryVaryingComponents MaxTessControlInputComponents MaxTessControlOutputComponents
    MaxTessControlTextureImageUnits MaxTessControlUniformComponents
    MaxTessControlTotalOutputComponents MaxTessEvaluationInputComponents
    MaxTessEvaluationOutputComponents MaxTessEvaluationTextureImageUnits
    MaxTessEvaluationUniformComponents MaxTessPatchComponents MaxPatchVertices MaxTessGenLevel
    MaxViewports MaxVertexAtomicCounters MaxTessControlAtomicCounters
    MaxTessEvaluationAtomicCounters MaxGeometryAtomicCounters MaxFragmentAtomicCounters
    MaxCombinedAtomicCounters MaxAtomicCounterBindings MaxVertexAtomicCounterBuffers
    MaxTessControlAtomicCounterBuffers MaxTessEvaluationAtomicCounterBuffers
    MaxGeometryAtomicCounterBuffers MaxFragmentAtomicCounterBuffers
    MaxCombinedAtomicCounterBuffers MaxAtomicCounterBufferSize MaxTransformFeedbackBuffers
    MaxTransformFeedbackInterleavedComponents MaxCullDistances MaxCombinedClipAndCullDistances
    MaxSamples MaxMeshOutputVerticesNv MaxMeshOutputPrimitivesNv MaxMeshWorkGroupSizeXNv
    MaxMeshWorkGroupSizeYNv MaxMeshWorkGroupSizeZNv MaxTaskWorkGroupSizeXNv
    MaxTaskWorkGroupSizeYNv MaxTaskWorkGroupSizeZNv MaxMeshViewCountNv MaxMeshOutputVerticesExt
    MaxMeshOutputPrimitivesExt MaxMeshWorkGroupSizeXExt MaxMeshWorkGroupSizeYExt
    MaxMeshWorkGroupSizeZExt MaxTaskWorkGroupSizeXExt MaxTaskWorkGroupSizeYExt
    MaxTaskWorkGroupSizeZExt MaxMeshViewCountExt MaxDualSourceDrawBuffersExt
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

    /// Its value unless it is set.
    pub fn default_value(self) -> i32 {
        crate::glsl::default_limit(&self.name()).unwrap_or_default()
    }
}

//! The groups of execution modes that answer one question. An entry point has one of each at most.

use super::ExecutionMode;

macro_rules! groups {
    ($($name:ident: $($mode:ident)+;)*) => {
        impl ExecutionMode {
            $(pub const $name: &[Self] = &[$(Self::$mode),+];)*
            const GROUPS: &[&[Self]] = &[$(Self::$name),*];
        }
    };
}

groups! {
    ORIGINS: OriginLowerLeft OriginUpperLeft;
    DEPTH_BOUNDS: DepthGreater DepthLess DepthUnchanged;
    FRONT_STENCIL_BOUNDS:
        StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD;
    BACK_STENCIL_BOUNDS: StencilRefUnchangedBackAMD StencilRefGreaterBackAMD StencilRefLessBackAMD;
    SPACINGS: SpacingEqual SpacingFractionalEven SpacingFractionalOdd;
    WINDINGS: VertexOrderCcw VertexOrderCw;
    INPUT_PRIMITIVES:
        InputPoints InputLines InputLinesAdjacency Triangles InputTrianglesAdjacency Quads Isolines;
    OUTPUT_PRIMITIVES:
        OutputPoints OutputLineStrip OutputTriangleStrip OutputLinesEXT OutputTrianglesEXT;
    WORKGROUP_SIZES: LocalSize LocalSizeId TileShadingRateQCOM;
    DERIVATIVE_GROUPS: DerivativeGroupQuadsKHR DerivativeGroupLinearKHR;
    INTERLOCKS:
        PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT
        SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT;
}

impl ExecutionMode {
    /// Its group, with itself. Empty if it excludes no other mode.
    pub fn alternatives(self) -> &'static [Self] {
        let mut groups = Self::GROUPS.iter().copied();
        groups
            .find(|group| group.contains(&self))
            .unwrap_or_default()
    }
}

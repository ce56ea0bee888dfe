//! HLSL is one language with two sets of conventions for what an application sees.

/// Whose names, bindings and defaults a module has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HlslDialect {
    #[default]
    Glslang,
    Dxc,
}

/// The rules by which buffers are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferLayout {
    /// std140 and std430, but a vector is aligned to its component unless it would straddle 16 bytes.
    #[default]
    Relaxed,
    OpenGl,
    DirectX,
    Scalar,
}

#[derive(Clone, Debug, Default)]
pub struct HlslOptions {
    pub dialect: HlslDialect,
    /// The language's year, 2016 to 2021, or 2029 for `202x`. The dialect's own if unset.
    pub version: Option<u16>,
    /// Major and minor, from a target profile such as `ps_6_6`.
    pub shader_model: Option<(u8, u8)>,
    /// `half` and the `min16` types have 16 bits.
    pub native_16bit_types: bool,
    pub dx9_compatible: bool,
    pub layout: BufferLayout,
    /// Matrices are `row_major` unless they say otherwise.
    pub row_major: bool,
    /// Matrices in byte-address buffers are read and written by rows.
    pub legacy_buffer_matrix_order: bool,
    /// Every floating-point operation is `precise`.
    pub ieee_strict: bool,
    /// `SV_Position.w` in a pixel shader is `w`, as in Direct3D, and not its reciprocal.
    pub dx_position_w: bool,
    /// `SV_InstanceID` and `SV_VertexID` count from 0 whatever the draw's base.
    pub zero_based_instance: bool,
    pub zero_based_vertex: bool,
    /// Locations follow the alphabetical order of the semantics.
    pub alphabetical_locations: bool,
    /// Semantics, counters and user types are recorded in decorations.
    pub reflection_decorations: bool,
    /// Registers are shifted by their letter and not by the resource's type.
    pub shift_by_register: bool,
    /// An array of resources becomes one variable, with one binding, an element.
    pub flatten_resource_arrays: bool,
    /// Textures become combined image samplers, and samplers are dropped.
    pub combine_samplers: bool,
    /// The binding and set of the block of loose uniforms, and of each descriptor heap.
    pub globals_binding: Option<(u32, u32)>,
    pub resource_heap_binding: Option<(u32, u32)>,
    pub sampler_heap_binding: Option<(u32, u32)>,
    pub counter_heap_binding: Option<(u32, u32)>,
    /// Whether 32-bit denormals are flushed to zero or preserved; the device's choice if unset.
    pub flush_denormals: Option<bool>,
}

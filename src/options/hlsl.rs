//! HLSL is one language with two sets of conventions for what an application sees.

use super::{BindingPoint, CodegenOptions, Optimisation};

/// Whose names, bindings and defaults a module has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HlslDialect {
    /// That of `glslang -D` and `glslc -x hlsl`.
    #[default]
    Glslang,
    /// That of `dxc -spirv`.
    Dxc,
}

/// The rules by which buffers are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferLayout {
    /// std140 and std430, but a vector is aligned to its component unless it would straddle 16
    /// bytes.
    #[default]
    Relaxed,
    /// Strict std140 and std430.
    OpenGl,
    /// As Direct3D packs them.
    DirectX,
    /// Each member is aligned to its scalar.
    Scalar,
}

/// How HLSL is read.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct HlslOptions {
    /// Whose conventions hold.
    pub dialect: HlslDialect,
    /// The language's year, 2016 to 2021, or 2029 for `202x`. The dialect's own if unset.
    pub version: Option<u16>,
    /// Major and minor, from a target profile such as `ps_6_6`.
    pub shader_model: Option<(u8, u8)>,
    /// `half` and the `min16` types have 16 bits.
    pub native_16bit_types: bool,
    /// Direct3D 9's samplers and semantics are accepted.
    pub dx9_compatible: bool,
    /// In glslang's dialect, a module is optimised whatever the level, unless this is set.
    pub keeps_dead_code: bool,
    /// How buffers are laid out.
    pub layout: BufferLayout,
    /// Matrices are `row_major` unless they say otherwise.
    pub row_major: bool,
    /// Matrices in byte-address buffers are read and written by rows.
    pub legacy_buffer_matrix_order: bool,
    /// Every floating-point operation is `precise`.
    pub ieee_strict: bool,
    /// `SV_Position.w` in a pixel shader is `w`, as in Direct3D, and not its reciprocal.
    pub dx_position_w: bool,
    /// `SV_InstanceID` counts from 0 whatever the draw's base.
    pub zero_based_instance: bool,
    /// The same for `SV_VertexID`.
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
    /// The place of the block of loose uniforms.
    pub globals_binding: Option<BindingPoint>,
    /// The two heaps are those of `SPV_EXT_descriptor_heap`, and not arrays with a binding.
    pub native_descriptor_heaps: bool,
    /// That of `ResourceDescriptorHeap`.
    pub resource_heap_binding: Option<BindingPoint>,
    /// That of `SamplerDescriptorHeap`.
    pub sampler_heap_binding: Option<BindingPoint>,
    /// That of the counters of the heap's buffers.
    pub counter_heap_binding: Option<BindingPoint>,
    /// Whether 32-bit denormals are flushed to zero or preserved; the device's choice if unset.
    pub flush_denormals: Option<bool>,
}

impl HlslOptions {
    /// Adds what the dialect implies for a module that is made from HLSL.
    pub(crate) fn adjust(&self, codegen: &mut CodegenOptions) {
        match self.dialect {
            HlslDialect::Dxc => codegen.keeps_signature = true,
            // glslang's legalisation drops the resources that only dead code uses, and applications
            // rely on that.
            HlslDialect::Glslang
                if codegen.optimisation == Optimisation::None && !self.keeps_dead_code =>
            {
                codegen.optimisation = Optimisation::Speed;
            }
            HlslDialect::Glslang => {}
        }
    }
}

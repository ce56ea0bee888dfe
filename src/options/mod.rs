//! What a compile is asked to do. Every interface translates its flags into these.

mod hlsl;
mod stage;
mod target;

pub use hlsl::{BufferLayout, HlslDialect, HlslOptions};
pub use stage::{Stage, Stages};
pub use target::{Client, SpirvVersion, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Glsl,
    Hlsl,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// With none, the source is checked against OpenGL's own rules and no module is made.
    pub target: Option<Target>,
    /// The entry point's name in the module; `main` if unset.
    pub entry_point: Option<String>,
    /// The entry point's name in the source, where the two differ.
    pub source_entry_point: Option<String>,
    pub glsl: GlslOptions,
    pub hlsl: HlslOptions,
    pub bindings: BindingOptions,
    pub codegen: CodegenOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Desktop GLSL before version 150.
    None,
    Core,
    Compatibility,
    Es,
}

#[derive(Clone, Debug, Default)]
pub struct GlslOptions {
    /// The version of a source without `#version`; 100 ES if unset.
    pub default_version: Option<(u16, Profile)>,
    /// Overrides `#version`.
    pub forced_version: Option<(u16, Profile)>,
    /// `#include` works without `#extension`, as under glslc.
    pub includes_enabled: bool,
    /// `GL_EXT_vulkan_glsl_relaxed`: loose uniforms and atomic counters are gathered into blocks.
    pub relaxed_rules: bool,
    /// The name, set and binding of the block of loose uniforms under relaxed rules.
    pub default_uniform_block: Option<(String, u32, u32)>,
    /// The name and set of the blocks of atomic counters under relaxed rules.
    pub atomic_counter_block: Option<(String, u32)>,
    /// Blocks are packed by HLSL's rules.
    pub hlsl_offsets: bool,
    /// Changed limits, by the name of their constant without `gl_`: `MaxDrawBuffers`.
    pub limits: Vec<(String, i32)>,
}

/// A kind of resource, by which bindings are shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceClass {
    Sampler,
    Texture,
    Image,
    UniformBuffer,
    StorageBuffer,
    /// HLSL's `u` registers.
    UnorderedAccess,
}

#[derive(Clone, Copy, Debug)]
pub struct BindingShift {
    pub class: ResourceClass,
    pub stage: Option<Stage>,
    /// A shift for one set wins over a shift for all.
    pub set: Option<u32>,
    pub by: u32,
}

/// Gives the resource in one HLSL register a place of the user's choosing.
#[derive(Clone, Debug)]
pub struct RegisterBinding {
    /// `b`, `s`, `t` or `u`.
    pub kind: char,
    pub number: u32,
    /// With none, the register in any space.
    pub space: Option<u32>,
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Debug, Default)]
pub struct BindingOptions {
    /// GLSL resources without a binding get one. HLSL's always do.
    pub auto_bind: bool,
    /// GLSL inputs and outputs without a location get one. HLSL's always do.
    pub auto_locate: bool,
    pub shifts: Vec<BindingShift>,
    /// The set of resources that name none.
    pub default_set: Option<u32>,
    pub registers: Vec<RegisterBinding>,
    /// The first location of OpenGL's loose uniforms, and the ones that are fixed by name.
    pub uniform_base: u32,
    pub uniform_locations: Vec<(String, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimisation {
    /// Only what makes the module legal.
    #[default]
    None,
    Size,
    Speed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    /// Not even names.
    Stripped,
    #[default]
    Names,
    /// `OpLine`, and the source text.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`.
    Full { source: bool },
}

#[derive(Clone, Debug, Default)]
pub struct CodegenOptions {
    pub optimisation: Optimisation,
    pub debug: DebugInfo,
    /// Optimisation keeps resources that nothing uses.
    pub preserve_bindings: bool,
    /// Optimisation keeps inputs and outputs that nothing uses.
    pub preserve_interface: bool,
    /// Functions that nothing calls are kept.
    pub keep_uncalled: bool,
    /// The position's `y` is negated as it is written.
    pub invert_y: bool,
    /// `min`, `max` and `clamp` prefer a number to a NaN.
    pub nan_clamp: bool,
    /// Storage buffers use the `StorageBuffer` class even before SPIR-V 1.3.
    pub storage_buffer_class: bool,
    pub vulkan_memory_model: bool,
    /// Storage images say nothing of their format unless the source does.
    pub unknown_image_format: bool,
    /// If any are given, the only SPIR-V extensions that may be used; `KHR` stands for all of those.
    pub allowed_extensions: Vec<String>,
}

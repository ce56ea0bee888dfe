//! What a compile is asked to do. Every interface translates its flags into these.

mod hlsl;
mod limit;
mod stage;
mod target;
mod warnings;

pub use hlsl::{BufferLayout, HlslDialect, HlslOptions};
pub use limit::Limit;
pub use stage::Stage;
pub(crate) use stage::Stages;
pub use target::{Client, SpirvVersion, Target};
pub use warnings::WarningOptions;

pub use crate::source::Lint;

/// The language of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Language {
    Glsl,
    Hlsl,
}

/// Every option of a compile. The default only checks, as glslang does without `-V`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// With none, the source is checked against OpenGL's own rules and no module is made.
    pub target: Option<Target>,
    /// The entry point's name in the module; `main` if unset.
    pub entry_point: Option<String>,
    /// The entry point's name in the source, where the two differ.
    pub source_entry_point: Option<String>,
    /// The typed tree is printed, as by glslang's `-i`.
    pub dump_tree: bool,
    /// Checking goes on after an error that is likely to cause more, such as a missing include.
    pub cascading_errors: bool,
    /// Linking refuses a used input that the stage before has no output for.
    pub strict_stage_interfaces: bool,
    /// Macros and text that come before the source.
    pub preprocess: PreprocessOptions,
    /// Which warnings count.
    pub warnings: WarningOptions,
    /// What only GLSL heeds.
    pub glsl: GlslOptions,
    /// What only HLSL heeds.
    pub hlsl: HlslOptions,
    /// Where resources and variables go.
    pub bindings: BindingOptions,
    /// What the module is like.
    pub codegen: CodegenOptions,
}

impl Options {
    /// Adds what glslc and libshaderc imply: `#include`, desktop GLSL, and no names in optimised
    /// code.
    pub fn adopt_shaderc_defaults(&mut self) {
        self.glsl.includes_enabled = true;
        self.glsl
            .default_version
            .get_or_insert((110, Profile::None));
        let codegen = &mut self.codegen;
        let strips =
            codegen.optimisation != Optimisation::None && self.hlsl.dialect == HlslDialect::Glslang;
        if strips && codegen.debug == DebugInfo::Names {
            codegen.debug = DebugInfo::Stripped;
        }
    }
}

/// What the preprocessor starts with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PreprocessOptions {
    /// Each macro's name, with its parameters if it has any, and its body; with none, it is
    /// undefined.
    pub macros: Vec<(String, Option<String>)>,
    /// Text that is read as if it stood just after `#version`.
    pub preamble: String,
    /// The operands of `##` are expanded first, as by FXC. In glslang's HLSL they always are.
    pub expand_before_pasting: bool,
    /// `#line` changes no place.
    pub ignore_line_directives: bool,
}

/// What follows the number in GLSL's `#version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Profile {
    /// Desktop GLSL before version 150.
    None,
    Core,
    Compatibility,
    Es,
}

/// How GLSL is read.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct GlslOptions {
    /// The version of a source without `#version`; 100 ES if unset.
    pub default_version: Option<(u16, Profile)>,
    /// Overrides `#version`.
    pub forced_version: Option<(u16, Profile)>,
    /// `#include` works without `#extension`, as under glslc.
    pub includes_enabled: bool,
    /// `GL_EXT_vulkan_glsl_relaxed`: loose uniforms and atomic counters are gathered into blocks.
    pub relaxed_rules: bool,
    /// The block of loose uniforms under relaxed rules.
    pub default_uniform_block: DefaultUniformBlock,
    /// The blocks of atomic counters under relaxed rules.
    pub atomic_counter_blocks: AtomicCounterBlocks,
    /// The blocks, by name, whose storage is changed under relaxed rules. The last word on each holds.
    pub block_storage: Vec<(String, BlockStorage)>,
    /// Sets and bindings may pass glslang's limits.
    pub large_bindings: bool,
    /// Blocks are packed by HLSL's rules.
    pub hlsl_offsets: bool,
    /// Changed limits. Of two values for one, the later holds.
    pub limits: Vec<(Limit, i32)>,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingPoint {
    /// The descriptor set.
    pub set: u32,
    /// The binding within it.
    pub binding: u32,
}

/// The block that loose uniforms are gathered into.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct DefaultUniformBlock {
    /// `gl_DefaultUniformBlock` if unset.
    pub name: Option<String>,
    /// If unset, it is placed as any block that states no place.
    pub place: Option<BindingPoint>,
}

/// The blocks that atomic counters are gathered into, one for each binding.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct AtomicCounterBlocks {
    /// What comes before `_` and the binding in each name; `gl_AtomicCounterBlock` if unset.
    pub name: Option<String>,
    /// Their descriptor set.
    pub set: Option<u32>,
}

/// What backs a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BlockStorage {
    Uniform,
    Buffer,
    PushConstant,
}

/// A kind of resource, by which bindings are shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum ResourceClass {
    Sampler,
    CombinedSampler,
    AccelerationStructure,
    Texture,
    Image,
    UniformBuffer,
    StorageBuffer,
    /// HLSL's `u` registers.
    UnorderedAccess,
}

/// A number that is added to the bindings of one class of resource.
#[derive(Clone, Copy, Debug, Hash)]
pub struct BindingShift {
    /// Which resources.
    pub class: ResourceClass,
    /// With none, in every stage.
    pub stage: Option<Stage>,
    /// A shift for one set wins over a shift for all.
    pub set: Option<u32>,
    /// How much is added.
    pub by: u32,
}

/// Gives the resource in one HLSL register a place of the user's choosing.
#[derive(Clone, Debug, Hash)]
pub struct RegisterBinding {
    /// `b`, `s`, `t` or `u`.
    pub kind: char,
    /// The 3 of `t3`.
    pub number: u32,
    /// With none, the register in any space.
    pub space: Option<u32>,
    /// With none, in every stage.
    pub stage: Option<Stage>,
    /// The descriptor set that it goes to.
    pub set: u32,
    /// Its binding there.
    pub binding: u32,
}

impl RegisterBinding {
    /// The letter and the number of a register such as `t3`.
    pub fn parse_register(text: &str) -> Option<(char, u32)> {
        let kind = text.chars().next()?.to_ascii_lowercase();
        Some((kind, text.get(1..)?.parse().ok()?)).filter(|_| "bstu".contains(kind))
    }
}

/// How sets, bindings and locations are given.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct BindingOptions {
    /// GLSL resources without a binding get one. HLSL's always do.
    pub auto_bind: bool,
    /// GLSL inputs and outputs without a location get one. HLSL's always do.
    pub auto_locate: bool,
    /// Of two for the same resources, the later holds.
    pub shifts: Vec<BindingShift>,
    /// The set of resources that name none.
    pub default_set: Option<u32>,
    /// The same for single stages.
    pub stage_sets: Vec<(Stage, u32)>,
    /// In DXC's dialect, if any are given then every resource needs one.
    pub registers: Vec<RegisterBinding>,
    /// In DXC's dialect, shifts also apply to resources without a register.
    pub shift_unregistered: bool,
    /// Each class of resource counts its bindings from 0, as OpenGL's do.
    pub count_by_class: bool,
    /// HLSL's inputs and outputs share locations where they fit.
    pub pack_locations: bool,
    /// The first location of OpenGL's loose uniforms.
    pub uniform_base: u32,
    /// The locations of loose uniforms that are fixed by name.
    pub uniform_locations: Vec<(String, u32)>,
}

/// What the optimiser aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimisation {
    /// Only what makes the module legal.
    #[default]
    None,
    /// A small module.
    Size,
    /// A fast module.
    Speed,
}

/// What a module records of its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Not even names.
    Stripped,
    /// The names of types, variables and functions.
    #[default]
    Names,
    /// The names of the files too.
    Files,
    /// Their text too.
    Source,
    /// `OpLine` too.
    Lines,
    /// `NonSemantic.Shader.DebugInfo.100`.
    Full {
        /// Whether the source text is recorded too.
        source: bool,
    },
}

/// How the module is made.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct CodegenOptions {
    /// What the optimiser aims at.
    pub optimisation: Optimisation,
    /// What is recorded of the source.
    pub debug: DebugInfo,
    /// Texts that say how the module was made, each for an `OpModuleProcessed`. SPIR-V 1.0 has none.
    pub provenance: Vec<String>,
    /// Optimisation keeps resources that nothing uses.
    pub preserve_bindings: bool,
    /// Optimisation keeps inputs and outputs that nothing uses.
    pub preserve_interface: bool,
    /// It keeps the inputs that need no feature of the device, whatever the field above says.
    pub(crate) keeps_signature: bool,
    /// Functions that nothing calls are kept.
    pub keep_uncalled: bool,
    /// The position's `y` is negated as it is written.
    pub invert_y: bool,
    /// `min`, `max` and `clamp` prefer a number to a NaN.
    pub nan_clamp: bool,
    /// No value is taken to be a NaN or an infinity.
    pub finite_math: bool,
    /// `discard` ends the invocation even where the target would demote it.
    pub discard_terminates: bool,
    /// Invocations that diverge run together again as soon as they can.
    pub maximal_reconvergence: bool,
    /// The module may export functions to a linker, which no graphics API allows.
    pub linkage: bool,
    /// Storage buffers use the `StorageBuffer` class even before SPIR-V 1.3.
    pub storage_buffer_class: bool,
    /// The module uses Vulkan's memory model, whatever the source asks for.
    pub vulkan_memory_model: bool,
    /// Storage images say nothing of their format unless the source does.
    pub unknown_image_format: bool,
    /// If any are given, the only SPIR-V extensions that may be used; `KHR` stands for all of
    /// those.
    pub allowed_extensions: Vec<String>,
}

impl CodegenOptions {
    /// Whether a name means something in [`allowed_extensions`](Self::allowed_extensions).
    pub fn can_allow(name: &str) -> bool {
        name == "KHR" || crate::codes::Extension::find(name).is_some()
    }
}

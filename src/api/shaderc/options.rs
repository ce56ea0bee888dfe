//! The `shaderc` crate's options: setters over [`Options`].

use std::sync::Arc;

use super::{
    GlslProfile, IncludeType, Limit, OptimizationLevel, ResourceKind, Result, ShaderKind,
    SourceLanguage, SpirvVersion, TargetEnv,
};
use crate::{
    IncludeRequest, Included, Includer, StageChoice,
    options::{BindingShift, DebugInfo, Language, Options, RegisterBinding, Stage, Target},
};

/// A file that an include callback has found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResolvedInclude {
    /// The same for every request that finds this file, such as its absolute path.
    pub resolved_name: String,
    /// Its text.
    pub content: String,
}

/// The file, or a message that says why there is none.
pub type IncludeCallbackResult = std::result::Result<ResolvedInclude, String>;

type IncludeCallback<'a> = dyn Fn(&str, IncludeType, &str, usize) -> IncludeCallbackResult + 'a;

/// How to compile. By default: GLSL, for Vulkan 1.0, without optimisation.
///
/// ```
/// use shaderc_rs::{CompileOptions, EnvVersion, OptimizationLevel, TargetEnv};
///
/// let mut options = CompileOptions::new()?;
/// options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
/// options.set_optimization_level(OptimizationLevel::Performance);
/// options.add_macro_definition("LIGHTS", Some("4"));
/// # Ok::<(), shaderc_rs::Error>(())
/// ```
#[derive(Clone)]
pub struct CompileOptions<'a> {
    options: Options,
    pub(super) language: Language,
    spirv: Option<SpirvVersion>,
    /// Counted atomically for the C API, whose clones go to other threads.
    include: Option<Arc<IncludeCallback<'a>>>,
}

impl Default for CompileOptions<'_> {
    fn default() -> Self {
        Self {
            options: Options::default(),
            language: Language::Glsl,
            spirv: None,
            include: None,
        }
    }
}

/// Setters that turn one option on or off.
macro_rules! switches {
    ($($(#[$doc:meta])* $setter:ident => $group:ident.$field:ident;)*) => {$(
        $(#[$doc])*
        pub fn $setter(&mut self, enable: bool) {
            self.options.$group.$field = enable;
        }
    )*};
}

impl<'a> CompileOptions<'a> {
    /// The default options. This never fails.
    pub fn new() -> Result<Self> {
        Ok(Self::default())
    }

    /// Every option, among them those that the `shaderc` crate lacks.
    ///
    /// ```
    /// use shaderc_rs::{CompileOptions, SourceLanguage, options::HlslDialect};
    ///
    /// let mut options = CompileOptions::new()?;
    /// options.set_source_language(SourceLanguage::HLSL);
    /// options.options_mut().hlsl.dialect = HlslDialect::Dxc;
    /// # Ok::<(), shaderc_rs::Error>(())
    /// ```
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    pub(super) fn resolved(&self) -> Options {
        let mut options = self.options.clone();
        let target = options.target.get_or_insert_default();
        target.spirv = self.spirv.unwrap_or(target.spirv);
        options.adopt_shaderc_defaults();
        options
    }

    /// Sets the API and its version, which is an [`EnvVersion`](super::EnvVersion), or 0 for the
    /// first.
    pub fn set_target_env(&mut self, env: TargetEnv, version: u32) {
        self.options.target = Some(match env {
            TargetEnv::Vulkan => Target::vulkan((version >> 12) as u8),
            TargetEnv::OpenGL | TargetEnv::OpenGLCompat => Target::OPENGL,
        });
    }

    /// Sets the version of SPIR-V, in place of the newest that the API must accept.
    pub fn set_target_spirv(&mut self, version: SpirvVersion) {
        self.spirv = Some(version);
    }

    /// Sets the language.
    pub fn set_source_language(&mut self, language: SourceLanguage) {
        self.language = language.into();
    }

    /// Overrides `#version`.
    pub fn set_forced_version_profile(&mut self, version: u32, profile: GlslProfile) {
        self.options.glsl.forced_version =
            Some((version.try_into().unwrap_or(u16::MAX), profile.into()));
    }

    /// Sets what answers `#include`; without it, an include is an error.
    ///
    /// It gets the name as written, how it was written, the name of the file that asks, and the
    /// depth from 1. If it fails for a `Relative` include, it is asked again with `Standard`.
    ///
    /// ```
    /// use shaderc_rs::{CompileOptions, Compiler, ResolvedInclude};
    ///
    /// let mut options = CompileOptions::new()?;
    /// options.set_include_callback(|name, _, _, _| {
    ///     let content = "#define PI 3.14".to_owned();
    ///     Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
    /// });
    /// let source = "#include \"pi.h\"\nPI";
    /// let text = Compiler::new()?.preprocess(source, "a.glsl", "main", Some(&options))?;
    /// assert_eq!(text.as_text().trim(), "3.14");
    /// # Ok::<(), shaderc_rs::Error>(())
    /// ```
    pub fn set_include_callback<F>(&mut self, callback: F)
    where
        F: Fn(&str, IncludeType, &str, usize) -> IncludeCallbackResult + 'a,
    {
        self.include = Some(Arc::new(callback));
    }

    /// Changes a limit.
    pub fn set_limit(&mut self, limit: Limit, value: i32) {
        let limits = &mut self.options.glsl.limits;
        limits.retain(|earlier| earlier.0 != limit);
        limits.push((limit, value));
    }

    switches! {
        /// Binds GLSL's resources that state no binding. HLSL's always are.
        set_auto_bind_uniforms => bindings.auto_bind;
        /// Locates GLSL's inputs, outputs and uniforms that state no location.
        set_auto_map_locations => bindings.auto_locate;
        /// Makes textures combined image samplers, and drops the samplers.
        set_auto_combined_image_sampler => hlsl.combine_samplers;
        /// Shifts bindings by their kind of register.
        set_hlsl_io_mapping => hlsl.shift_by_register;
        /// Packs GLSL's blocks by HLSL's rules.
        set_hlsl_offsets => glsl.hlsl_offsets;
        /// Records HLSL's semantics and counters in decorations.
        set_hlsl_functionality1 => hlsl.reflection_decorations;
        /// Gives `half` and the `min16` types 16 bits.
        set_hlsl_16bit_types => hlsl.native_16bit_types;
        /// Allows loose uniforms and atomic counters under Vulkan.
        set_vulkan_rules_relaxed => glsl.relaxed_rules;
        /// Keeps resources that nothing uses when optimising.
        set_preserve_bindings => codegen.preserve_bindings;
        /// Negates the position's `y` as it is written.
        set_invert_y => codegen.invert_y;
        /// Makes `min`, `max` and `clamp` prefer a number to a NaN.
        set_nan_clamp => codegen.nan_clamp;
    }

    /// Adds `base` to the bindings of one kind of resource.
    pub fn set_binding_base(&mut self, resource_kind: ResourceKind, base: u32) {
        self.shift(None, resource_kind, base);
    }

    /// The same for one stage.
    pub fn set_binding_base_for_stage(
        &mut self,
        shader_kind: ShaderKind,
        resource_kind: ResourceKind,
        base: u32,
    ) {
        if let Some(stage) = stage_of(shader_kind) {
            self.shift(Some(stage), resource_kind, base);
        }
    }

    fn shift(&mut self, stage: Option<Stage>, kind: ResourceKind, by: u32) {
        self.options.bindings.shifts.push(BindingShift {
            class: kind.into(),
            stage,
            set: None,
            by,
        });
    }

    /// Places an HLSL register such as `t3`. Text that is no register or number places nothing.
    pub fn set_hlsl_register_set_and_binding(&mut self, register: &str, set: &str, binding: &str) {
        self.bind(None, register, set, binding);
    }

    /// The same for one stage.
    pub fn set_hlsl_register_set_and_binding_for_stage(
        &mut self,
        kind: ShaderKind,
        register: &str,
        set: &str,
        binding: &str,
    ) {
        if let Some(stage) = stage_of(kind) {
            self.bind(Some(stage), register, set, binding);
        }
    }

    fn bind(&mut self, stage: Option<Stage>, register: &str, set: &str, binding: &str) {
        if let (Some((kind, number)), Ok(set), Ok(binding)) = (
            RegisterBinding::parse_register(register),
            set.parse(),
            binding.parse(),
        ) {
            self.options.bindings.registers.push(RegisterBinding {
                kind,
                number,
                space: None,
                stage,
                set,
                binding,
            });
        }
    }

    /// Defines a macro; with no value, as nothing. A later definition replaces an earlier one.
    pub fn add_macro_definition(&mut self, name: &str, value: Option<&str>) {
        let macros = &mut self.options.preprocess.macros;
        macros.retain(|(earlier, _)| earlier != name);
        macros.push((name.to_owned(), Some(value.unwrap_or_default().to_owned())));
    }

    /// Sets what the optimiser aims at. An optimised module has no names unless it has debug info.
    pub fn set_optimization_level(&mut self, level: OptimizationLevel) {
        self.options.codegen.optimisation = level.into();
    }

    /// Records lines and the source.
    pub fn set_generate_debug_info(&mut self) {
        self.options.codegen.debug = DebugInfo::Lines;
    }

    /// Gives no warnings, even if they are errors.
    pub fn set_suppress_warnings(&mut self) {
        self.options.warnings.suppress = true;
    }

    /// Makes warnings errors.
    pub fn set_warnings_as_errors(&mut self) {
        self.options.warnings.as_errors = true;
    }
}

fn stage_of(kind: ShaderKind) -> Option<Stage> {
    match kind.stage()? {
        StageChoice::Fixed(stage) => Some(stage),
        StageChoice::Pragma(stage) => stage,
        StageChoice::Library => None,
    }
}

impl Includer for &CompileOptions<'_> {
    fn include(&mut self, request: &IncludeRequest) -> std::result::Result<Included, String> {
        let callback = self.include.as_ref().ok_or("no include callback is set")?;
        let asking = request.stack.last().map_or("", |name| name);
        let ask = |kind| callback(request.name, kind, asking, request.stack.len());
        let found = match request.angled {
            true => ask(IncludeType::Standard)?,
            false => ask(IncludeType::Relative)
                .or_else(|reason| ask(IncludeType::Standard).or(Err(reason)))?,
        };
        Ok(Included {
            name: found.resolved_name.into(),
            text: found.content.into(),
        })
    }
}

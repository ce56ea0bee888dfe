//! The names and signatures of the `shaderc` crate, as a translation into [`Compiler::build`].

mod enums;
mod options;

pub use crate::options::{Limit, SpirvVersion};
pub use enums::{
    EnvVersion, GlslProfile, IncludeType, OptimizationLevel, ResourceKind, ShaderKind,
    SourceLanguage, TargetEnv,
};
pub use options::{CompileOptions, IncludeCallbackResult, ResolvedInclude};

use std::{mem::take, sync::Arc};

use super::{
    Build, Compiler, Diagnostic, Disassembly, Failure, Goal, Reflection, Severity, Source, Style,
};
use crate::options::Language;

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The number of errors, and every diagnostic as glslc prints it.
    CompilationError(u32, String),
    /// A fault of the compiler's own.
    InternalError(String),
    /// The shader's stage is neither given nor stated in it.
    InvalidStage(String),
    /// The SPIR-V, as text or as words, is not well formed.
    InvalidAssembly(String),
    /// Never returned.
    NullResultObject(String),
    /// Never returned.
    InitializationError(String),
    /// A version and profile that GLSL does not have.
    ParseError(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::CompilationError(1, text) => write!(f, "compilation error:\n{text}"),
            Self::CompilationError(count, text) => write!(f, "{count} compilation errors:\n{text}"),
            Self::InternalError(text) => write!(f, "internal error: {text}"),
            Self::InvalidStage(text)
            | Self::InvalidAssembly(text)
            | Self::NullResultObject(text)
            | Self::InitializationError(text)
            | Self::ParseError(text) => f.write_str(text),
        }
    }
}

impl std::error::Error for Error {}

impl Compiler {
    /// A compiler. It costs nothing to make, and making it never fails.
    pub fn new() -> Result<Self> {
        Ok(Self::default())
    }

    /// Compiles one shader to a module. GLSL's entry point is always `main`.
    ///
    /// ```
    /// use shaderc_rs::{Compiler, ShaderKind};
    ///
    /// let source = "#version 450\nvoid main() { gl_Position = vec4(1); }";
    /// let (compiler, kind) = (Compiler::new()?, ShaderKind::Vertex);
    /// let module = compiler.compile_into_spirv(source, kind, "a.vert", "main", None)?;
    /// assert_eq!(module.as_binary()[0], 0x0723_0203);
    /// # Ok::<(), shaderc_rs::Error>(())
    /// ```
    pub fn compile_into_spirv(
        &self,
        source_text: &str,
        shader_kind: ShaderKind,
        input_file_name: &str,
        entry_point_name: &str,
        additional_options: Option<&CompileOptions>,
    ) -> Result<CompilationArtifact> {
        let build = self.build_shader(
            source_text,
            shader_kind,
            input_file_name,
            entry_point_name,
            additional_options,
            Goal::Spirv,
        );
        CompilationArtifact::new(build, shader_kind)
    }

    /// Compiles one shader to assembly, which [`CompilationArtifact::as_text`] gives.
    pub fn compile_into_spirv_assembly(
        &self,
        source_text: &str,
        shader_kind: ShaderKind,
        input_file_name: &str,
        entry_point_name: &str,
        additional_options: Option<&CompileOptions>,
    ) -> Result<CompilationArtifact> {
        let mut artifact = self.compile_into_spirv(
            source_text,
            shader_kind,
            input_file_name,
            entry_point_name,
            additional_options,
        )?;
        artifact.text = super::disassemble(artifact.as_binary(), Disassembly::default())?;
        artifact.build.modules.clear();
        Ok(artifact)
    }

    /// Preprocesses one shader, to text that [`CompilationArtifact::as_text`] gives.
    ///
    /// ```
    /// let compiler = shaderc_rs::Compiler::new()?;
    /// let text = compiler.preprocess("#define N 4\nint a[N];", "a.glsl", "main", None)?;
    /// assert_eq!(text.as_text(), "\nint a[4];\n");
    /// # Ok::<(), shaderc_rs::Error>(())
    /// ```
    pub fn preprocess(
        &self,
        source_text: &str,
        input_file_name: &str,
        entry_point_name: &str,
        additional_options: Option<&CompileOptions>,
    ) -> Result<CompilationArtifact> {
        let kind = ShaderKind::InferFromSource;
        let build = self.build_shader(
            source_text,
            kind,
            input_file_name,
            entry_point_name,
            additional_options,
            Goal::Preprocess,
        );
        CompilationArtifact::new(build, kind)
    }

    /// Assembles a module. Of the options, only the target matters.
    pub fn assemble(
        &self,
        source_assembly: &str,
        additional_options: Option<&CompileOptions>,
    ) -> Result<CompilationArtifact> {
        self.compile_into_spirv(
            source_assembly,
            ShaderKind::SpirvAssembly,
            "assembly",
            "",
            additional_options,
        )
    }

    /// As [`compile_into_spirv`](Self::compile_into_spirv), but a failure too has its diagnostics
    /// as data.
    ///
    /// ```
    /// use shaderc_rs::{Compiler, Goal, ShaderKind};
    ///
    /// let source = "#version 450\n#error unfinished";
    /// let (compiler, kind) = (Compiler::new()?, ShaderKind::Vertex);
    /// let build = compiler.build_shader(source, kind, "a.vert", "main", None, Goal::Spirv);
    /// assert_eq!(build.diagnostics[0].place.as_ref().map(|place| place.line), Some(2));
    /// # Ok::<(), shaderc_rs::Error>(())
    /// ```
    pub fn build_shader(
        &self,
        source_text: &str,
        shader_kind: ShaderKind,
        input_file_name: &str,
        entry_point_name: &str,
        additional_options: Option<&CompileOptions>,
        goal: Goal,
    ) -> Build {
        let defaults = CompileOptions::default();
        let mut given = additional_options.unwrap_or(&defaults);
        let mut options = given.resolved();
        let Some(stage) = shader_kind.stage() else {
            return self.build_assembly(input_file_name, source_text, &options);
        };
        if given.language == Language::Hlsl {
            let renamed = options.entry_point.is_some();
            let name = if renamed {
                &mut options.source_entry_point
            } else {
                &mut options.entry_point
            };
            *name = Some(entry_point_name.to_owned());
        }
        let source = Source {
            language: Some(given.language),
            ..Source::new(input_file_name, source_text, stage)
        };
        self.build(&[source], goal, &options, &mut given)
    }
}

/// What a compile that succeeded has made: a module, or text.
#[derive(Clone, Debug)]
pub struct CompilationArtifact {
    build: Build,
    text: String,
}

impl CompilationArtifact {
    fn new(mut build: Build, kind: ShaderKind) -> Result<Self> {
        let text = || build.messages();
        match build.failure {
            None => {
                let text = take(&mut build.preprocessed) + &take(&mut build.tree);
                Ok(Self { build, text })
            }
            Some(_) if kind == ShaderKind::SpirvAssembly => Err(Error::InvalidAssembly(text())),
            Some(Failure::Internal) => Err(Error::InternalError(text())),
            Some(Failure::Stage) => Err(Error::InvalidStage(text())),
            Some(_) => Err(Error::CompilationError(
                build.count(Severity::Error),
                text(),
            )),
        }
    }

    /// The size of the module or the text, in bytes.
    pub fn len(&self) -> usize {
        self.build
            .modules
            .first()
            .map_or(self.text.len(), |module| size_of_val(&module.words[..]))
    }

    /// Whether there is no module and no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The module's words.
    ///
    /// # Panics
    ///
    /// If the artifact is text.
    pub fn as_binary(&self) -> &[u32] {
        &self
            .build
            .modules
            .first()
            .expect("the artifact is text, not a module")
            .words
    }

    /// The module's words as bytes, in the machine's order.
    ///
    /// # Panics
    ///
    /// If the artifact is text.
    pub fn as_binary_u8(&self) -> &[u8] {
        zerocopy::IntoBytes::as_bytes(self.as_binary())
    }

    /// The assembly or the preprocessed text. Of a module, the tree if
    /// [`dump_tree`](crate::options::Options::dump_tree) asked for it.
    pub fn as_text(&self) -> String {
        self.text.clone()
    }

    /// How many warnings there were.
    pub fn get_num_warnings(&self) -> u32 {
        self.build.count(Severity::Warning)
    }

    /// The warnings as glslc prints them.
    pub fn get_warning_messages(&self) -> String {
        self.build.messages()
    }

    /// The warnings and the advice, as data.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.build.diagnostics
    }

    /// The resolved name of each file that was included.
    pub fn included_files(&self) -> &[Arc<str>] {
        &self.build.included_files
    }

    /// The module's interface.
    pub fn reflect(&self) -> Result<Reflection> {
        super::reflect(
            self.build
                .modules
                .first()
                .map_or(&[], |module| &module.words),
        )
    }
}

impl Build {
    /// How many of the diagnostics have this severity.
    pub fn count(&self, severity: Severity) -> u32 {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count() as u32
    }

    /// The diagnostics as libshaderc words them: glslc's lines, without its summary.
    pub fn messages(&self) -> String {
        super::render(&self.diagnostics, Style::Glslc { summary: false })
    }
}

/// The newest version of SPIR-V that can be written, as in a module's header, and its revision.
pub fn get_spirv_version() -> (u32, u32) {
    (SpirvVersion::V1_6 as u32, 1)
}

/// Reads a version of GLSL, and the profile that may follow it.
///
/// ```
/// use shaderc_rs::{GlslProfile, parse_version_profile};
///
/// assert_eq!(parse_version_profile("310es"), Ok((310, GlslProfile::Es)));
/// assert!(parse_version_profile("451").is_err());
/// ```
pub fn parse_version_profile(string: &str) -> Result<(u32, GlslProfile)> {
    let error = || {
        Error::ParseError(format!(
            "`{string}` is not a version of GLSL, such as 450core or 310es"
        ))
    };
    let (number, profile) = string.split_at_checked(3).ok_or_else(error)?;
    let profile = match profile.trim_start() {
        "" => GlslProfile::None,
        "core" => GlslProfile::Core,
        "compatibility" => GlslProfile::Compatibility,
        "es" => GlslProfile::Es,
        _ => return Err(error()),
    };
    match number.parse() {
        Ok(number @ (100..=150 | 300..=330 | 400..=460)) if number % 10 == 0 => {
            Ok((number, profile))
        }
        _ => Err(error()),
    }
}

//! `glslang_program_*`

use std::{
    ffi::{CString, c_char, c_int},
    sync::Arc,
};

use shaderc_rs::{
    Build, Compiler, Disassembly, FileIncluder, Goal,
    options::{DebugInfo, Optimisation, Options, Stage},
};

use super::{
    input::{Messages, STAGES},
    shader::{Log, Shader},
};
use crate::ffi::{Str, c_string, variant};

#[derive(Default)]
pub struct Program {
    /// As they were when they were added.
    shaders: Vec<Shader>,
    messages: Messages,
    /// Shifts and the other choices of places apply only once this is asked for.
    is_mapped: bool,
    log: Log,
    words: Vec<u32>,
    generator_messages: Option<CString>,
}

/// Whether one build, which has one set of options, can hold both.
fn can_share_a_build(a: &Shader, b: &Shader) -> bool {
    let key = |it: &Shader| {
        let Options {
            entry_point,
            source_entry_point,
            target,
            glsl,
            ..
        } = &it.options;
        (
            it.source.language,
            entry_point.clone(),
            source_entry_point.clone(),
            *target,
            glsl.relaxed_rules,
            glsl.forced_version,
        )
    };
    a.stage == b.stage || key(a) == key(b)
}

impl Program {
    /// Builds one shader with the others that it can be linked to, so that they agree on bindings.
    fn build(&self, shader: &Shader, goal: Goal, adjust: impl FnOnce(&mut Options)) -> Build {
        let mut options = shader.options.clone();
        let (mut sources, all) = (Vec::new(), &mut options.bindings);
        (all.shifts, all.registers, all.stage_sets) = Default::default();
        for other in self
            .shaders
            .iter()
            .filter(|other| can_share_a_build(shader, other))
        {
            sources.push(other.source.clone());
            let own = &other.options.bindings;
            all.auto_bind |= own.auto_bind;
            all.auto_locate |= own.auto_locate;
            if self.is_mapped {
                all.shifts.extend(&own.shifts);
                all.registers.extend_from_slice(&own.registers);
                all.stage_sets.extend(&own.stage_sets);
            }
        }
        self.messages.apply(&mut options);
        adjust(&mut options);
        Compiler::default().build(&sources, goal, &options, &mut FileIncluder::default())
    }

    fn generate(&self, stage: Option<Stage>, given: &SpirvOptions) -> Result<Vec<u32>, String> {
        let shader = self
            .shaders
            .iter()
            .find(|shader| Some(shader.stage) == stage);
        let shader = shader.ok_or("ERROR: the program has no shader of this stage\n")?;
        if given.compile_only {
            return Err(
                "ERROR: `compile_only` is not supported: a module always has an entry point\n"
                    .to_owned(),
            );
        }
        let build = self.build(shader, Goal::Spirv, |options| given.apply(options));
        let module = build
            .modules
            .into_iter()
            .find(|module| module.stage == stage);
        let words = module
            .ok_or_else(|| shaderc_rs::render(&build.diagnostics, self.messages.style()))?
            .words;
        if given.disassemble
            && let Ok(text) = shaderc_rs::disassemble(&words, Disassembly::default())
        {
            print!("{text}");
        }
        Ok(words)
    }
}

/// The start of `glslang_spv_options_t`.
#[derive(Default)]
#[repr(C)]
pub struct SpirvOptions {
    debug_info: bool,
    strip_debug_info: bool,
    disable_optimiser: bool,
    optimise_size: bool,
    optimise_speed: bool,
    disassemble: bool,
    _validate: bool,
    full_debug_info: bool,
    full_debug_source: bool,
    compile_only: bool,
}

impl SpirvOptions {
    fn apply(&self, options: &mut Options) {
        options.hlsl.keeps_dead_code = self.disable_optimiser;
        options.codegen.optimisation = match self {
            _ if self.disable_optimiser => Optimisation::None,
            _ if self.optimise_size => Optimisation::Size,
            _ if self.optimise_speed => Optimisation::Speed,
            _ => Optimisation::None,
        };
        options.codegen.debug = match self {
            _ if self.strip_debug_info => DebugInfo::Stripped,
            _ if self.full_debug_info => DebugInfo::Full {
                source: self.full_debug_source,
            },
            _ if self.debug_info => DebugInfo::Lines,
            _ => DebugInfo::Names,
        };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_create() -> Box<Program> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_delete(_: Option<Box<Program>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_add_shader(program: &mut Program, shader: &Shader) {
    program.shaders.push(shader.clone());
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_link(program: &mut Program, messages: Messages) -> c_int {
    program.messages = messages;
    let mut all = Build::default();
    for (index, shader) in program.shaders.iter().enumerate() {
        if program.shaders[..index]
            .iter()
            .all(|earlier| !can_share_a_build(earlier, shader))
        {
            let build = program.build(shader, Goal::Link, |_| {});
            all.failure = all.failure.or(build.failure);
            all.diagnostics.extend(build.diagnostics);
            all.tree += &build.tree;
        }
    }
    program.log.record(&all, messages.style())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_set_source_file(program: &mut Program, stage: c_int, name: Str) {
    let (stage, name) = (variant(&STAGES, stage), Arc::<str>::from(name.text()));
    let shaders = program
        .shaders
        .iter_mut()
        .filter(|shader| Some(shader.stage) == stage);
    shaders.for_each(|shader| shader.source.name = name.clone());
}

/// Debug information always holds the text that was compiled, which its lines refer to.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_add_source_text(
    _: &mut Program,
    _stage: c_int,
    _text: *const c_char,
    _length: usize,
) {
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io(program: &mut Program) -> c_int {
    program.is_mapped = true;
    1
}

/// A mapper or a resolver. The stages of a program are always mapped together, so it holds nothing.
pub struct Mapper;

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_map_io_with_resolver_and_mapper(
    program: &mut Program,
    _resolver: Option<&Mapper>,
    _: Option<&Mapper>,
) -> c_int {
    glslang_program_map_io(program)
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_create() -> &'static Mapper {
    &Mapper
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_delete(_: Option<&Mapper>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_create(_: &Program, _stage: c_int) -> &'static Mapper {
    &Mapper
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_delete(_: Option<&Mapper>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_generate(program: &mut Program, stage: c_int) {
    glslang_program_SPIRV_generate_with_options(program, stage, None);
}

/// A failure leaves no words, and messages that say why.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_generate_with_options(
    program: &mut Program,
    stage: c_int,
    options: Option<&SpirvOptions>,
) {
    let default = SpirvOptions {
        disable_optimiser: true,
        ..SpirvOptions::default()
    };
    let module = program.generate(variant(&STAGES, stage), options.unwrap_or(&default));
    program.generator_messages = module.as_ref().err().map(|text| c_string(text));
    program.words = module.unwrap_or_default();
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_size(program: &Program) -> usize {
    program.words.len()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_get(program: &Program, out: *mut u32) {
    unsafe { out.copy_from(program.words.as_ptr(), program.words.len()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_ptr(program: &mut Program) -> *mut u32 {
    program.words.as_mut_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_SPIRV_get_messages(program: &Program) -> *const c_char {
    program
        .generator_messages
        .as_ref()
        .map_or(std::ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_log(program: &Program) -> *const c_char {
    program.log.messages.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_debug_log(program: &Program) -> *const c_char {
    program.log.tree.as_ptr()
}

//! libshaderc's C API, which `include/shaderc/shaderc.h` documents. A handle is a `Box`, or a
//! reference to what one holds.

mod options;
mod result;

use std::{
    ffi::{c_int, c_uint},
    panic::{AssertUnwindSafe, catch_unwind},
};

use options::Options;
use result::{CompilationResult, Status};
use shaderc_rs::{Compiler, Goal, ShaderKind};

use crate::ffi::{Out, Str, slice, variant};

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> Box<Compiler> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_: Option<Box<Compiler>>) {}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Binary,
    Assembly,
    Preprocessed,
}

fn compile(
    compiler: Option<&Compiler>,
    source: &[u8],
    kind: c_int,
    name: &str,
    entry_point: &str,
    options: Option<&Options>,
    output: Output,
) -> CompilationResult {
    let Some(kind) = variant(ShaderKind::ALL, kind) else {
        return CompilationResult::failure(
            Status::InvalidStage,
            &format!("{kind} is not a kind of shader"),
        );
    };
    if let Some(fault) = options.and_then(|options| options.fault) {
        return CompilationResult::failure(Status::ConfigurationError, fault);
    }
    let attempt = || {
        let goal = if output == Output::Preprocessed {
            Goal::Preprocess
        } else {
            Goal::Spirv
        };
        let (source, options) = (
            shaderc_rs::decode(source),
            options.map(|options| &options.inner),
        );
        let compiler = compiler.cloned().unwrap_or_default();
        let build = compiler.build_shader(&source, kind, name, entry_point, options, goal);
        CompilationResult::new(build, kind, output == Output::Assembly)
    };
    let crashed = |_| {
        CompilationResult::failure(
            Status::InternalError,
            "the compiler failed; please report this shader",
        )
    };
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(crashed)
}

macro_rules! compile_into {
    ($($function:ident => $output:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(
            compiler: Option<&Compiler>,
            source: *const u8,
            size: usize,
            kind: c_int,
            name: Str,
            entry_point: Str,
            options: Option<&Options>,
        ) -> Box<CompilationResult> {
            Box::new(compile(compiler, unsafe { slice(source, size) }, kind, &name.text(), &entry_point.text(), options, $output))
        }
    )*};
}

compile_into! {
    shaderc_compile_into_spv => Output::Binary;
    shaderc_compile_into_spv_assembly => Output::Assembly;
    shaderc_compile_into_preprocessed_text => Output::Preprocessed;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    compiler: Option<&Compiler>,
    source: *const u8,
    size: usize,
    options: Option<&Options>,
) -> Box<CompilationResult> {
    let kind = ShaderKind::SpirvAssembly as c_int;
    Box::new(compile(
        compiler,
        unsafe { slice(source, size) },
        kind,
        "assembly",
        "",
        options,
        Output::Binary,
    ))
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_get_spv_version(version: Out<c_uint>, revision: Out<c_uint>) {
    let answer = shaderc_rs::get_spirv_version();
    version.set(answer.0);
    revision.set(answer.1);
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_parse_version_profile(
    text: Str,
    version: Out<c_int>,
    profile: Out<c_int>,
) -> bool {
    shaderc_rs::parse_version_profile(&text.text())
        .is_ok_and(|answer| version.set(answer.0 as c_int) && profile.set(answer.1 as c_int))
}

//! libshaderc's C API, as a translation into the Rust one. `include/shaderc/shaderc.h` documents
//! it.
//!
//! # Safety
//!
//! Every pointer is null or what the header says that it is. A handle is a `Box`, or a reference
//! to what one holds, so only text needs raw pointers.

#![expect(
    clippy::missing_safety_doc,
    reason = "one rule, stated above, holds for all"
)]

mod options;
mod result;

use std::{
    borrow::Cow,
    ffi::{CStr, c_char, c_int, c_uint},
    panic::{AssertUnwindSafe, catch_unwind},
};

use options::Options;
use result::{CompilationResult, Status};
use shaderc_rs::{Compiler, Goal, ShaderKind};

/// The bytes at `start`; none if it is null.
unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(start.cast(), length) }
    }
}

/// The text of a C string; none if it is null.
unsafe fn string<'a>(start: *const c_char) -> Cow<'a, str> {
    if start.is_null() {
        "".into()
    } else {
        unsafe { CStr::from_ptr(start) }.to_string_lossy()
    }
}

/// The variant that a C enum's value stands for.
fn variant<T: Copy>(all: &[T], value: c_int) -> Option<T> {
    all.get(usize::try_from(value).ok()?).copied()
}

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
        let build =
            Compiler::default().build_shader(&source, kind, name, entry_point, options, goal);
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
            _: Option<&Compiler>,
            source: *const c_char,
            size: usize,
            kind: c_int,
            name: *const c_char,
            entry_point: *const c_char,
            options: Option<&Options>,
        ) -> Box<CompilationResult> {
            Box::new(unsafe { compile(bytes(source, size), kind, &string(name), &string(entry_point), options, $output) })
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
    _: Option<&Compiler>,
    source: *const c_char,
    size: usize,
    options: Option<&Options>,
) -> Box<CompilationResult> {
    let kind = ShaderKind::SpirvAssembly as c_int;
    Box::new(compile(
        unsafe { bytes(source, size) },
        kind,
        "assembly",
        "",
        options,
        Output::Binary,
    ))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    let answer = shaderc_rs::get_spirv_version();
    unsafe {
        version.write(answer.0);
        revision.write(answer.1);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: *mut c_int,
    profile: *mut c_int,
) -> bool {
    let Ok(answer) = shaderc_rs::parse_version_profile(&unsafe { string(text) }) else {
        return false;
    };
    unsafe {
        version.write(answer.0 as c_int);
        profile.write(answer.1 as c_int);
    }
    true
}

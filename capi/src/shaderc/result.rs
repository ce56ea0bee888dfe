//! `shaderc_result_*`

use std::ffi::{CString, c_char};

use shaderc_rs::{Build, Disassembly, Failure, Severity, ShaderKind};

use crate::ffi::c_string;

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResultObject = 4,
    InvalidAssembly = 5,
    ConfigurationError = 8,
}

enum Payload {
    Words(Vec<u32>),
    /// Ends in a zero that the length leaves out.
    Text(String),
}

pub struct CompilationResult {
    status: Status,
    payload: Payload,
    messages: CString,
    warnings: usize,
    errors: usize,
}

impl CompilationResult {
    pub fn new(mut build: Build, kind: ShaderKind, as_assembly: bool) -> Self {
        let payload = match build.modules.pop() {
            Some(module) if as_assembly => {
                match shaderc_rs::disassemble(&module.words, Disassembly::default()) {
                    Ok(text) => Payload::Text(text + "\0"),
                    Err(error) => return Self::failure(Status::InternalError, &error.to_string()),
                }
            }
            Some(module) => Payload::Words(module.words),
            None => Payload::Text(std::mem::take(&mut build.preprocessed) + "\0"),
        };
        let status = match build.failure {
            None => Status::Success,
            Some(_) if kind == ShaderKind::SpirvAssembly => Status::InvalidAssembly,
            Some(Failure::Internal) => Status::InternalError,
            Some(Failure::Stage) => Status::InvalidStage,
            Some(_) => Status::CompilationError,
        };
        let [warnings, errors] =
            [Severity::Warning, Severity::Error].map(|severity| build.count(severity) as usize);
        Self {
            status,
            payload,
            messages: c_string(&build.messages()),
            warnings,
            errors,
        }
    }

    pub fn failure(status: Status, message: &str) -> Self {
        let messages = c_string(&format!("error: {message}\n"));
        Self {
            status,
            payload: Payload::Text("\0".to_owned()),
            messages,
            warnings: 0,
            errors: 1,
        }
    }
}

/// Functions that read a result, each with its answer for null.
macro_rules! getters {
    ($($function:ident($result:ident) -> $ty:ty = $value:expr, or $absent:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $function(result: Option<&CompilationResult>) -> $ty {
            result.map_or($absent, |$result| $value)
        }
    )*};
}

getters! {
    shaderc_result_get_compilation_status(result) -> Status = result.status, or Status::NullResultObject;
    shaderc_result_get_num_warnings(result) -> usize = result.warnings, or 0;
    shaderc_result_get_num_errors(result) -> usize = result.errors, or 0;
    shaderc_result_get_error_message(result) -> *const c_char = result.messages.as_ptr(), or c"".as_ptr();
    shaderc_result_get_length(result) -> usize = match &result.payload {
        Payload::Words(words) => size_of_val(&words[..]),
        Payload::Text(text) => text.len() - 1,
    }, or 0;
    shaderc_result_get_bytes(result) -> *const c_char = match &result.payload {
        Payload::Words(words) => words.as_ptr().cast(),
        Payload::Text(text) => text.as_ptr().cast(),
    }, or std::ptr::null();
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(_: Option<Box<CompilationResult>>) {}

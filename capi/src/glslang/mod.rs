//! glslang's C interface, which its `glslang_c_interface.h` and `resource_limits_c.h` declare.
//!
//! glslang takes a shader through one step after another, and keeps its tree between them. Here a
//! shader keeps its preprocessed text, and each step is a build of that, to a further goal.

mod input;
mod limits;
mod program;
mod shader;

use std::ffi::{c_char, c_int};

use shaderc_rs::command_line::GLSLANG_VERSION;

use crate::ffi::Out;

/// `glslang_version_t`
#[repr(C)]
pub struct Version {
    numbers: [c_int; 3],
    flavour: *const c_char,
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_get_version(out: Out<Version>) {
    out.set(Version {
        numbers: GLSLANG_VERSION.map(c_int::from),
        flavour: c"shaderc-rs".as_ptr(),
    });
}

/// There is no state to set up, or to end.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_initialize_process() -> c_int {
    1
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_finalize_process() {}

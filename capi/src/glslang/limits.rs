//! `glslang_resource_t`

use std::{
    ffi::{c_char, c_int},
    sync::LazyLock,
};

use shaderc_rs::{Limit, command_line::default_limits};

use crate::ffi::{Str, allocate_string, malloc};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Resources {
    /// In the order of [`Limit::ALL`].
    limits: [c_int; Limit::ALL.len()],
    /// Which loops and indices ES 100 allows. Here all of them are.
    _allowances: [u8; 9],
}

impl Resources {
    /// Those that are not the default.
    pub fn changes(&self) -> Vec<(Limit, i32)> {
        let all = Limit::ALL.iter().copied().zip(self.limits);
        all.filter(|&(limit, value)| value != limit.default_value())
            .collect()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource() -> &'static Resources {
    static DEFAULT: LazyLock<Resources> = LazyLock::new(|| Resources {
        limits: std::array::from_fn(|index| Limit::ALL[index].default_value()),
        _allowances: [1; 9],
    });
    &DEFAULT
}

/// One struct for the process, which starts as zeros and is the caller's to fill.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_resource() -> *mut Resources {
    static mut CUSTOM: Resources = Resources {
        limits: [0; Limit::ALL.len()],
        _allowances: [0; 9],
    };
    &raw mut CUSTOM
}

/// The caller frees it.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource_string() -> *mut c_char {
    allocate_string(&default_limits(), |size| malloc(size))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_decode_resource_limits(resources: &mut Resources, settings: Str) {
    let text = settings.text();
    let words: Vec<_> = text.split_whitespace().collect();
    for [name, value] in words.as_chunks().0 {
        if let (Some(limit), Ok(value)) = (Limit::named(name), value.parse()) {
            resources.limits[limit as usize] = value;
        }
    }
}

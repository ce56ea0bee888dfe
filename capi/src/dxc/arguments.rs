//! Lists of arguments, and `IDxcCompilerArgs`, which builds one.

use std::cell::RefCell;

use crate::{
    com::{Class, Guid, Interface, Status, This, interface},
    ffi::{Str, WideChar, WideStr, slice, wide_string},
};

/// `DxcDefine`
#[repr(C)]
pub struct Define {
    name: WideStr,
    value: WideStr,
}

pub unsafe fn words(start: *const WideStr, count: u32) -> Vec<String> {
    let words = unsafe { slice(start, count as usize) };
    words.iter().filter_map(WideStr::text).collect()
}

/// Two arguments for each macro.
pub unsafe fn definitions(start: *const Define, count: u32) -> Vec<String> {
    let flag = |define: &Define| {
        let value = define.value.text().map(|value| format!("={value}"));
        Some([
            "-D".to_owned(),
            define.name.text()? + &value.unwrap_or_default(),
        ])
    };
    let defines = unsafe { slice(start, count as usize) };
    defines.iter().filter_map(flag).flatten().collect()
}

/// The arguments for those of the two that are given.
pub fn selection(entry_point: &WideStr, profile: &WideStr) -> Vec<String> {
    let flag = |name: &str, value: &WideStr| {
        Some([
            name.to_owned(),
            value.text().filter(|text| !text.is_empty())?,
        ])
    };
    [flag("-E", entry_point), flag("-T", profile)]
        .into_iter()
        .flatten()
        .flatten()
        .collect()
}

#[derive(Default)]
pub struct Arguments {
    strings: RefCell<Vec<Vec<WideChar>>>,
    /// To each of the strings, which do not move when the list grows.
    pointers: RefCell<Vec<*const WideChar>>,
}

impl Arguments {
    pub fn extend(&self, words: impl IntoIterator<Item = String>) -> Status {
        for word in words {
            let string = wide_string(&word);
            self.pointers.borrow_mut().push(string.as_ptr());
            self.strings.borrow_mut().push(string);
        }
        Status::OK
    }
}

impl Class for Arguments {
    const INTERFACES: &[Interface] = &[interface!(
        [Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d)]:
        get_arguments, get_count, add_arguments, add_arguments_utf8, add_defines
    )];
}

extern "system" fn get_arguments(this: &This<Arguments>) -> *const *const WideChar {
    this.pointers.borrow().as_ptr()
}

extern "system" fn get_count(this: &This<Arguments>) -> u32 {
    this.pointers.borrow().len() as u32
}

unsafe extern "system" fn add_arguments(
    this: &This<Arguments>,
    start: *const WideStr,
    count: u32,
) -> Status {
    this.extend(unsafe { words(start, count) })
}

unsafe extern "system" fn add_arguments_utf8(
    this: &This<Arguments>,
    start: *const Str,
    count: u32,
) -> Status {
    let words = unsafe { slice(start, count as usize) };
    this.extend(words.iter().map(|word| word.text().into_owned()))
}

unsafe extern "system" fn add_defines(
    this: &This<Arguments>,
    start: *const Define,
    count: u32,
) -> Status {
    this.extend(unsafe { definitions(start, count) })
}

//! C's strings, arrays and out-parameters as Rust values.

use std::{
    borrow::Cow,
    ffi::{CStr, CString, c_char, c_int, c_void},
    mem::MaybeUninit,
};

/// The items at `start`; none if it is null.
pub unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    match start.is_null() {
        true => &[],
        false => unsafe { std::slice::from_raw_parts(start, length) },
    }
}

/// The variant that a C enum's value stands for.
pub fn variant<T: Copy>(all: &[T], value: c_int) -> Option<T> {
    all.get(usize::try_from(value).ok()?).copied()
}

/// A `const char *` from the caller.
#[repr(transparent)]
pub struct Str(*const c_char);

impl Str {
    /// None if it is null.
    pub fn bytes(&self) -> Option<&[u8]> {
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    /// Empty if it is null.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes().unwrap_or_default())
    }
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// `wchar_t`
#[cfg(windows)]
pub type WideChar = u16;
#[cfg(not(windows))]
pub type WideChar = u32;

/// A `const wchar_t *` from the caller.
#[repr(transparent)]
pub struct WideStr(*const WideChar);

impl WideStr {
    /// None if it is null.
    pub fn text(&self) -> Option<String> {
        if self.0.is_null() {
            return None;
        }
        let length = (0..)
            .take_while(|&at| unsafe { *self.0.add(at) } != 0)
            .count();
        let units = unsafe { slice(self.0, length) };
        #[cfg(windows)]
        return Some(String::from_utf16_lossy(units));
        #[cfg(not(windows))]
        Some(from_utf32(units.iter().copied()))
    }
}

pub fn from_utf32(units: impl Iterator<Item = u32>) -> String {
    let decoded = units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER));
    decoded.collect()
}

/// It ends in a zero.
pub fn wide_string(text: &str) -> Vec<WideChar> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(u32::from);
    units.chain([0]).collect()
}

/// Where the caller wants a value, if it does. What is there already is not read or dropped.
#[repr(transparent)]
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    /// Says whether there was a place for it.
    pub fn set(self, value: T) -> bool {
        self.0.map(|place| place.write(value)).is_some()
    }
}

unsafe extern "C" {
    pub safe fn malloc(size: usize) -> *mut c_void;
    #[cfg(not(windows))]
    pub fn free(memory: *mut c_void);
}

/// A C string for the caller to free, in the way that suits `allocate`.
pub fn allocate_string(text: &str, allocate: impl FnOnce(usize) -> *mut c_void) -> *mut c_char {
    let text = c_string(text);
    let size = text.count_bytes() + 1;
    let memory = allocate(size).cast::<c_char>();
    if !memory.is_null() {
        unsafe { memory.copy_from(text.as_ptr(), size) };
    }
    memory
}

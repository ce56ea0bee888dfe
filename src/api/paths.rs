//! Files are named by strings throughout, yet a path on Unix is any bytes. A byte that is not UTF-8
//! is carried as a character of the last private use plane, as Python's `surrogateescape` does.

use std::{borrow::Cow, ffi::OsStr, path::Path};

/// U+10FF80 to U+10FFFF stand for the bytes from 0x80.
const ESCAPES: u32 = 0x10_ff00;

fn escape(byte: u8) -> char {
    char::from_u32(ESCAPES + u32::from(byte)).unwrap_or_default()
}

fn unescape(character: char) -> Option<u8> {
    let byte = u32::from(character).checked_sub(ESCAPES)? as u8;
    (!byte.is_ascii()).then_some(byte)
}

/// The name of any path, which [`native_path`] turns back into it.
pub fn path_name(path: impl AsRef<OsStr>) -> String {
    let path = path.as_ref();
    if path.is_ascii() || cfg!(not(unix)) {
        return path.to_string_lossy().into_owned();
    }
    let mut name = String::new();
    for chunk in path.as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            match unescape(character) {
                Some(_) => name.extend(character.to_string().bytes().map(escape)),
                None => name.push(character),
            }
        }
        name.extend(chunk.invalid().iter().copied().map(escape));
    }
    name
}

/// Text in which each name from [`path_name`] has its own bytes again.
pub fn native_bytes(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() || cfg!(not(unix)) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::new();
    for character in text.chars() {
        match unescape(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// The path that a name from [`path_name`] stands for.
pub fn native_path(name: &str) -> Cow<'_, Path> {
    #[cfg(unix)]
    if let Cow::Owned(bytes) = native_bytes(name) {
        use std::{ffi::OsString, os::unix::ffi::OsStringExt};
        return Cow::Owned(OsString::from_vec(bytes).into());
    }
    Path::new(name).into()
}

//! A command line as a list of words, with each `@file` replaced by the words in it.

use std::ffi::OsString;

use crate::output::read_text;

/// Response files that one command line may read, which ends a file that names itself.
const RESPONSE_FILES: usize = 256;

pub fn decode(arguments: impl Iterator<Item = OsString>) -> Result<Vec<String>, String> {
    let invalid =
        |argument: OsString| format!("the argument `{}` is not valid Unicode", argument.display());
    arguments
        .map(|argument| argument.into_string().map_err(invalid))
        .collect()
}

pub fn with_response_files(mut arguments: Vec<String>) -> Result<Vec<String>, String> {
    for _ in 0..RESPONSE_FILES {
        let Some(at) = arguments
            .iter()
            .position(|argument| argument.starts_with('@'))
        else {
            return Ok(arguments);
        };
        let path = &arguments[at][1..];
        let words =
            split(&read_text(path)?).ok_or_else(|| format!("a quote in `{path}` is not closed"))?;
        arguments.splice(at..=at, words);
    }
    Err("response files name each other without end".to_owned())
}

/// Words as a shell splits them. On Windows a backslash is part of a path.
pub fn split(text: &str) -> Option<Vec<String>> {
    let text = text.replace('\r', "");
    shlex::split(&if cfg!(windows) {
        text.replace('\\', "\\\\")
    } else {
        text
    })
}

//! A command line as a list of words, with each `@file` replaced by the words in it.

use shaderc_rs::command_line::{Plan, Tool, read_text};

/// Response files that one command line may read, which ends a file that names itself.
const RESPONSE_FILES: usize = 256;

/// A command line that may start with a tool's name, and is otherwise glslang's.
pub fn plan_line(mut arguments: Vec<String>) -> Result<Plan, String> {
    let named = arguments.first().and_then(|first| Tool::named(first));
    arguments.drain(..usize::from(named.is_some()));
    plan(named.unwrap_or_default(), arguments)
}

pub fn plan(tool: Tool, arguments: Vec<String>) -> Result<Plan, String> {
    tool.plan(with_response_files(arguments)?)
}

fn with_response_files(mut arguments: Vec<String>) -> Result<Vec<String>, String> {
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

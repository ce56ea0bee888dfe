//! Reads a command line by its tool's table. Flags apply in the order given.
//!
//! A general parser cannot do this: `-D a.frag` takes no value, `-fvk-b-shift 1 0` takes two, and
//! `/T` is a flag. Help, completions and the man page are made from the same rows.

use std::{collections::VecDeque, str::FromStr};

use super::{invocation::Invocation, tool::Tool};
use crate::native_path;

pub struct Group {
    pub title: &'static str,
    pub flags: &'static [Flag],
}

pub struct Flag {
    /// The names, with `, ` between them. A `<value>` or `[value]` that touches a name may be
    /// joined to it. Any value may follow a space within the flag's own argument, as when a build
    /// quotes `"-T ps_6_0"`.
    pub spelling: &'static str,
    pub help: &'static str,
    pub(super) action: Action,
    /// A Bloom filter of how its names start, so that most rows are passed over unread.
    pub(super) filter: u128,
}

pub const fn filter(spelling: &str) -> u128 {
    let (mut rest, mut bits) = (spelling.as_bytes(), name_bit(spelling.as_bytes()));
    while let [byte, after @ ..] = rest {
        if *byte == b',' {
            bits |= name_bit(after);
        }
        rest = after;
    }
    bits
}

/// A hash of a name's first four letters. A shorter name may have its value joined to it, so only
/// its first letter counts.
const fn name_bit(name: &[u8]) -> u128 {
    match *name {
        [b' ' | b'-', ref rest @ ..] => name_bit(rest),
        [a, b, c, d, ..] if !(ends_name(b) || ends_name(c) || ends_name(d)) => {
            let letters = u32::from_le_bytes([a, b, c, d]) | 0x2020_2020;
            1 << (32 + letters % 89)
        }
        _ => initial_bit(name),
    }
}

const fn initial_bit(name: &[u8]) -> u128 {
    match *name {
        [b'-', ref rest @ ..] => initial_bit(rest),
        [letter, ..] => 1 << (letter % 32),
        [] => 0,
    }
}

const fn ends_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'<' | b'[' | b'=' | b',')
}

pub enum Action {
    Run(fn(&mut Invocation, &mut Values) -> Result<(), String>),
    /// The help says why.
    Refuse,
}

/// A table of flags. In each action the first name is the [`Invocation`], and the second the flag's
/// [`Values`].
macro_rules! flags {
    (|$it:ident, $values:ident| $($title:literal { $($spelling:literal $help:literal $(=> $action:expr)?;)* })*) => {
        &[$($crate::command_line::flags::Group {
            title: $title,
            flags: &[$($crate::command_line::flags::Flag {
                spelling: $spelling,
                help: $help,
                filter: $crate::command_line::flags::filter($spelling),
                action: $crate::command_line::flags::flags!(@action $it $values $($action)?),
            }),*],
        }),*]
    };
    (@action $it:ident $values:ident) => { $crate::command_line::flags::Action::Refuse };
    (@action $it:ident $values:ident $action:expr) => {
        $crate::command_line::flags::Action::Run(|$it, $values| {
            let _ = (&$it, &$values);
            $action;
            Ok(())
        })
    };
}
pub(crate) use flags;

impl Flag {
    /// Each name, with what follows it in the spelling.
    pub fn names(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let forms = self.spelling.split(',').map(str::trim_ascii_start);
        forms.map(move |form| form.split_at(form.bytes().position(ends_name).unwrap_or(form.len())))
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.action, Action::Refuse)
    }

    pub fn takes_value(&self) -> bool {
        self.spelling.contains('<')
    }

    fn takes_several_values(&self) -> bool {
        let count = |tail: &str| tail.split_whitespace().count();
        self.names().any(|(_, tail)| count(tail) > 1)
    }

    /// How much of an argument is a name of this flag.
    fn matches(&self, tool: Tool, argument: &str) -> Option<usize> {
        let any_case = tool == Tool::Glslang && argument.starts_with("--");
        let lengths = self.names().filter_map(|(name, tail)| {
            let (head, rest) = argument.split_at_checked(name.len())?;
            let is_named = head == name || any_case && head.eq_ignore_ascii_case(name);
            let joins = tail.starts_with(['<', '['])
                || (rest.starts_with(['=', ' ']) && self.takes_value());
            (is_named && (rest.trim_ascii().is_empty() || joins)).then_some(name.len())
        });
        lengths.max()
    }
}

/// The values of one flag: what is joined to its name, and then the arguments after it.
pub struct Values<'a> {
    /// The flag as it was written.
    pub name: &'a str,
    joined: Option<&'a str>,
    rest: &'a mut VecDeque<String>,
}

impl Values<'_> {
    pub fn text(&mut self) -> Result<String, String> {
        let value = self.joined().or_else(|| self.rest.pop_front());
        value.ok_or_else(|| format!("`{}` lacks a value", self.name))
    }

    /// A value that can only be written as part of the flag.
    pub fn joined(&mut self) -> Option<String> {
        self.joined.take().map(str::to_owned)
    }

    /// The next value as `read` understands it. `expected` says what it would.
    pub fn parse<T>(
        &mut self,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, String> {
        let text = self.text()?;
        read(&text).ok_or_else(|| format!("`{}` takes {expected}, not `{text}`", self.name))
    }

    /// Takes the next value only if `read` understands it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(self.joined.or(self.rest.front().map(String::as_str))?)?;
        self.text().ok().map(|_| value)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T, String> {
        self.parse("a whole number", |text| text.parse().ok())
    }

    pub fn choice<T: Clone>(&mut self, choices: &[(&str, T)]) -> Result<T, String> {
        let text = self.text()?;
        let chosen = choices
            .iter()
            .find(|(word, _)| *word == text)
            .map(|(_, value)| value.clone());
        chosen.ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
            format!(
                "`{}` takes one of {}, not `{text}`",
                self.name,
                words.join(", ")
            )
        })
    }
}

pub fn apply(arguments: Vec<String>, invocation: &mut Invocation) -> Result<(), String> {
    let tool = invocation.task.tool;
    invocation.arguments.extend_from_slice(&arguments);
    let mut rest = VecDeque::from(arguments);
    while let Some(written) = rest.pop_front() {
        let found = dashed(tool, &written).map(|argument| (find(tool, &argument), argument));
        let (flag, (name, joined)) = match &found {
            Some((Some((flag, length)), argument)) => (flag, argument.split_at(*length)),
            _ if written.starts_with('-') && written != "-" => return Err(unknown(tool, &written)),
            // Build scripts pass an empty argument where a variable is unset.
            _ if written.is_empty() => continue,
            _ => {
                invocation.add_input(written);
                continue;
            }
        };
        let Action::Run(action) = flag.action else {
            return Err(format!("`{name}` is not supported: {}", flag.help));
        };
        let joined = match joined.strip_prefix(' ').map(str::trim_ascii) {
            Some(values) if flag.takes_several_values() => {
                let words = values.split_ascii_whitespace().rev();
                words.for_each(|word| rest.push_front(word.to_owned()));
                None
            }
            Some(value) => Some(value).filter(|value| !value.is_empty()),
            None if joined.is_empty() => None,
            None => joined.strip_prefix('=').or(Some(joined)),
        };
        action(
            invocation,
            &mut Values {
                name,
                joined,
                rest: &mut rest,
            },
        )?;
    }
    Ok(())
}

/// The argument as the table would spell it, if it can be a flag. DXC's may start with a slash, as
/// may a path.
fn dashed(tool: Tool, argument: &str) -> Option<String> {
    match argument.strip_prefix('/') {
        Some(flag) => {
            (tool == Tool::Dxc && !native_path(argument).exists()).then(|| format!("-{flag}"))
        }
        None => argument.starts_with('-').then(|| argument.to_owned()),
    }
}

/// The flag with the longest name that fits; of those, the first.
fn find(tool: Tool, argument: &str) -> Option<(&'static Flag, usize)> {
    let bits = name_bit(argument.as_bytes()) | initial_bit(argument.as_bytes());
    let flags = tool.flags().flat_map(|group| group.flags);
    let candidates = flags.filter(|flag| flag.filter & bits != 0);
    let matches = candidates.filter_map(|flag| Some((flag, flag.matches(tool, argument)?)));
    matches.min_by_key(|&(_, length)| std::cmp::Reverse(length))
}

fn unknown(tool: Tool, argument: &str) -> String {
    let written = argument.split('=').next().unwrap_or(argument);
    let names = tool
        .flags()
        .flat_map(|group| group.flags)
        .flat_map(Flag::names);
    let nearest = names
        .map(|(name, _)| (strsim::damerau_levenshtein(written, name), name))
        .min();
    let hint = match nearest {
        Some((distance, name)) if distance <= written.len() / 4 => {
            format!("did you mean `{name}`?")
        }
        _ => "`--help` lists the flags".to_owned(),
    };
    format!(
        "`{argument}` is not a flag of the {} command line; {hint}",
        tool.name()
    )
}

//! Where the token at an offset ends, and what it is. Blanks and comments are the lexer's business.

use std::ops::Range;

use super::{Punct, TokenKind};
use crate::source::Names;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Identifier,
    Number,
    String,
    Character,
    Punct(Punct),
    Stray,
}

impl Class {
    /// The token of this class that is at `place` in `text`.
    #[inline(always)]
    pub fn kind(self, text: &str, place: Range<usize>, names: &mut Names) -> TokenKind {
        let inside = || &text[place.start + 1..place.end - 1];
        match self {
            Self::Identifier => TokenKind::Identifier(names.intern_in(text, place)),
            Self::Number => TokenKind::Number(names.intern_in(text, place)),
            Self::String => TokenKind::String(names.intern(inside())),
            Self::Character => TokenKind::Character(names.intern(inside())),
            Self::Punct(punct) => TokenKind::Punct(punct),
            Self::Stray => TokenKind::Stray(text[place].chars().next().unwrap_or_default()),
        }
    }
}

const WORD: u8 = 1;
const INTERRUPTS_LINE: u8 = 2;

static BYTES: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD,
            b'\n' | b'\r' | b'/' | b'\\' | b'"' => INTERRUPTS_LINE,
            _ => 0,
        };
        byte += 1;
    }
    table
};

/// Whether a byte may end a line, or hide its end.
#[inline]
pub fn interrupts_line(byte: u8) -> bool {
    BYTES[byte as usize] == INTERRUPTS_LINE
}

#[inline]
pub fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() | (byte == b'_')
}

#[inline]
pub fn word_end(bytes: &[u8], start: usize) -> usize {
    run_end(bytes, start, |byte| BYTES[byte as usize] == WORD)
}

#[inline]
fn run_end(bytes: &[u8], mut at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|&byte| belongs(byte)) {
        at += 1;
    }
    at
}

/// The class and the end of the token at `start`, which is inside `text`.
#[inline(always)]
pub fn token(text: &str, start: usize) -> (Class, usize) {
    let bytes = text.as_bytes();
    let stray = || {
        (
            Class::Stray,
            start + text[start..].chars().next().map_or(0, char::len_utf8),
        )
    };
    match bytes[start..] {
        [byte, ..] if starts_word(byte) => (Class::Identifier, word_end(bytes, start + 1)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Class::Number, number_end(bytes, start)),
        [b'"', ..] => quoted_end(bytes, start).map_or_else(stray, |end| (Class::String, end)),
        [b'\'', ..] => quoted_end(bytes, start).map_or_else(stray, |end| (Class::Character, end)),
        _ => Punct::at_start_of(&bytes[start..]).map_or_else(stray, |(punct, length)| {
            (Class::Punct(punct), start + length)
        }),
    }
}

/// How much of `text` to look at, to finish a token that began with `first` or begins here.
pub fn longest_token(text: &str, first: Option<u8>) -> usize {
    let bytes = text.as_bytes();
    if first.or(bytes.first().copied()) == Some(b'"') {
        return run_end(bytes, 0, |byte| byte != b'\n');
    }
    // A number is the longest run of plain tokens that can be one: `1`, `.`, `5e`, `+`, `3`.
    (0..5).fold(0, |at, _| {
        if at < text.len() {
            token(text, at).1
        } else {
            at
        }
    })
}

fn quoted_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'\\', b'\\' | b'"' | b'\'', ..] => at += 2,
            [byte, ..] if byte == bytes[start] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// Unlike C's, a number ends before a swizzle (`1.xx`, `1.0.xxx`), and `0xE+1` is a sum.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let hexadecimal = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let mut at = word_end(bytes, start);
    let whole = hexadecimal || bytes[start..at].iter().all(u8::is_ascii_digit);
    if whole && bytes.get(at) == Some(&b'.') {
        let fraction = at + 1 + usize::from(bytes[at + 1..].starts_with(b"#INF"));
        let end = word_end(bytes, fraction);
        if end > fraction
            && bytes[fraction..end]
                .iter()
                .all(|byte| b"xyzwrgba".contains(byte))
        {
            return at;
        }
        at = end;
    }
    let exponent = if hexadecimal { b'p' } else { b'e' };
    match bytes[at - 1..] {
        [mark, b'+' | b'-', ..] if mark.to_ascii_lowercase() == exponent => word_end(bytes, at + 1),
        _ => at,
    }
}

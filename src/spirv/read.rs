//! Splits a binary module into instructions and operands. It checks their form, not their meaning.

use std::{fmt, ops::Range};

use super::{
    layout::{Layout, NumberType},
    words::{self, MAGIC},
};
use crate::codes::{Category, Entry, Kind, Op};

const HEADER_WORDS: usize = 5;

/// Why some words are no module.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed {
    pub word: usize,
    pub message: String,
}

impl Malformed {
    fn at(word: usize, message: impl Into<String>) -> Self {
        Self {
            word,
            message: message.into(),
        }
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "word {}: {}", self.word, self.message)
    }
}

/// The words of a module's file, in either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, Malformed> {
    let (whole, rest) = bytes.as_chunks();
    let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
    let words: Vec<_> = whole
        .iter()
        .copied()
        .map(if is_big_endian {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        })
        .collect();
    check_header(&words)?;
    if rest.is_empty() {
        Ok(words)
    } else {
        Err(Malformed::at(whole.len(), "the file ends within a word"))
    }
}

fn check_header(words: &[u32]) -> Result<(), Malformed> {
    match words.first() {
        Some(&MAGIC) if words.len() >= HEADER_WORDS => Ok(()),
        Some(&MAGIC) => Err(Malformed::at(
            words.len(),
            "the module ends within its header",
        )),
        _ => Err(Malformed::at(
            0,
            "this is not SPIR-V: the magic number is missing",
        )),
    }
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Id(u32),
    Number(u64, NumberType),
    Text(&'a [u32]),
    /// An enumerant, a mask, an opcode or an extended instruction.
    Named(Kind, u32),
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    pub name: &'static str,
    pub ty: Option<u32>,
    pub result: Option<u32>,
    /// Those after the type and the result.
    pub operands: &'a [Operand<'a>],
}

impl Instruction<'_> {
    /// An operand of one word.
    pub fn word(&self, index: usize) -> Option<u32> {
        match *self.operands.get(index)? {
            Operand::Id(word) | Operand::Named(_, word) => Some(word),
            Operand::Number(number, _) => Some(number as u32),
            Operand::Text(_) => None,
        }
    }

    pub fn text(&self, index: usize) -> Option<String> {
        match *self.operands.get(index)? {
            Operand::Text(words) => Some(words::read_string(words)),
            _ => None,
        }
    }
}

struct Row {
    entry: &'static Entry,
    ty: Option<u32>,
    result: Option<u32>,
    operands: Range<usize>,
}

pub struct Binary<'a> {
    /// The magic number, the version, the generator, the bound and the schema.
    pub header: &'a [u32],
    rows: Vec<Row>,
    operands: Vec<Operand<'a>>,
}

impl<'a> Binary<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self, Malformed> {
        check_header(words)?;
        let mut binary = Self {
            header: &words[..HEADER_WORDS],
            rows: Vec::with_capacity(words.len() / 4),
            operands: Vec::with_capacity(words.len() / 2),
        };
        let mut layout = Layout::default();
        let mut start = HEADER_WORDS;
        while let Some(&first) = words.get(start) {
            let length = (first >> 16) as usize;
            let read = match words.get(start..start + length) {
                None => Err(format!(
                    "the module ends within an instruction of {length} words"
                )),
                Some([]) => Err("an instruction has a length of 0".into()),
                Some(words) => binary.instruction(words, &mut layout),
            };
            read.map_err(|message| Malformed::at(start, message))?;
            start += length;
        }
        Ok(binary)
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.rows.iter().map(|row| Instruction {
            op: Op(row.entry.number as u16),
            name: row.entry.name(),
            ty: row.ty,
            result: row.result,
            operands: &self.operands[row.operands.clone()],
        })
    }

    fn instruction(&mut self, words: &'a [u32], layout: &mut Layout) -> Result<(), String> {
        let op = Op(words[0] as u16);
        let entry = op
            .entry()
            .ok_or_else(|| format!("{} is not a known opcode", op.0))?;
        let (mut ty, mut result, first) = (None, None, self.operands.len());
        layout.expected.replace(entry.slots());
        let mut rest = &words[1..];
        while let Some(&word) = rest.first() {
            let kind = layout
                .expected
                .take()
                .ok_or_else(|| format!("`Op{}` has too many operands", entry.name()))?;
            let mut length = 1;
            match kind {
                Kind::IdResultType => ty = Some(word),
                Kind::IdResult => result = Some(word),
                _ if kind.category() == Category::Id => self.operands.push(Operand::Id(word)),
                _ => {
                    let operand;
                    (operand, length) = literal(kind, words, rest, layout)?;
                    self.operands.push(operand);
                }
            }
            rest = &rest[length..];
        }
        self.rows.push(Row {
            entry,
            ty,
            result,
            operands: first..self.operands.len(),
        });
        layout.finish(entry, words)
    }
}

/// The operand that starts `rest`, the end of the instruction `words`, and its length.
fn literal<'a>(
    kind: Kind,
    words: &[u32],
    rest: &'a [u32],
    layout: &mut Layout,
) -> Result<(Operand<'a>, usize), String> {
    if kind == Kind::LiteralString {
        let length = words::string_length(rest).ok_or("a string has no end")?;
        return Ok((Operand::Text(&rest[..length]), length));
    }
    let names = layout.names(kind, words)?;
    // A later version of a non-semantic set may have instructions that we do not know.
    if let Some(names) = names
        .filter(|names| !names.name().starts_with("NonSemantic.") || names.entry(rest[0]).is_some())
    {
        layout.follow(names, rest[0])?;
        return Ok((Operand::Named(names, rest[0]), 1));
    }
    let ty = layout.number_type(kind, words)?;
    let number = rest
        .get(..ty.words())
        .ok_or("a number lacks its second word")?;
    Ok((
        Operand::Number(
            number
                .iter()
                .rfold(0, |value, &word| value << 32 | u64::from(word)),
            ty,
        ),
        ty.words(),
    ))
}

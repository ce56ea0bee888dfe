//! Reads the assembly that `spirv-as` reads. Ids are numbered as they first appear.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbers;
use crate::{
    codes::{Category, Entry, Kind, Op},
    ir::literal_words,
    options::SpirvVersion,
    spirv::{
        layout::{Layout, NumberType},
        words::{self, LONGEST_INSTRUCTION},
    },
};

/// What is wrong, and at which bytes of the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Misspelled {
    pub place: Range<usize>,
    pub message: String,
}

/// With no `version`, the module has the one that its header comment states, or else the newest.
pub fn assemble(text: &str, version: Option<SpirvVersion>) -> Result<Vec<u32>, Misspelled> {
    let version = version
        .or_else(|| stated_version(text))
        .unwrap_or(SpirvVersion::V1_6);
    let mut tokens = Tokens { text, position: 0 };
    let mut assembler = Assembler {
        ahead: [tokens.next(), tokens.next()],
        tokens,
        last: "",
        words: words::header(version, 0).into(),
        ids: FxHashMap::default(),
        layout: Layout::default(),
    };
    while assembler.ahead[0].is_some() {
        if let Err(message) = assembler.instruction() {
            let start = assembler.last.as_ptr().addr() - text.as_ptr().addr();
            return Err(Misspelled {
                place: start..start + assembler.last.len(),
                message,
            });
        }
    }
    assembler.words[3] = assembler.ids.len() as u32 + 1;
    Ok(assembler.words)
}

fn stated_version(text: &str) -> Option<SpirvVersion> {
    let mut comments = text.lines().take_while(|line| line.starts_with(';'));
    let minor = comments.find_map(|line| line.strip_prefix("; Version: 1."))?;
    minor.trim().parse().ok().and_then(SpirvVersion::from_minor)
}

/// Words between white space and comments. Within quotes, neither counts.
struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.position)? {
                b';' => self.position += memchr::memchr(b'\n', &bytes[self.position..])?,
                byte if byte.is_ascii_whitespace() => self.position += 1,
                _ => break,
            }
        }
        let (start, mut is_quoted) = (self.position, false);
        while let Some(&byte) = bytes.get(self.position) {
            match byte {
                b'"' => is_quoted = !is_quoted,
                b'\\' => self.position += 1,
                _ if !is_quoted && (byte == b';' || byte.is_ascii_whitespace()) => break,
                _ => {}
            }
            self.position += 1;
        }
        Some(&self.text[start..self.position.min(bytes.len())])
    }
}

struct Assembler<'a> {
    tokens: Tokens<'a>,
    ahead: [Option<&'a str>; 2],
    /// The latest token that was taken, which is where an error is.
    last: &'a str,
    words: Vec<u32>,
    ids: FxHashMap<&'a str, u32>,
    layout: Layout,
}

fn is_opcode(token: &str) -> bool {
    token
        .strip_prefix("Op")
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))
}

impl<'a> Assembler<'a> {
    fn take(&mut self) -> Option<&'a str> {
        self.last = self.ahead[0]?;
        self.ahead = [self.ahead[1], self.tokens.next()];
        Some(self.last)
    }

    /// The next token, unless it starts another instruction.
    fn take_operand(&mut self) -> Option<&'a str> {
        self.ahead[0].filter(|&token| !is_opcode(token) && self.ahead[1] != Some("="))?;
        self.take()
    }

    fn instruction(&mut self) -> Result<(), String> {
        let result = if self.ahead[1] == Some("=") {
            [self.take(), self.take()][0]
        } else {
            None
        };
        let opcode = self.take().ok_or("an opcode must follow `=`")?;
        if opcode.starts_with('!') && result.is_none() {
            return self.raw_operands(opcode, None);
        }
        if let Some(numbers) = opcode.strip_prefix("OpUnknown(")
            && result.is_none()
        {
            return self.unknown(numbers);
        }
        let entry = opcode
            .strip_prefix("Op")
            .and_then(|name| Kind::Op.find(name));
        let entry = entry.ok_or_else(|| format!("`{opcode}` is not a known opcode"))?;
        let start = self.words.len();
        self.words.push(0);
        self.operands(entry, result, start)?;
        let length = self.words.len() - start;
        self.last = opcode;
        if length > LONGEST_INSTRUCTION {
            return Err("the instruction takes more than 65,535 words".into());
        }
        self.words[start] = words::first_word(Op(entry.number as u16), length);
        self.layout.finish(entry, &self.words[start..])
    }

    /// `OpUnknown(opcode, words)`, from after its parenthesis. The operands are taken as they stand.
    fn unknown(&mut self, first: &str) -> Result<(), String> {
        const FORM: &str = "expected `OpUnknown(opcode, number of words)`";
        let mut numbers = first.to_owned();
        while !numbers.ends_with(')') {
            numbers += self.take_operand().ok_or(FORM)?;
        }
        let (opcode, length) = numbers.trim_end_matches(')').split_once(',').ok_or(FORM)?;
        let (Ok(opcode), Ok(length)) = (opcode.parse(), length.parse::<u16>()) else {
            return Err(FORM.into());
        };
        let start = self.words.len();
        self.words
            .push(words::first_word(Op(opcode), length.into()));
        if let Some(operand) = self.take_operand() {
            self.raw_operands(operand, None)?;
        }
        match self.words.len() - start {
            found if found == usize::from(length) => Ok(()),
            found => Err(format!(
                "the instruction has {found} words, and not {length}"
            )),
        }
    }

    fn operands(
        &mut self,
        entry: &Entry,
        result: Option<&'a str>,
        start: usize,
    ) -> Result<(), String> {
        if entry.slots().iter().any(|slot| slot.kind == Kind::IdResult) != result.is_some() {
            let verb = if result.is_some() {
                "has no result"
            } else {
                "needs `%name =` before it"
            };
            return Err(format!("`Op{}` {verb}", entry.name()));
        }
        self.layout.expected.replace(entry.slots());
        loop {
            let is_result = self.layout.expected.missing() == Some(Kind::IdResult);
            let Some(token) = (if is_result {
                result
            } else {
                self.take_operand()
            }) else {
                return Ok(());
            };
            self.last = token;
            if token.starts_with('!') {
                self.layout.expected.replace(&[]);
                return self.raw_operands(
                    token,
                    result.filter(|_| {
                        self.words.len() == start + 1
                            && entry
                                .slots()
                                .first()
                                .is_some_and(|slot| slot.kind == Kind::IdResultType)
                    }),
                );
            }
            let kind = self
                .layout
                .expected
                .take()
                .ok_or_else(|| format!("`Op{}` takes no more operands", entry.name()))?;
            self.operand(kind, token, start)?;
        }
    }

    fn operand(&mut self, kind: Kind, token: &'a str, start: usize) -> Result<(), String> {
        if kind.category() == Category::Id {
            return self.id(token);
        }
        if kind == Kind::LiteralString {
            return self.string(token);
        }
        let names = self.layout.names(kind, &self.words[start..])?;
        let Some(names) = names.filter(|names| {
            names.category() != Category::Set || !token.starts_with(|c: char| c.is_ascii_digit())
        }) else {
            return self.number(token, self.layout.number_type(kind, &self.words[start..])?);
        };
        let mut word = 0;
        for name in token.splitn(
            if names.category() == Category::Mask {
                usize::MAX
            } else {
                1
            },
            '|',
        ) {
            word |= names
                .find(name)
                .ok_or_else(|| format!("`{name}` is not a known value of {}", names.name()))?
                .number;
        }
        self.words.push(word);
        self.layout.follow(names, word)
    }

    fn id(&mut self, token: &'a str) -> Result<(), String> {
        let is_name = |name: &&str| {
            !name.is_empty()
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
        };
        let name = token
            .strip_prefix('%')
            .filter(is_name)
            .ok_or_else(|| format!("expected an id such as `%name`, found `{token}`"))?;
        let next = self.ids.len() as u32 + 1;
        self.words.push(*self.ids.entry(name).or_insert(next));
        Ok(())
    }

    fn string(&mut self, token: &str) -> Result<(), String> {
        let mut characters = token
            .strip_prefix('"')
            .ok_or_else(|| format!("expected a string, found `{token}`"))?
            .chars();
        let mut text = String::with_capacity(token.len());
        loop {
            match characters.next().ok_or("the string has no closing quote")? {
                '"' if characters.as_str().is_empty() => break,
                '"' => return Err("white space must follow a string".into()),
                '\\' => text.extend(characters.next()),
                character => text.push(character),
            }
        }
        words::push_string(&mut self.words, &text);
        Ok(())
    }

    fn number(&mut self, token: &str, ty: NumberType) -> Result<(), String> {
        let (bits, signed, what) = match ty {
            NumberType::Int { bits, signed } => (
                bits,
                signed,
                if signed {
                    "signed integer"
                } else {
                    "unsigned integer"
                },
            ),
            NumberType::Float { bits, .. } => (bits, false, "float"),
        };
        let value = numbers::parse(token, ty)
            .ok_or_else(|| format!("`{token}` is not a {bits}-bit {what}"))?;
        self.words.extend(literal_words(value, bits, signed));
        Ok(())
    }

    /// `!number` is that word. What follows it in the instruction is taken as it stands.
    fn raw_operands(&mut self, first: &'a str, mut result: Option<&'a str>) -> Result<(), String> {
        let mut next = Some(first);
        while let Some(token) = next {
            let token = token.strip_prefix('!').unwrap_or(token);
            match token.chars().next() {
                Some('%') => self.id(token)?,
                Some('"') => self.string(token)?,
                _ if token.contains('.') => self.number(
                    token,
                    NumberType::Float {
                        bits: 32,
                        encoding: None,
                    },
                )?,
                first => self.number(
                    token,
                    NumberType::Int {
                        bits: 32,
                        signed: first == Some('-'),
                    },
                )?,
            }
            next = result.take().or_else(|| self.take_operand());
        }
        Ok(())
    }
}

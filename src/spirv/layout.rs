//! Which operand comes next in an instruction. The reader and the assembler both follow this.
//!
//! The grammar says most of it. The rest depends on earlier instructions: the width of a number on
//! its type, and the operands of an extended instruction on its set.

use rustc_hash::FxHashMap;

use super::words;
use crate::codes::{Category, Count, Entry, Expected, FpEncoding, Kind, Op, Slot};

/// The type of a literal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Int {
        bits: u32,
        signed: bool,
    },
    Float {
        bits: u32,
        encoding: Option<FpEncoding>,
    },
}

impl NumberType {
    pub const WORD: Self = Self::Int {
        bits: 32,
        signed: false,
    };

    pub fn words(self) -> usize {
        let (Self::Int { bits, .. } | Self::Float { bits, .. }) = self;
        bits.div_ceil(32) as usize
    }
}

#[derive(Default)]
pub struct Layout {
    pub expected: Expected,
    /// Each scalar type, and each value of an integer type.
    numbers: FxHashMap<u32, NumberType>,
    /// Each import's set, or none for a non-semantic one that we do not know.
    sets: FxHashMap<u32, Option<Kind>>,
}

const ANY_IDS: [Slot; 1] = [Slot {
    kind: Kind::IdRef,
    count: Count::Many,
}];

impl Layout {
    /// The type of a literal of `kind` in the instruction that starts with `words`.
    pub fn number_type(&self, kind: Kind, words: &[u32]) -> Result<NumberType, String> {
        match kind {
            Kind::LiteralFloat => Ok(NumberType::Float {
                bits: 32,
                encoding: None,
            }),
            // A constant's type and a switch's selector are both the first operand.
            Kind::LiteralContextDependentNumber => {
                let found = words.get(1).and_then(|id| self.numbers.get(id));
                found.copied().ok_or_else(|| {
                    "the number's type is no integer or float of up to 64 bits".into()
                })
            }
            _ => Ok(NumberType::WORD),
        }
    }

    /// The kind that names the values of `kind` in the instruction that starts with `words`, if any
    /// does.
    pub fn names(&self, kind: Kind, words: &[u32]) -> Result<Option<Kind>, String> {
        match kind {
            Kind::LiteralSpecConstantOpInteger => Ok(Some(Kind::Op)),
            Kind::LiteralExtInstInteger => {
                let found = words.get(3).and_then(|id| self.sets.get(id));
                found
                    .copied()
                    .ok_or_else(|| "the instruction set has not been imported".into())
            }
            _ => Ok(matches!(kind.category(), Category::Value | Category::Mask).then_some(kind)),
        }
    }

    /// Expects the operands that follow from one whose values `names` names.
    pub fn follow(&mut self, names: Kind, word: u32) -> Result<(), String> {
        for entry in names.entries_in(word).rev() {
            let slots = entry
                .ok_or_else(|| format!("{word} is not a known value of {}", names.name()))?
                .slots();
            match names.category() {
                Category::Set => self.expected.replace(slots),
                _ if names == Kind::Op => self.expected.replace(slots.get(2..).unwrap_or_default()),
                _ => self.expected.push(slots),
            }
        }
        // A non-semantic instruction may have more operands than we know of, all of them ids.
        if names.name().starts_with("NonSemantic.") {
            self.expected.replace(&ANY_IDS);
        }
        Ok(())
    }

    /// Learns from a whole instruction.
    pub fn finish(&mut self, entry: &Entry, words: &[u32]) -> Result<(), String> {
        if let Some(kind) = self.expected.missing() {
            return Err(format!(
                "`Op{}` lacks an operand of kind {}",
                entry.name(),
                kind.name()
            ));
        }
        match (Op(entry.number as u16), &words[1..]) {
            (Op::TypeInt, &[id, bits @ 1..=64, signed]) => {
                self.numbers.insert(
                    id,
                    NumberType::Int {
                        bits,
                        signed: signed != 0,
                    },
                );
            }
            (Op::TypeFloat, &[id, bits @ 1..=64, ref encoding @ ..]) => {
                let encoding = encoding.first().copied().map(FpEncoding);
                self.numbers
                    .insert(id, NumberType::Float { bits, encoding });
            }
            (Op::ExtInstImport, &[id, ref name @ ..]) => {
                let name = words::read_string(name);
                let set = Kind::set(&name);
                if set.is_none() && !name.starts_with("NonSemantic.") {
                    return Err(format!("`{name}` is not a known instruction set"));
                }
                self.sets.insert(id, set);
            }
            (_, &[ty, id, ..])
                if entry
                    .slots()
                    .first()
                    .is_some_and(|slot| slot.kind == Kind::IdResultType) =>
            {
                if let Some(&number @ NumberType::Int { .. }) = self.numbers.get(&ty) {
                    self.numbers.insert(id, number);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

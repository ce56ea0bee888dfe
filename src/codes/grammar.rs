//! What each opcode and enumerant takes and needs, in tables that the build script makes.
//!
//! The tables hold offsets and no pointers, so that a process pays only for the pages it reads.

use std::ops::Range;

use smallvec::SmallVec;

use super::*;

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

/// A start and a length in one of the tables.
#[derive(Clone, Copy, Debug)]
struct Run(u16, u16);

impl Run {
    fn range(self) -> Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

/// A kind of operand. The opcodes are one, and so is each extended instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Id,
    Literal,
    Pair,
    /// One enumerant.
    Value,
    /// Any number of enumerants, a bit each.
    Mask,
    /// An extended instruction set, named as it is imported.
    Set,
}

struct KindRow {
    name: Run,
    category: Category,
    /// Sorted by number.
    entries: Run,
    /// Sorted by name, with the aliases.
    names: Run,
}

/// An opcode or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub number: u32,
    name: Run,
    slots: Run,
    capabilities: Run,
    extensions: Run,
    /// The minor version of SPIR-V from which it needs no extension.
    pub since: Option<u8>,
}

/// A place for operands in an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: Kind,
    pub count: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extension(u16);

impl Extension {
    pub fn find(name: &str) -> Option<Self> {
        let found = EXTENSIONS.binary_search_by_key(&name, |extension| extension.text());
        found.ok().map(|index| Self(index as u16))
    }

    pub fn name(self) -> &'static str {
        EXTENSIONS[usize::from(self.0)].text()
    }
}

impl Kind {
    /// The instruction set that `OpExtInstImport` names. Some names end in a version.
    pub fn set(name: &str) -> Option<Kind> {
        let mut kinds = (0..KINDS.len() as u8).map(Kind);
        let versioned = |known: &str| {
            let stem = known.trim_end_matches(".100");
            name.starts_with("NonSemantic.")
                && name
                    .rsplit_once('.')
                    .is_some_and(|(start, _)| start == stem)
        };
        kinds.find(|kind| {
            kind.category() == Category::Set && (kind.name() == name || versioned(kind.name()))
        })
    }

    fn row(self) -> &'static KindRow {
        &KINDS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    pub fn category(self) -> Category {
        self.row().category
    }

    pub fn entry(self, number: u32) -> Option<&'static Entry> {
        let entries = &ENTRIES[self.row().entries.range()];
        // The core's numbers have few gaps, so an entry is at its number or a little before.
        if let Some(near) = entries.get(..=number as usize) {
            let below = near.iter().rfind(|entry| entry.number <= number);
            return below.filter(|entry| entry.number == number);
        }
        let found = entries.binary_search_by_key(&number, |entry| entry.number);
        found.ok().map(|index| &entries[index])
    }

    /// The entry with this name or alias.
    pub fn find(self, name: &str) -> Option<&'static Entry> {
        let names = &NAMES[self.row().names.range()];
        let found = names.binary_search_by_key(&name, |(name, _)| name.text());
        self.entry(names[found.ok()?].1)
    }

    /// The specification's name of a number, for messages.
    pub fn spelling(self, number: impl Into<u32>) -> &'static str {
        self.entry(number.into()).map_or("?", Entry::name)
    }

    /// The entries that an operand of this kind names.
    pub fn entries_in(self, word: u32) -> impl DoubleEndedIterator<Item = Option<&'static Entry>> {
        self.numbers_in(word).map(move |number| self.entry(number))
    }

    /// The numbers that an operand of this kind names: its value, or each of its bits from the
    /// lowest.
    pub fn numbers_in(self, word: u32) -> impl DoubleEndedIterator<Item = u32> {
        let is_mask = self.category() == Category::Mask && word != 0;
        let bits = if is_mask {
            word.trailing_zeros()..32 - word.leading_zeros()
        } else {
            0..0
        };
        let bits = bits.map(|bit| 1 << bit).filter(move |bit| word & bit != 0);
        bits.chain((!is_mask).then_some(word))
    }
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// An opcode's operands with its result type and id, or those that follow an enumerant.
    pub fn slots(&self) -> &'static [Slot] {
        &SLOTS[self.slots.range()]
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITIES[self.capabilities.range()]
    }

    /// Any one of these provides it.
    pub fn extensions(&self) -> &'static [Extension] {
        &EXTENSION_LISTS[self.extensions.range()]
    }
}

impl Op {
    pub fn entry(self) -> Option<&'static Entry> {
        Kind::Op.entry(self.into())
    }
}

/// The operands that an instruction still expects, as those before them decide.
#[derive(Default)]
pub struct Expected(SmallVec<[Slot; 16]>);

impl Expected {
    /// Expects these operands next.
    pub fn push(&mut self, slots: &[Slot]) {
        self.0.extend(slots.iter().rev().copied());
    }

    /// Expects these operands and no others.
    pub fn replace(&mut self, slots: &[Slot]) {
        self.0.clear();
        self.push(slots);
    }

    /// The kind of the next operand, which the instruction has. It is never a pair.
    pub fn take(&mut self) -> Option<Kind> {
        let slot = *self.0.last()?;
        if slot.count != Count::Many {
            self.0.pop();
        }
        let (first, kind) = match slot.kind {
            Kind::PairLiteralIntegerIdRef => (Kind::LiteralContextDependentNumber, Kind::IdRef),
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Kind::LiteralInteger),
            Kind::PairIdRefIdRef => (Kind::IdRef, Kind::IdRef),
            kind => return Some(kind),
        };
        self.0.push(Slot {
            kind,
            count: Count::One,
        });
        Some(first)
    }

    /// The kind of the next operand, if the instruction may not end here.
    pub fn missing(&self) -> Option<Kind> {
        let next = self.0.last().filter(|slot| slot.count == Count::One);
        next.map(|slot| slot.kind)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_finds_the_entry_of_its_number() {
        let entry = Kind::Capability.find("ShaderNonUniformEXT").unwrap();
        assert_eq!(
            (entry.number, entry.name(), entry.since),
            (5301, "ShaderNonUniform", Some(5))
        );
        assert_eq!(entry.extensions()[0].name(), "SPV_EXT_descriptor_indexing");
    }

    #[test]
    fn a_mask_names_its_bits_from_the_lowest() {
        let mask = MemoryAccess::MakePointerAvailable | MemoryAccess::Aligned;
        let entries = Kind::MemoryAccess.entries_in(mask.0).flatten();
        let kinds: Vec<_> = entries.map(|entry| entry.slots()[0].kind).collect();
        assert_eq!(kinds, [Kind::LiteralInteger, Kind::IdScope]);
    }
}

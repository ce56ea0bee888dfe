//! What the languages predeclare, as static tables that `build.rs` makes from `tables/`.
//!
//! The tables hold no pointers, so they cost nothing at start-up. `tables/README.md` has their
//! format.

mod function;
mod hash;
mod needs;
mod recipe;
mod vocabulary;

pub use function::{
    Count, GLSL_FUNCTIONS, HLSL_FUNCTIONS, Mode, Parameter, Pattern, Role, Row, ScalarPattern,
    ShapePattern,
};
pub use needs::{Conditions, EXTENSIONS, Extension, Needs, NeedsId};
pub use recipe::{ImageOp, InstructionSet, Special, Step};
pub use vocabulary::{Prototype, Word, WordClass};

use crate::source::{Names, Symbol, SymbolMap};

/// Rows by name. One name may have several, which need different things.
pub struct Table<T: 'static> {
    /// All names, sorted.
    pub text: &'static str,
    /// A hash table of indices into `starts`; 0 is a free slot.
    pub slots: &'static [u16],
    /// Where each name ends in `text`, and its rows in `rows`, after a first entry of zeros.
    pub starts: &'static [(u32, u32)],
    pub rows: &'static [(NeedsId, T)],
}

impl<T> Table<T> {
    pub fn get(&self, name: &str) -> &'static [(NeedsId, T)] {
        self.rows_of(self.find(name))
    }

    /// One more than the name's place in sorted order, or 0.
    fn find(&self, name: &str) -> u16 {
        let is_named = |entry: u16| {
            let [start, end] = self.bounds(entry);
            self.text.as_bytes()[start.0 as usize..end.0 as usize] == *name.as_bytes()
        };
        hash::probes(name, self.slots.len())
            .map(|slot| self.slots[slot])
            .find(|&entry| entry == 0 || is_named(entry))
            .unwrap_or(0)
    }

    #[inline]
    fn bounds(&self, entry: u16) -> [(u32, u32); 2] {
        [entry.saturating_sub(1), entry].map(|at| self.starts[usize::from(at)])
    }

    #[inline]
    fn rows_of(&self, entry: u16) -> &'static [(NeedsId, T)] {
        let [start, end] = self.bounds(entry);
        &self.rows[start.1 as usize..end.1 as usize]
    }

    /// The name of the row that is `index`th of all.
    pub fn name_of_row(&self, index: usize) -> &'static str {
        self.entry(
            self.starts
                .partition_point(|start| start.1 as usize <= index)
                - 1,
        )
        .0
    }

    /// The name that is `index`th in sorted order, and its rows.
    pub fn entry(&self, index: usize) -> (&'static str, &'static [(NeedsId, T)]) {
        let entry = index as u16 + 1;
        let [start, end] = self.bounds(entry);
        (
            &self.text[start.0 as usize..end.0 as usize],
            self.rows_of(entry),
        )
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'static [(NeedsId, T)])> {
        (0..self.starts.len() - 1).map(|index| self.entry(index))
    }
}

/// A table by symbol, which hashes and compares each name only once.
pub struct Lookup<T: 'static> {
    table: &'static Table<T>,
    entries: SymbolMap<Option<u16>>,
}

impl<T> Lookup<T> {
    pub fn new(table: &'static Table<T>) -> Self {
        Self {
            table,
            entries: SymbolMap::default(),
        }
    }

    #[inline]
    pub fn get(&mut self, name: Symbol, names: &Names) -> &'static [(NeedsId, T)] {
        let entry = self
            .entries
            .slot(name)
            .get_or_insert_with(|| self.table.find(&names[name]));
        self.table.rows_of(*entry)
    }
}

/// The [`Table`] that `build.rs` made from `tables/LANGUAGE/NAME.rows`, given `"LANGUAGE_NAME"`.
macro_rules! table {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    };
}
pub(crate) use table;

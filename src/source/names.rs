//! Names are interned once, in the lexer, and compared as numbers from then on.

use std::ops::{Index, Range};

use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, Symbol as _, backend::StringBackend, symbol::SymbolU32};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(SymbolU32);

#[derive(Clone)]
pub struct Names {
    interner: StringInterner<StringBackend<SymbolU32>, FxBuildHasher>,
    empty: Symbol,
    /// Short names that were met lately, as their bytes padded with zeros.
    recent: Box<[([u64; 2], Symbol); RECENT]>,
}

const RECENT: usize = 256;

/// By a count of bytes, the bits of so many.
const MASKS: [u128; 17] = {
    let (mut masks, mut length) = ([0; _], 1);
    while length < masks.len() {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

impl Default for Names {
    fn default() -> Self {
        let mut interner = StringInterner::with_capacity_and_hasher(200, FxBuildHasher);
        let empty = Symbol(interner.get_or_intern(""));
        Self {
            interner,
            empty,
            recent: Box::new([([0; 2], empty); _]),
        }
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        Symbol(self.interner.get_or_intern(text))
    }

    /// Interns a word of a longer text, mostly without a branch on its length.
    #[inline(always)]
    pub fn intern_in(&mut self, text: &str, word: Range<usize>) -> Symbol {
        let Some(&window) = text.as_bytes()[word.start..]
            .first_chunk()
            .filter(|_| word.len() <= 16)
        else {
            return self.intern(&text[word]);
        };
        let bytes = u128::from_le_bytes(window) & MASKS[word.len()];
        let key = [bytes as u64, (bytes >> 64) as u64];
        let slot = ((key[0] ^ key[1]).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2()))
            as usize;
        if self.recent[slot].0 != key {
            self.recent[slot] = (key, self.intern(&text[word]));
        }
        self.recent[slot].1
    }

    /// The symbol of `text`, if the source has spelled it.
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.interner.get(text).map(Symbol)
    }

    pub fn count(&self) -> usize {
        self.interner.len()
    }

    /// The name of what has none.
    pub fn empty(&self) -> Symbol {
        self.empty
    }
}

impl Index<Symbol> for Names {
    type Output = str;
    fn index(&self, symbol: Symbol) -> &str {
        self.interner.resolve(symbol.0).unwrap_or_default()
    }
}

/// A value for each symbol, found without hashing. A symbol that was never set has the default.
#[derive(Default)]
pub struct SymbolMap<T>(Vec<T>);

impl<T: Copy + Default> SymbolMap<T> {
    pub fn get(&self, symbol: Symbol) -> T {
        self.0.get(symbol.0.to_usize()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn slot(&mut self, symbol: Symbol) -> &mut T {
        let index = symbol.0.to_usize();
        if index >= self.0.len() {
            self.grow(index);
        }
        &mut self.0[index]
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.0
            .resize((index + 1).next_power_of_two().max(128), T::default());
    }
}

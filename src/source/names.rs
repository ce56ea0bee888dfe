//! Names are interned once, in the lexer, and compared as numbers from then on.

use std::ops::Index;

use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, Symbol as _, backend::StringBackend, symbol::SymbolU32};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(SymbolU32);

pub struct Names {
    interner: StringInterner<StringBackend<SymbolU32>, FxBuildHasher>,
    empty: Symbol,
}

impl Default for Names {
    fn default() -> Self {
        let mut interner = StringInterner::with_capacity_and_hasher(200, FxBuildHasher);
        let empty = Symbol(interner.get_or_intern(""));
        Self { interner, empty }
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        Symbol(self.interner.get_or_intern(text))
    }

    /// The symbol of `text`, if the source has spelled it.
    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.interner.get(text).map(Symbol)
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

    pub fn slot(&mut self, symbol: Symbol) -> &mut T {
        let index = symbol.0.to_usize();
        if index >= self.0.len() {
            self.0
                .resize((index + 1).next_power_of_two().max(128), T::default());
        }
        &mut self.0[index]
    }
}

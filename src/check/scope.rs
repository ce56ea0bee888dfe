//! Nested scopes. A look-up is one index, however deep they are.

use crate::source::{Symbol, SymbolMap};

pub struct Scopes<T> {
    /// One more than the place in `bindings` of each name's innermost one.
    innermost: SymbolMap<u32>,
    bindings: Vec<Binding<T>>,
    /// Where each open scope starts in `bindings`.
    starts: Vec<usize>,
}

struct Binding<T> {
    name: Symbol,
    meaning: T,
    hidden: u32,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self {
            innermost: SymbolMap::default(),
            bindings: Vec::with_capacity(64),
            starts: Vec::new(),
        }
    }
}

impl<T: Copy> Scopes<T> {
    pub fn enter(&mut self) {
        self.starts.push(self.bindings.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().unwrap_or(self.bindings.len());
        for binding in self.bindings.drain(start..).rev() {
            *self.innermost.slot(binding.name) = binding.hidden;
        }
    }

    pub fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn get(&self, name: Symbol) -> Option<T> {
        let place = self.innermost.get(name).checked_sub(1)?;
        Some(self.bindings[place as usize].meaning)
    }

    /// What the innermost scope itself binds the name to.
    pub fn get_here(&self, name: Symbol) -> Option<T> {
        let start = self.starts.last().copied().unwrap_or(0);
        self.get(name)
            .filter(|_| self.innermost.get(name) as usize > start)
    }

    pub fn bind(&mut self, name: Symbol, meaning: T) {
        let hidden = std::mem::replace(self.innermost.slot(name), self.bindings.len() as u32 + 1);
        self.bindings.push(Binding {
            name,
            meaning,
            hidden,
        });
    }

    /// Every name in scope, innermost first.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.bindings.iter().rev().map(|binding| binding.name)
    }
}

//! Which declarations a compile needs: those that it must check, and all that those name.

use std::ops::Range;

use super::outline::Outline;
use crate::{
    preprocess::{Token, TokenKind},
    source::{Symbol, SymbolMap},
};

/// What declares a name.
#[derive(Clone, Copy)]
struct Declarer {
    declaration: u32,
    method: Option<u32>,
    /// The index of the one before it of that name.
    earlier: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Name {
    last_declarer: Option<u32>,
    is_mentioned: bool,
}

struct Liveness<'a> {
    outline: &'a Outline,
    names: SymbolMap<Name>,
    declarers: Vec<Declarer>,
    is_live: Vec<bool>,
    /// The tokens that stay. It is also the work list: each range is searched for names in turn.
    kept: Vec<Range<usize>>,
}

/// The tokens that must stay, in order. A declaration that has not been checked stays whole.
pub fn live_tokens(
    outline: &Outline,
    tokens: &[Token],
    is_checked: &[bool],
    roots: impl IntoIterator<Item = Symbol>,
) -> Vec<Range<usize>> {
    let mut liveness = Liveness {
        outline,
        names: SymbolMap::default(),
        declarers: Vec::with_capacity(outline.declarations.len() + outline.methods.len()),
        is_live: vec![false; outline.declarations.len()],
        kept: Vec::new(),
    };
    for (index, declaration) in outline.declarations.iter().enumerate() {
        if !is_checked[index] {
            liveness.is_live[index] = true;
            liveness.kept.push(declaration.tokens.clone());
            continue;
        }
        for &name in &declaration.names {
            liveness.declare(name, index, None);
        }
        for method in declaration.methods.clone() {
            liveness.declare(outline.methods[method].name, index, Some(method as u32));
        }
    }
    roots.into_iter().for_each(|name| liveness.mention(name));
    let mut scanned = 0;
    while let Some(range) = liveness.kept.get(scanned).cloned() {
        scanned += 1;
        for token in &tokens[range] {
            // `patchconstantfunc` names a function in a string.
            if let TokenKind::Identifier(name) | TokenKind::String(name) = token.kind {
                liveness.mention(name);
            }
        }
    }
    liveness.kept.sort_unstable_by_key(|range| range.start);
    liveness.kept
}

impl Liveness<'_> {
    fn declare(&mut self, name: Symbol, declaration: usize, method: Option<u32>) {
        let index = self.declarers.len() as u32;
        self.declarers.push(Declarer {
            declaration: declaration as u32,
            method,
            earlier: self.names.slot(name).last_declarer.replace(index),
        });
    }

    #[inline]
    fn mention(&mut self, name: Symbol) {
        let known = self.names.get(name);
        if known.last_declarer.is_some() && !known.is_mentioned {
            self.keep_declarers(name);
        }
    }

    fn keep_declarers(&mut self, name: Symbol) {
        self.names.slot(name).is_mentioned = true;
        let mut next = self.names.get(name).last_declarer;
        // A name's methods come after their struct, so they are met before it.
        while let Some(declarer) = next.map(|index| self.declarers[index as usize]) {
            match (declarer.method, self.is_live[declarer.declaration as usize]) {
                (Some(method), true) => {
                    let tokens = &self.outline.methods[method as usize].tokens;
                    self.kept.push(tokens.clone());
                }
                (None, false) => self.keep(declarer.declaration as usize),
                _ => {}
            }
            next = declarer.earlier;
        }
    }

    /// Keeps a declaration, but for the methods that nothing has named yet.
    fn keep(&mut self, index: usize) {
        self.is_live[index] = true;
        let declaration = &self.outline.declarations[index];
        let mut start = declaration.tokens.start;
        for method in &self.outline.methods[declaration.methods.clone()] {
            if !self.names.get(method.name).is_mentioned {
                self.kept.push(start..method.tokens.start);
                start = method.tokens.end;
            }
        }
        self.kept.push(start..declaration.tokens.end);
    }
}

//! Global value numbering (GVN): replaces an instruction with an equal one that dominates it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{
    ir::{Id, Module},
    passes::table::Table,
};

/// A region, by the order in which the walk entered it. 0 is the module.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope(u32);

pub struct Scopes {
    pub current: Scope,
    is_open: Vec<bool>,
    homes: Table<Scope>,
    /// The latest instruction of each shape, visible or not, with its hash.
    latest: HashTable<(Id, u32)>,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            current: Scope(0),
            is_open: vec![true],
            homes: Table::default(),
            latest: HashTable::new(),
        }
    }
}

impl Scopes {
    /// Returns the scope to give to [`Self::leave`].
    pub fn enter(&mut self) -> Scope {
        self.is_open.push(true);
        std::mem::replace(&mut self.current, Scope(self.is_open.len() as u32 - 1))
    }

    pub fn leave(&mut self, outer: Scope) {
        self.is_open[self.current.0 as usize] = false;
        self.current = outer;
    }

    pub fn define(&mut self, id: Id) {
        self.homes.set(id, self.current);
    }

    pub fn is_open(&self, scope: Scope) -> bool {
        self.is_open[scope.0 as usize]
    }

    pub fn is_visible(&self, value: Id) -> bool {
        self.is_open(self.homes.get(value))
    }

    /// A visible instruction like the pure `id`. If there is none, `id` is the one from now on.
    pub fn equal(&mut self, module: &Module, id: Id) -> Option<Id> {
        let shape = |id: Id| module.shape(id);
        let hash = FxBuildHasher.hash_one(shape(id)) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_alike = |other: &(Id, u32)| other.1 == hash && shape(other.0) == shape(id);
        let entry = self
            .latest
            .entry(widen(hash), is_alike, |other| widen(other.1));
        let (latest, _) = entry.or_insert((id, hash)).into_mut();
        if *latest != id && self.is_open[self.homes.get(*latest).0 as usize] {
            return Some(*latest);
        }
        *latest = id;
        None
    }
}

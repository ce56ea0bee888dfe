//! Forwards stored and loaded values to later loads, and drops stores that are overwritten unseen.
//!
//! Time counts writes. What is known of a pointer holds until something that may alias it is
//! written.

use rustc_hash::FxHashMap;

use super::{Simplifier, gvn::Scope};
use crate::{
    codes::{Op, StorageClass},
    ir::Id,
    passes::{
        effects::{Effect, Memory},
        place,
        table::Table,
    },
};

#[derive(Clone, Copy)]
struct Contents {
    value: Id,
    scope: Scope,
    time: u32,
    /// The store that put it there.
    store: Option<Id>,
}

#[derive(Default)]
pub struct Known {
    contents: FxHashMap<Id, Contents>,
    now: u32,
    /// When each variable, any shared memory, and anything at all was last written.
    variable_written: Table<u32>,
    shared_written: u32,
    all_written: u32,
    /// When memory may last have been read, or control may have left the straight line.
    observed: u32,
}

impl Known {
    fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    pub fn forget(&mut self) {
        self.all_written = self.tick();
        self.observe();
    }

    pub fn observe(&mut self) {
        self.observed = self.tick();
    }

    fn written(&self, memory: Memory) -> u32 {
        self.all_written.max(match memory {
            Memory::Variable(variable) => self.variable_written.get(variable),
            Memory::Shared => self.shared_written,
            _ => u32::MAX,
        })
    }

    fn write(&mut self, memory: Memory) {
        let now = self.tick();
        match memory {
            Memory::Variable(variable) => _ = self.variable_written.set(variable, now),
            Memory::Shared => self.shared_written = now,
            _ => self.forget(),
        }
    }
}

impl Simplifier<'_> {
    /// Takes note of an instruction that is not pure. Returns the value of a load, if that is
    /// known.
    pub(super) fn access(&mut self, id: Id, effect: Effect) -> Option<Id> {
        match self.module[id].op {
            Op::Load if effect == Effect::ReadsState => return self.load(id),
            Op::Store => self.store(id),
            _ if effect == Effect::HasSideEffects => self.memory.forget(),
            _ => self.memory.observe(),
        }
        None
    }

    fn contents(&self, pointer: Id, memory: Memory) -> Option<Contents> {
        let contents = *self.memory.contents.get(&pointer)?;
        (self.scopes.is_open(contents.scope) && contents.time >= self.memory.written(memory))
            .then_some(contents)
    }

    fn remember(&mut self, pointer: Id, value: Id, store: Option<Id>) {
        let contents = Contents {
            value,
            scope: self.scopes.current,
            time: self.memory.now,
            store,
        };
        self.memory.contents.insert(pointer, contents);
    }

    fn load(&mut self, id: Id) -> Option<Id> {
        let (pointer, memory) = (
            self.module.operand(id, 0),
            self.effects.accessed(self.module, id),
        );
        if let Some(contents) = self.contents(pointer, memory) {
            return Some(contents.value);
        }
        // A part of a vector that is known as a whole.
        if self.module[pointer].op == Op::AccessChain
            && self.module.operands(pointer).len() == 2
            && let Some(whole) = self.contents(self.module.operand(pointer, 0), memory)
            && let Some(index) = place::fixed_index(
                self.module,
                self.module.type_of(whole.value),
                self.module.operand(pointer, 1),
            )
            && self.module.width(self.module.type_of(id)) >= 32
        {
            return Some(self.emit(
                Op::CompositeExtract,
                self.module.type_of(id),
                &[whole.value.into(), index.into()],
                id,
            ));
        }
        self.memory.observe();
        if memory != Memory::Unknown {
            self.remember(pointer, id, None);
        }
        None
    }

    fn store(&mut self, id: Id) {
        let (pointer, value) = (self.module.operand(id, 0), self.module.operand(id, 1));
        let memory = self.effects.accessed(self.module, id);
        if let Some(Contents {
            store: Some(earlier),
            time,
            ..
        }) = self.contents(pointer, memory)
            && time > self.memory.observed
        {
            // As a copy that nothing uses, it is dead.
            let stored = self.module.operand(earlier, 1);
            self.module[earlier].ty = self.module[stored].ty;
            self.rewrite(earlier, Op::CopyObject, &[stored.into()]);
        }
        self.memory.write(memory);
        if matches!(memory, Memory::Variable(_) | Memory::Shared) {
            self.remember(pointer, value, Some(id));
        }
    }

    /// Reads a component of an input vector from a load of the whole, which its other components
    /// share.
    pub(super) fn read_only(&mut self, id: Id) -> Option<Id> {
        let [pointer] = self.made_by(id, Op::Load)?;
        self.buffers.note(self.module, id);
        let [vector, index] = self.made_by(pointer, Op::AccessChain)?;
        let ty = self.module.pointee(vector);
        let is_wide_vector = self.module[ty].op == Op::TypeVector && self.module.width(ty) >= 32;
        if !is_wide_vector || self.module.global_class(vector) != Some(StorageClass::Input) {
            return None;
        }
        let index = place::fixed_index(self.module, ty, index)?;
        let whole = self.emit(Op::Load, ty, &[vector.into()], id);
        self.rewrite(id, Op::CompositeExtract, &[whole.into(), index.into()])
    }
}

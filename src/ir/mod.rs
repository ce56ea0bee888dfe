//! A small SSA form in SPIR-V's shape, with structured control flow.
//!
//! Types, constants, variables and operations are all instructions, as in SPIR-V, with the same
//! opcodes and operands. Blocks, merges, phis, capabilities and the order of sections exist only
//! in the writer, which emits what the entry points and [`Module::globals`] reach.
//!
//! Until it is legalised, a module may hold resources and buffer pointers in `Function` and
//! `Private` variables, composites, parameters and results, as HLSL allows.

mod body;
mod debug;
mod edit;
mod inst;
mod print;
mod query;
mod types;
mod walk;

pub use body::{Case, Exit, Function, If, Loop, Node, Region, Switch, Values};
pub use debug::{Debug, ScopeStart};
pub use inst::{Flags, Id, Inst, Operand, Text};
pub use query::{Decorated, ImageType, literal_words};
pub use walk::Joins;

use std::{
    hash::BuildHasher,
    ops::{Index, IndexMut},
};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{
    codes::{Capability, Decoration, ExecutionModel, Op},
    options::Target,
    source::{Arena, Pool, Span},
};

pub const GLSL_STD_450: &str = "GLSL.std.450";

#[derive(Default)]
pub struct Module {
    pub target: Target,
    pub vulkan_memory_model: bool,
    pub entry_points: Vec<EntryPoint>,
    pub functions: Vec<Function>,
    /// Variables and specialisation constants that are written even if nothing uses them.
    pub globals: Vec<Id>,
    /// Empty once the stores that they repeat are followed by calls.
    pub setters: Vec<Setter>,
    /// Names, decorations and descriptions. Each is written if its target, the first operand, is.
    pub annotations: Vec<Id>,
    /// `OpSource` and its kin, in order.
    pub sources: Vec<Id>,
    /// What the source asks for by name, and what no instruction implies. The writer derives the
    /// rest.
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Text>,
    /// The source spells out opcodes, types or decorations, and so can make a module ill-formed.
    pub has_inline_spirv: bool,
    /// Legalisation must find every instruction that takes derivatives to be dead.
    pub forbids_derivatives: bool,
    pub debug: Option<Debug>,
    insts: Arena<Inst>,
    operands: Pool<Operand>,
    interned: HashTable<Id>,
    glsl450_set: Option<Id>,
    texts: Vec<std::ops::Range<u32>>,
    text: String,
}

pub struct EntryPoint {
    pub model: ExecutionModel,
    pub function: Id,
    pub name: Text,
    /// `OpExecutionMode` and `OpExecutionModeId` instructions.
    pub modes: Vec<Id>,
    /// Variables that are listed even if unused. The writer adds those that are used.
    pub interface: Vec<Id>,
}

/// A function that must repeat each store to one part of a local. It is among the globals until then.
pub struct Setter {
    pub variable: Id,
    /// The indices that lead to the part. The function takes each that is `None` as a `uint`, and
    /// then the value.
    pub path: Vec<Option<u32>>,
    pub function: Id,
}

impl Module {
    /// Makes room for about so many more instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.insts.reserve(instructions);
        self.operands.reserve(5 * instructions / 2);
        self.annotations.reserve(64);
        self.texts.reserve(48);
        self.text.reserve(500);
    }

    /// A new instruction, distinct from all others. It belongs to no function until a region lists
    /// it.
    pub fn add(&mut self, op: Op, ty: Option<Id>, operands: &[Operand], span: Span) -> Id {
        let operands = self.operands.add(operands.iter().copied());
        self.insts.push(Inst {
            op,
            flags: Flags::empty(),
            ty,
            operands,
            span,
        })
    }

    /// The one type, constant or import with these operands. It must not be changed or decorated.
    pub fn intern(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let hash = FxBuildHasher.hash_one((op, ty, operands));
        let (insts, pool) = (&self.insts, &self.operands);
        let key = |id: Id| (insts[id].op, insts[id].ty, &pool[insts[id].operands]);
        if let Some(&id) = self
            .interned
            .find(hash, |&id| key(id) == (op, ty, operands))
        {
            return id;
        }
        let id = self.add(op, ty, operands, Span::NONE);
        let (insts, pool) = (&self.insts, &self.operands);
        let key = |id: Id| (insts[id].op, insts[id].ty, &pool[insts[id].operands]);
        let rehash = |&id: &Id| FxBuildHasher.hash_one(key(id));
        if self.interned.is_empty() {
            // As many as an everyday shader has.
            self.interned.reserve(100, rehash);
        }
        self.interned.insert_unique(hash, id, rehash);
        id
    }

    /// The import of `GLSL.std.450`.
    pub fn glsl450_set(&mut self) -> Id {
        self.glsl450_set.unwrap_or_else(|| {
            let name = Operand::Text(self.add_text(GLSL_STD_450));
            let import = self.intern(Op::ExtInstImport, None, &[name]);
            *self.glsl450_set.insert(import)
        })
    }

    /// One more than the largest index of an [`Id`].
    pub fn bound(&self) -> usize {
        self.insts.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        self.insts.handles()
    }

    pub fn insts(&self) -> impl Iterator<Item = (Id, &Inst)> {
        self.insts.iter()
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[Operand] {
        &self.operands[self.insts[id].operands]
    }

    pub fn operands_mut(&mut self, id: Id) -> &mut [Operand] {
        &mut self.operands[self.insts[id].operands]
    }

    pub fn set_operands(&mut self, id: Id, operands: &[Operand]) {
        self.insts[id].operands = self.operands.add(operands.iter().copied());
    }

    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.texts.push(start..self.text.len() as u32);
        Text(self.texts.len() as u32 - 1)
    }

    pub fn text(&self, text: Text) -> &str {
        let range = &self.texts[text.0 as usize];
        &self.text[range.start as usize..range.end as usize]
    }

    pub fn annotate(&mut self, op: Op, operands: &[Operand]) {
        let annotation = self.add(op, None, operands, Span::NONE);
        self.annotations.push(annotation);
    }

    pub fn name(&mut self, target: Id, member: Option<u32>, name: &str) {
        let name = Operand::Text(self.add_text(name));
        match member {
            Some(index) => self.annotate(Op::MemberName, &[target.into(), index.into(), name]),
            None => self.annotate(Op::Name, &[target.into(), name]),
        }
    }

    /// Decorates `target` or its member, with the opcode that the kinds of `values` call for.
    pub fn decorate(
        &mut self,
        target: Id,
        member: Option<u32>,
        decoration: Decoration,
        values: &[Operand],
    ) {
        let op = match (member, values.first()) {
            (None, Some(Operand::Id(_))) => Op::DecorateId,
            (None, Some(Operand::Text(_))) => Op::DecorateString,
            (None, _) => Op::Decorate,
            (Some(_), Some(Operand::Text(_))) => Op::MemberDecorateString,
            (Some(_), _) => Op::MemberDecorate,
        };
        let mut operands = smallvec::SmallVec::<[Operand; 6]>::new();
        operands.push(target.into());
        operands.extend(member.map(Operand::Literal));
        operands.push(Operand::Literal(decoration.0));
        operands.extend_from_slice(values);
        self.annotate(op, &operands);
    }
}

impl Index<Id> for Module {
    type Output = Inst;
    #[inline]
    fn index(&self, id: Id) -> &Inst {
        &self.insts[id]
    }
}

impl IndexMut<Id> for Module {
    fn index_mut(&mut self, id: Id) -> &mut Inst {
        &mut self.insts[id]
    }
}

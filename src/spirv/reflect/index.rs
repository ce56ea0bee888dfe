//! A binary's declarations, names and decorations, by id.

use rustc_hash::FxHashMap;

use super::Length;
use crate::{
    codes::{Decoration, Kind, Op},
    spirv::read::{Binary, Instruction},
};

/// An id, or one of its members.
pub type Target = (u32, Option<u32>);

#[derive(Default)]
pub struct Index<'a> {
    /// The instructions before the first function.
    pub head: Vec<Instruction<'a>>,
    declarations: FxHashMap<u32, usize>,
    names: FxHashMap<Target, String>,
    /// Each decoration's first operand, or 0.
    decorations: FxHashMap<(Target, Decoration), u32>,
}

impl<'a> Index<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        let mut index = Self::default();
        for inst in binary
            .instructions()
            .take_while(|inst| inst.op != Op::Function)
        {
            index.note(inst);
            index.head.push(inst);
        }
        index
    }

    fn note(&mut self, inst: Instruction) -> Option<()> {
        if let Some(id) = inst.result {
            self.declarations.entry(id).or_insert(self.head.len());
        }
        let next = 1 + usize::from(matches!(inst.op, Op::MemberName | Op::MemberDecorate));
        let target = (inst.word(0)?, inst.word(1).filter(|_| next == 2));
        match inst.op {
            Op::Name | Op::MemberName => _ = self.names.insert(target, inst.text(next)?),
            Op::Decorate | Op::MemberDecorate => {
                self.decorations.insert(
                    (target, Decoration(inst.word(next)?)),
                    inst.word(next + 1).unwrap_or(0),
                );
            }
            _ => {}
        }
        Some(())
    }

    pub fn declaration(&self, id: u32) -> Option<Instruction<'a>> {
        Some(self.head[*self.declarations.get(&id)?])
    }

    /// The declaration of an operand, if it comes earlier or is a pointer, at which walks stop.
    /// So no walk of a corrupt module can go in circles.
    pub fn part(&self, inst: Instruction, operand: usize) -> Option<Instruction<'a>> {
        let [part, whole] =
            [inst.word(operand)?, inst.result?].map(|id| self.declarations.get(&id));
        Some(self.head[*part?]).filter(|found| part < whole || found.op == Op::TypePointer)
    }

    pub fn name(&self, target: Target) -> String {
        self.names.get(&target).cloned().unwrap_or_default()
    }

    pub fn decoration(&self, target: Target, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(target, decoration)).copied()
    }

    pub fn built_in(&self, target: Target) -> Option<&'static str> {
        Some(
            Kind::BuiltIn
                .entry(self.decoration(target, Decoration::BuiltIn)?)?
                .name(),
        )
    }

    pub fn length(&self, constant: u32) -> Length {
        let value = self
            .declaration(constant)
            .filter(|inst| matches!(inst.op, Op::Constant | Op::SpecConstant));
        match (
            value.and_then(|inst| inst.word(0)),
            self.decoration((constant, None), Decoration::SpecId),
        ) {
            (Some(default), Some(id)) => Length::Specialised { id, default },
            (Some(value), None) => Length::Fixed(value),
            (None, _) => Length::Computed,
        }
    }
}

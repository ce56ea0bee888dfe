//! One walk that replaces each instruction with the simplest that gives the same result.
//!
//! Operands are simplified before their users, so the rules look only one step back. They are in
//! a file for each subject. What they leave unused is for the dead-code pass.

mod algebra;
mod branches;
mod composites;
mod conditions;
mod gvn;
mod handles;
mod if_conversion;
mod interpolants;
mod loops;
mod memory;
mod regions;
mod retype;
mod selects;
mod strength;
mod vectors;

use super::{
    analyses::{Analyses, Effort},
    constants,
    effects::{Effect, Effects},
    place::OpaqueTypes,
    speculation::BoundBuffers,
    table::{Replacements, Table},
};
use crate::{
    codes::{ExecutionMode, Op},
    ir::{Flags, Function, Id, Joins, Module, Node, Operand},
};

/// Returns whether it changed something that it had already passed, so that another walk may find
/// more.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let mut modes = module
        .entry_points
        .iter()
        .flat_map(|entry_point| &entry_point.modes);
    let changes_floats = |mode| {
        [
            ExecutionMode::RoundingModeRTZ,
            ExecutionMode::DenormFlushToZero,
        ]
        .map(|mode| Operand::Literal(mode.0))
        .contains(mode)
    };
    let mut simplifier = Simplifier {
        has_float_modes: modes
            .any(|&mode| module.operands(mode).get(1).is_some_and(changes_floats)),
        module,
        opaque: &analyses.opaque,
        effects: &analyses.effects,
        effort: analyses.effort,
        needs_another_round: false,
        replaced: Replacements::default(),
        nodes: Vec::new(),
        scopes: gvn::Scopes::default(),
        assumptions: conditions::Assumptions::default(),
        products: strength::Products::default(),
        memory: memory::Known::default(),
        incoming: Table::default(),
        jumps: regions::Jumps::default(),
        buffers: BoundBuffers::default(),
    };
    for function in functions {
        simplifier.memory.forget();
        simplifier.region(&mut function.body, Joins::default());
    }
    simplifier.needs_another_round
}

struct Simplifier<'a> {
    module: &'a mut Module,
    opaque: &'a OpaqueTypes,
    effects: &'a Effects,
    effort: Effort,
    /// An execution mode makes float arithmetic differ from ours.
    has_float_modes: bool,
    needs_another_round: bool,
    replaced: Replacements,
    /// The finished nodes of the region in hand.
    nodes: Vec<Node>,
    scopes: gvn::Scopes,
    assumptions: conditions::Assumptions,
    products: strength::Products,
    memory: memory::Known,
    incoming: Table<regions::Incoming>,
    jumps: regions::Jumps,
    buffers: BoundBuffers,
}

impl Simplifier<'_> {
    /// Simplifies `id` and appends it if it is still needed. Returns what stands for it.
    fn inst(&mut self, id: Id) -> Id {
        self.module
            .map_operands(id, |operand| self.replaced.resolve(operand));
        if let Some(value) = self.retype(id).or_else(|| self.simpler(id)) {
            self.replace(id, value);
            return value;
        }
        self.scopes.define(id);
        self.nodes.push(Node::Inst(id));
        id
    }

    /// An existing value for `id`. A rule may also rewrite it in place.
    fn simpler(&mut self, id: Id) -> Option<Id> {
        let op = self.module[id].op;
        if op == Op::CopyObject {
            return self.copy(id);
        }
        self.decide_operands(id);
        let effect = self.effects.of(self.module, id);
        let is_plain = effect <= Effect::Pure && !self.effects.is_decorated(id);
        if is_plain
            && let Some(value) = self
                .constant(id)
                .or_else(|| self.composite(id))
                .or_else(|| self.interpolation(id))
                .or_else(|| self.handle(id))
                .or_else(|| self.algebra(id))
        {
            return Some(value);
        }
        match self.effort {
            Effort::Handles | Effort::Values => None,
            Effort::Optimise if is_plain => self
                .fold_into_select(id)
                .or_else(|| self.read_only(id))
                .or_else(|| self.reduce_strength(id))
                .or_else(|| self.scopes.equal(self.module, id)),
            Effort::Optimise => self.access(id, effect),
        }
    }

    /// A copy only matters as a mark.
    fn copy(&mut self, id: Id) -> Option<Id> {
        let source = self.module.operand(id, 0);
        let mut marks = self.module[id].flags & Flags::MARKS;
        if self.module[source].op == Op::CopyObject {
            marks -= self.module[source].flags;
        }
        (marks.is_empty() || self.module.is_constant(source)).then_some(source)
    }

    fn constant(&mut self, id: Id) -> Option<Id> {
        self.may_compute(id)
            .then(|| constants::evaluate(self.module, id, |operand| operand))?
    }

    /// Whether our arithmetic is the device's for this instruction.
    fn may_compute(&self, id: Id) -> bool {
        let is_float = |value: Id| {
            self.module[value]
                .ty
                .and_then(|ty| constants::scalar_of(self.module, ty))
                .is_some_and(|scalar| scalar.is_float())
        };
        !self.has_float_modes || !self.module.id_operands(id).chain([id]).any(is_float)
    }

    fn replace(&mut self, id: Id, value: Id) {
        self.replaced.set(id, Some(value));
    }

    /// Changes `id` in place, so there is no other value to return for it.
    fn rewrite(&mut self, id: Id, op: Op, operands: &[Operand]) -> Option<Id> {
        if (self.module[id].op, self.module.operands(id)) != (op, operands) {
            self.module.rewrite(id, op, operands);
        }
        None
    }

    /// Appends a new instruction on behalf of `like`, and returns what stands for it.
    fn emit(&mut self, op: Op, ty: Id, operands: &[Operand], like: Id) -> Id {
        let id = self
            .module
            .add(op, Some(ty), operands, self.module[like].span);
        self.inst(id)
    }

    /// The operands of `id`, if it has this opcode and so many.
    fn made_by<const N: usize>(&self, id: Id, op: Op) -> Option<[Id; N]> {
        let fits = self.module[id].op == op && self.module.id_operands(id).count() == N;
        fits.then(|| std::array::from_fn(|index| self.module.operand(id, index)))
    }
}

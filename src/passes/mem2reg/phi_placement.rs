//! Lists the variables that each construct needs phis for: those that it stores to and that outlive
//! it.

use std::ops::Range;

use super::candidates::{Candidates, VariableIndex};
use crate::{
    codes::Op,
    ir::{Exit, Module, Node, Region},
};

#[derive(Default)]
pub struct PhiPlacement {
    /// For each construct in order, its part of `slots`.
    constructs: Vec<Range<usize>>,
    slots: Vec<VariableIndex>,
}

impl PhiPlacement {
    /// Phis grow with variables times edges, and each of their operands is taken from `budget`.
    /// Where that runs out, the variables escape, and so stay in memory.
    pub fn new(
        module: &Module,
        body: &Region,
        candidates: &mut Candidates,
        budget: &mut usize,
    ) -> Self {
        loop {
            let mut lister = Lister {
                module,
                listed_in: vec![usize::MAX; candidates.variables.len()],
                candidates,
                placement: Self::default(),
                budget: *budget,
                is_outdated: false,
                regions: 0,
                jumps: 0,
                found: Vec::new(),
            };
            lister.region(body);
            if !lister.is_outdated {
                *budget = lister.budget;
                return lister.placement;
            }
        }
    }

    pub fn of(&self, construct: usize) -> &[VariableIndex] {
        &self.slots[self.constructs[construct].clone()]
    }
}

struct Lister<'a> {
    module: &'a Module,
    candidates: &'a mut Candidates,
    placement: PhiPlacement,
    budget: usize,
    /// A variable has escaped since it was listed.
    is_outdated: bool,
    /// For each variable, the latest construct whose list has it.
    listed_in: Vec<usize>,
    /// How many regions have been entered.
    regions: usize,
    /// The breaks and continues that no construct has caught yet.
    jumps: usize,
    /// The variables that the open constructs store to, with repeats.
    found: Vec<VariableIndex>,
}

impl Lister<'_> {
    fn region(&mut self, region: &Region) {
        self.regions += 1;
        self.jumps += usize::from(matches!(region.exit, Exit::Break(_) | Exit::Continue(_)));
        for node in &region.nodes {
            match *node {
                Node::Inst(id) if self.module[id].op == Op::Store => self
                    .found
                    .extend(self.candidates.slot(self.module.operand(id, 0))),
                Node::Inst(_) => {}
                _ => self.construct(node),
            }
        }
    }

    fn construct(&mut self, node: &Node) {
        let construct = self.placement.constructs.len();
        self.placement.constructs.push(0..0);
        let (first_region, first_found, outer_jumps) = (self.regions, self.found.len(), self.jumps);
        // Each region may be entered with values, and left with them.
        let mut edges = 0;
        for inner in node.regions() {
            self.region(inner);
            edges += 2;
        }
        if node.catches_breaks() {
            edges += std::mem::replace(&mut self.jumps, outer_jumps) - outer_jumps;
        }
        let PhiPlacement { constructs, slots } = &mut self.placement;
        let start = slots.len();
        slots.extend(self.found.drain(first_found..).filter(|&slot| {
            self.candidates.variables[slot].outlives(first_region)
                && std::mem::replace(&mut self.listed_in[slot], construct) != construct
        }));
        constructs[construct] = start..slots.len();
        self.spend(start, edges);
    }

    /// Pays for the list from `start` on, and hands it to the construct around.
    fn spend(&mut self, start: usize, edges: usize) {
        let slots = &self.placement.slots[start..];
        if let Some(rest) = self.budget.checked_sub(slots.len() * edges) {
            self.budget = rest;
            return self.found.extend(slots);
        }
        for &slot in slots {
            self.candidates.variables[slot].escapes = true;
        }
        self.is_outdated = true;
    }
}

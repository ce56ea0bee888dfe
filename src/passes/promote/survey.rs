//! Finds the variables that can be promoted, and the constructs that need phis for them.

use std::ops::Range;

use crate::{
    codes::Op,
    ir::{Exit, Function, Id, Module, Node, Region},
    passes::{
        context::Context,
        place::{self, Opaque, Place},
        table::Table,
    },
};

/// The operands that one run may give to phis, beside one for each instruction of the module.
const FREE_PHI_OPERANDS: usize = 1 << 19;

/// A place in [`Survey::variables`].
pub type Slot = usize;

pub struct Variable {
    pub id: Id,
    escapes: bool,
    /// The region, by its number, whose first access overwrites it and which holds all the others.
    /// No value of it leaves that region. If there is none, this is the function's body, 0.
    home: Option<usize>,
    /// The latest list that has it.
    listed_in: usize,
}

#[derive(Default)]
pub struct Survey {
    /// By the variable, and by each pointer into it.
    slots: Table<Option<u32>>,
    pub variables: Vec<Variable>,
    /// By the number of a region, whether the walk is inside it.
    is_open: Vec<bool>,
    /// For each construct in order, its part of `stored`.
    constructs: Vec<Range<usize>>,
    stored: Vec<Slot>,
    /// How many lists have been made.
    lists: usize,
    /// How many values the module's constructs have been made to pass on, and how many they may.
    passed: usize,
    budget: usize,
}

/// The state of the walk that lists the constructs' variables.
#[derive(Default)]
struct Walk {
    regions: usize,
    /// The breaks and continues that no construct has caught yet.
    jumps: usize,
    /// The variables that the open constructs store to, with repeats.
    found: Vec<Slot>,
    gave_up: bool,
}

impl Survey {
    pub fn new(module: &Module) -> Self {
        Self {
            budget: FREE_PHI_OPERANDS + module.bound(),
            ..Self::default()
        }
    }

    /// Returns whether the function has a variable to promote.
    pub fn function(
        &mut self,
        module: &Module,
        function: &mut Function,
        context: &Context,
    ) -> bool {
        self.variables.clear();
        for &id in &function.variables {
            if context.selects(module, id)
                && !context
                    .opaque
                    .of(module, module.pointee(id))
                    .contains(Opaque::QUERY)
            {
                self.slots.set(id, Some(self.variables.len() as u32));
                self.variables.push(Variable {
                    id,
                    escapes: false,
                    home: None,

                    listed_in: usize::MAX,
                });
            }
        }
        if self.variables.is_empty() {
            return false;
        }
        self.is_open.clear();
        self.accesses(module, &mut function.body, context);
        if self.variables.iter().all(|variable| variable.escapes) {
            return false;
        }
        let passed = self.passed;
        loop {
            self.constructs.clear();
            self.stored.clear();
            let mut walk = Walk::default();
            self.stores(module, &function.body, &mut walk);
            if !walk.gave_up {
                return true;
            }
            self.passed = passed;
        }
    }

    /// The variable that `pointer` points into, if that is to be promoted.
    pub fn slot(&self, pointer: Id) -> Option<Slot> {
        let slot = self.slots.get(pointer)? as Slot;
        (!self.variables[slot].escapes).then_some(slot)
    }

    pub fn stored_in(&self, construct: usize) -> &[Slot] {
        &self.stored[self.constructs[construct].clone()]
    }

    fn escape(&mut self, pointer: Id) {
        if let Some(slot) = self.slot(pointer) {
            self.variables[slot].escapes = true;
        }
    }

    fn accesses(&mut self, module: &Module, region: &mut Region, context: &Context) {
        let number = self.is_open.len();
        self.is_open.push(true);
        for node in &mut region.nodes {
            if let Node::Inst(id) = *node {
                self.access(module, id, number, context);
                continue;
            }
            for inner in node.regions_mut() {
                self.accesses(module, inner, context);
            }
        }
        region
            .exit
            .inputs_mut()
            .for_each(|value| self.escape(*value));
        if let Exit::Terminate(id) = region.exit {
            self.access(module, id, number, context);
        }
        self.is_open[number] = false;
    }

    fn access(&mut self, module: &Module, id: Id, region: usize, context: &Context) {
        let op = module[id].op;
        if place::derives_pointer(module, id) {
            self.slots.set(id, self.slots.get(module.operand(id, 0)));
            return;
        }
        let is_access = matches!(op, Op::Load | Op::Store);
        module
            .id_operands(id)
            .skip(is_access.into())
            .for_each(|operand| self.escape(operand));
        let Some(slot) = is_access
            .then(|| self.slot(module.operand(id, 0)))
            .flatten()
        else {
            return;
        };
        let place = Place::of(module, module.operand(id, 0));
        let variable = &mut self.variables[slot];
        variable.home = Some(match variable.home {
            None if op == Op::Store && place.indices.is_empty() => region,
            Some(home) if self.is_open[home] => home,
            _ => 0,
        });
        variable.escapes |= !is_expressible(module, &place, op, context);
    }

    /// Lists each construct's variables.
    fn stores(&mut self, module: &Module, region: &Region, walk: &mut Walk) {
        walk.regions += 1;
        walk.jumps += usize::from(matches!(region.exit, Exit::Break(_) | Exit::Continue(_)));
        for node in &region.nodes {
            if let Node::Inst(id) = *node {
                if module[id].op == Op::Store {
                    walk.found.extend(self.slot(module.operand(id, 0)));
                }
                continue;
            }
            let (construct, first_region, mark, jumps) = (
                self.constructs.len(),
                walk.regions,
                walk.found.len(),
                walk.jumps,
            );
            self.constructs.push(0..0);
            for inner in node.regions() {
                self.stores(module, inner, walk);
            }
            let start = self.stored.len();
            for slot in walk.found.drain(mark..) {
                let variable = &mut self.variables[slot];
                if !variable.escapes
                    && variable.home < Some(first_region)
                    && std::mem::replace(&mut variable.listed_in, self.lists) != self.lists
                {
                    self.stored.push(slot);
                }
            }
            self.lists += 1;
            self.constructs[construct] = start..self.stored.len();
            walk.found.extend(&self.stored[start..]);
            let edges = 2 * node.regions().count()
                + if node.catches_breaks() {
                    std::mem::replace(&mut walk.jumps, jumps) - jumps
                } else {
                    0
                };
            walk.gave_up |= !self.afford(start, edges);
        }
    }

    /// Phis grow with variables times edges. Past a budget, the latest list's variables stay in
    /// memory.
    fn afford(&mut self, start: usize, edges: usize) -> bool {
        let passed = self.passed + (self.stored.len() - start) * edges;
        if passed <= self.budget {
            self.passed = passed;
            return true;
        }
        for &slot in &self.stored[start..] {
            self.variables[slot].escapes = true;
        }
        false
    }
}

/// Whether instructions on values can do what this load or store does.
fn is_expressible(module: &Module, place: &Place, op: Op, context: &Context) -> bool {
    let mut ty = module.pointee(place.root);
    place.indices.iter().all(|&index| {
        let fixed = place::fixed_index(module, ty, index);
        let is_dynamic = module[ty].op == Op::TypeVector
            || op == Op::Load && context.opaque.holds_handle(module, ty);
        ty = module
            .part_type(ty, fixed.unwrap_or(0) as usize)
            .unwrap_or(ty);
        fixed.is_some() || is_dynamic
    })
}

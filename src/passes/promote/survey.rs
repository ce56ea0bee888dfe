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

/// A place in [`Survey::variables`].
pub type Slot = usize;

pub struct Variable {
    pub id: Id,
    escapes: bool,
    /// The region, by its number, whose first access overwrites it and which holds all the others.
    /// No value of it leaves that region. If there is none, this is the function's body, 0.
    home: Option<usize>,
    /// The innermost case that stores to it and falls through. No value can be passed that way.
    falls_from: usize,
    /// The latest construct whose list has it.
    listed_in: usize,
}

#[derive(Default)]
pub struct Survey {
    slots: Table<Option<u32>>,
    pub variables: Vec<Variable>,
    /// By the number of a region, whether the walk is inside it.
    is_open: Vec<bool>,
    /// The number of the innermost case around the walk that falls through, or 0.
    falling: usize,
    /// For each construct in order, its part of `stored`.
    constructs: Vec<Range<usize>>,
    stored: Vec<Slot>,
}

impl Survey {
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
                    falls_from: 0,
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
        self.constructs.clear();
        self.stored.clear();
        self.stores(module, &function.body, &mut 0, &mut Vec::new());
        true
    }

    pub fn slot(&self, variable: Id) -> Option<Slot> {
        let slot = self.slots.get(variable)? as Slot;
        (!self.variables[slot].escapes).then_some(slot)
    }

    pub fn stored_in(&self, construct: usize) -> &[Slot] {
        &self.stored[self.constructs[construct].clone()]
    }

    fn escape(&mut self, module: &Module, pointer: Id) {
        if let Some(slot) = self.slot(place::root(module, pointer)) {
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
            let cases = if let Node::Switch(switch) = node {
                switch.cases.len()
            } else {
                0
            };
            for (index, inner) in node.regions_mut().enumerate() {
                let outer = self.falling;
                if index + 1 < cases && matches!(inner.exit, Exit::Yield(_)) {
                    self.falling = self.is_open.len();
                }
                self.accesses(module, inner, context);
                self.falling = outer;
            }
        }
        region
            .exit
            .inputs_mut()
            .for_each(|value| self.escape(module, *value));
        if let Exit::Terminate(id) = region.exit {
            self.access(module, id, number, context);
        }
        self.is_open[number] = false;
    }

    fn access(&mut self, module: &Module, id: Id, region: usize, context: &Context) {
        let op = module[id].op;
        if place::derives_pointer(module, id) {
            return;
        }
        let is_access = matches!(op, Op::Load | Op::Store);
        module
            .id_operands(id)
            .skip(is_access.into())
            .for_each(|operand| self.escape(module, operand));
        if !is_access {
            return;
        }
        let place = Place::of(module, module.operand(id, 0));
        let Some(slot) = self.slot(place.root) else {
            return;
        };
        let variable = &mut self.variables[slot];
        variable.home = Some(match variable.home {
            None if op == Op::Store && place.indices.is_empty() => region,
            Some(home) if self.is_open[home] => home,
            _ => 0,
        });
        if op == Op::Store {
            variable.falls_from = variable.falls_from.max(self.falling);
        }
        variable.escapes |= variable.home < Some(variable.falls_from)
            || !is_expressible(module, &place, op, context);
    }

    /// Lists each construct's variables. `found` gains those of `region`, with repeats.
    fn stores(
        &mut self,
        module: &Module,
        region: &Region,
        regions: &mut usize,
        found: &mut Vec<Slot>,
    ) {
        *regions += 1;
        for node in &region.nodes {
            if let Node::Inst(id) = *node {
                if module[id].op == Op::Store {
                    found.extend(self.slot(place::root(module, module.operand(id, 0))));
                }
                continue;
            }
            let (construct, first_region, mark) = (self.constructs.len(), *regions, found.len());
            self.constructs.push(0..0);
            for inner in node.regions() {
                self.stores(module, inner, regions, found);
            }
            let start = self.stored.len();
            for slot in found.drain(mark..) {
                let variable = &mut self.variables[slot];
                if variable.home < Some(first_region)
                    && std::mem::replace(&mut variable.listed_in, construct) != construct
                {
                    self.stored.push(slot);
                }
            }
            self.constructs[construct] = start..self.stored.len();
            found.extend(&self.stored[start..]);
        }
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

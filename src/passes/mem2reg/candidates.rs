//! Finds the variables that can be promoted, and the regions that they live in.

use crate::{
    codes::Op,
    ir::{Exit, Function, Id, Module, Node, Region},
    passes::{
        analyses::Analyses,
        place::{self, Opaque, Place},
        table::Table,
    },
};

/// A place in [`Candidates::variables`].
pub type VariableIndex = usize;

pub struct Variable {
    pub id: Id,
    /// It stays in memory.
    pub escapes: bool,
    /// The region, by its number, whose first access overwrites it and which holds all the others.
    /// No value of it leaves that region. If there is none, this is the function's body, 0.
    home: Option<usize>,
}

impl Variable {
    /// Whether its value matters outside a construct whose first region has this number.
    pub fn outlives(&self, region: usize) -> bool {
        self.home < Some(region)
    }
}

#[derive(Default)]
pub struct Candidates {
    /// By the variable, and by each pointer into it.
    slots: Table<Option<u32>>,
    pub variables: Vec<Variable>,
    /// By the number of a region, whether the walk is inside it.
    is_open: Vec<bool>,
}

impl Candidates {
    /// Returns whether the function has a variable to promote.
    pub fn function(
        &mut self,
        module: &Module,
        function: &mut Function,
        analyses: &Analyses,
    ) -> bool {
        self.variables.clear();
        for &id in &function.variables {
            let held = analyses.opaque.of(module, module.pointee(id));
            if analyses.selects(module, id) && !held.contains(Opaque::QUERY) {
                self.slots.set(id, Some(self.variables.len() as u32));
                self.variables.push(Variable {
                    id,
                    escapes: false,
                    home: None,
                });
            }
        }
        if self.variables.is_empty() {
            return false;
        }
        self.is_open.clear();
        self.accesses(module, &mut function.body, analyses);
        self.variables.iter().any(|variable| !variable.escapes)
    }

    /// The variable that `pointer` points into, if that is to be promoted.
    pub fn slot(&self, pointer: Id) -> Option<VariableIndex> {
        let slot = self.slots.get(pointer)? as VariableIndex;
        (!self.variables[slot].escapes).then_some(slot)
    }

    fn escape(&mut self, pointer: Id) {
        if let Some(slot) = self.slot(pointer) {
            self.variables[slot].escapes = true;
        }
    }

    fn accesses(&mut self, module: &Module, region: &mut Region, analyses: &Analyses) {
        let number = self.is_open.len();
        self.is_open.push(true);
        for node in &mut region.nodes {
            if let Node::Inst(id) = *node {
                self.access(module, id, number, analyses);
                continue;
            }
            for inner in node.regions_mut() {
                self.accesses(module, inner, analyses);
            }
        }
        region
            .exit
            .inputs_mut()
            .for_each(|value| self.escape(*value));
        if let Exit::Terminate(id) = region.exit {
            self.access(module, id, number, analyses);
        }
        self.is_open[number] = false;
    }

    fn access(&mut self, module: &Module, id: Id, region: usize, analyses: &Analyses) {
        let op = module[id].op;
        if place::derives_pointer(module, id) {
            self.slots.set(id, self.slots.get(module.operand(id, 0)));
            return;
        }
        let mut operands = module.id_operands(id);
        let accessed = matches!(op, Op::Load | Op::Store).then(|| operands.next());
        operands.for_each(|operand| self.escape(operand));
        let Some(slot) = accessed.and_then(|pointer| self.slot(pointer?)) else {
            return;
        };
        let place = Place::of(module, module.operand(id, 0));
        let variable = &mut self.variables[slot];
        variable.home = Some(match variable.home {
            None if op == Op::Store && place.indices.is_empty() => region,
            Some(home) if self.is_open[home] => home,
            _ => 0,
        });
        variable.escapes |= !is_expressible(module, &place, op, analyses);
    }
}

/// Whether instructions on values can do what this load or store does.
fn is_expressible(module: &Module, place: &Place, op: Op, analyses: &Analyses) -> bool {
    let mut ty = module.pointee(place.root);
    place.indices.iter().all(|&index| {
        let fixed = place::fixed_index(module, ty, index);
        let is_dynamic = module[ty].op == Op::TypeVector
            || op == Op::Load && analyses.opaque.holds_handle(module, ty);
        ty = module
            .part_type(ty, fixed.unwrap_or(0) as usize)
            .unwrap_or(ty);
        fixed.is_some() || is_dynamic
    })
}

//! mem2reg: promotes local variables to SSA values.
//!
//! Each construct gets a phi for every variable that it stores to and that outlives it. A load
//! becomes a copy, or an extract for a part. The later passes remove what was not needed.

mod candidates;
mod phi_placement;

use candidates::{Candidates, VariableIndex};
use phi_placement::PhiPlacement;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    analyses::Analyses,
    place::{self, Place},
};
use crate::{
    codes::Op,
    ir::{Exit, Flags, Function, Id, Loop, Module, Node, Operand, Region, Switch, Values},
};

/// The operands that one run may give to phis, beside one for each instruction of the module.
const FREE_PHI_OPERANDS: usize = 1 << 19;

/// Returns whether any variable was promoted.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let (mut candidates, mut budget) = (Candidates::default(), FREE_PHI_OPERANDS + module.bound());
    let descriptions: FxHashMap<Id, Id> = module.descriptions().collect();
    let mut any = false;
    for function in functions {
        if candidates.function(module, function, analyses) {
            let placement = PhiPlacement::new(module, &function.body, &mut candidates, &mut budget);
            any |= candidates
                .variables
                .iter()
                .any(|variable| !variable.escapes);
            let values = vec![None; candidates.variables.len()];
            let mut renamer = Renamer {
                module,
                candidates: &candidates,
                placement: &placement,
                descriptions: &descriptions,
                constructs: 0,
                values,
            };
            renamer.region(&mut function.body, Carried::default());
            function
                .variables
                .retain(|&variable| candidates.slot(variable).is_none());
        }
    }
    any
}

/// The variables whose values each kind of exit passes on.
#[derive(Clone, Copy, Default)]
struct Carried<'a> {
    next: &'a [VariableIndex],
    leave: &'a [VariableIndex],
    repeat: &'a [VariableIndex],
}

struct Renamer<'a> {
    module: &'a mut Module,
    candidates: &'a Candidates,
    placement: &'a PhiPlacement,
    descriptions: &'a FxHashMap<Id, Id>,
    /// How many constructs have been entered.
    constructs: usize,
    /// What each variable holds here.
    values: Vec<Option<Id>>,
}

impl<'a> Renamer<'a> {
    fn region(&mut self, region: &mut Region, carried: Carried<'a>) {
        let nodes = std::mem::take(&mut region.nodes);
        region.nodes.reserve(nodes.len());
        for mut node in nodes {
            match node {
                Node::Inst(id) => self.inst(id, &mut region.nodes),
                _ => {
                    self.construct(&mut node, carried);
                    region.nodes.push(node);
                }
            }
        }
        match &mut region.exit {
            Exit::Yield(values) => self.pass(carried.next, values),
            Exit::Break(values) => self.pass(carried.leave, values),
            Exit::Continue(values) => self.pass(carried.repeat, values),
            Exit::RepeatIf {
                carried: values,
                results,
                ..
            } => {
                self.pass(carried.next, values);
                self.pass(carried.leave, results);
            }
            Exit::Return(_) | Exit::Terminate(_) | Exit::Unreachable => {}
        }
    }

    fn construct(&mut self, node: &mut Node, outer: Carried<'a>) {
        let slots = self.placement.of(self.constructs);
        self.constructs += 1;
        let mut before = Values::new();
        self.pass(slots, &mut before);
        match node {
            Node::Loop(repeat) => self.repeat(repeat, slots, &before),
            Node::Switch(switch) => self.switch(
                switch,
                Carried {
                    leave: slots,
                    ..outer
                },
                &before,
            ),
            _ => {
                for arm in node.regions_mut() {
                    self.restore(slots, &before);
                    self.region(
                        arm,
                        Carried {
                            next: slots,
                            ..outer
                        },
                    );
                }
            }
        }
        if let Some(results) = node.results_mut() {
            self.join(slots, results);
        }
    }

    fn repeat(&mut self, repeat: &mut Loop, slots: &'a [VariableIndex], before: &[Id]) {
        repeat.initial.extend_from_slice(before);
        for region in [&mut repeat.body, &mut repeat.continuing] {
            self.join(slots, &mut region.params);
            self.region(
                region,
                Carried {
                    next: slots,
                    leave: slots,
                    repeat: slots,
                },
            );
        }
    }

    fn switch(&mut self, switch: &mut Switch, carried: Carried<'a>, before: &[Id]) {
        switch.initial.extend_from_slice(before);
        let (slots, mut is_fallen_into) = (carried.leave, false);
        for case in &mut switch.cases {
            if is_fallen_into {
                case.initial.extend_from_slice(before);
                self.join(slots, &mut case.body.params);
            } else {
                self.restore(slots, before);
            }
            self.region(
                &mut case.body,
                Carried {
                    next: slots,
                    ..carried
                },
            );
            is_fallen_into = matches!(case.body.exit, Exit::Yield(_));
        }
    }

    fn pass(&mut self, slots: &[VariableIndex], values: &mut Values) {
        values.extend(slots.iter().map(|&slot| self.value(slot)));
    }

    fn restore(&mut self, slots: &[VariableIndex], values: &[Id]) {
        for (&slot, &value) in slots.iter().zip(values) {
            self.values[slot] = Some(value);
        }
    }

    fn join(&mut self, slots: &[VariableIndex], phis: &mut Values) {
        for &slot in slots {
            let variable = self.candidates.variables[slot].id;
            let phi = self.module.phi(self.module.pointee(variable));
            self.module[phi].flags = self.module[variable].flags & Flags::RELAXED_PRECISION;
            self.module[phi].span = self.module[variable].span;
            self.values[slot] = Some(phi);
            phis.push(phi);
        }
    }

    fn value(&mut self, slot: VariableIndex) -> Id {
        self.values[slot].unwrap_or_else(|| {
            self.module
                .undef(self.module.pointee(self.candidates.variables[slot].id))
        })
    }

    fn inst(&mut self, id: Id, nodes: &mut Vec<Node>) {
        let op = self.module[id].op;
        let is_access =
            matches!(op, Op::Load | Op::Store) || place::derives_pointer(self.module, id);
        let Some(slot) = is_access
            .then(|| self.candidates.slot(self.module.operand(id, 0)))
            .flatten()
        else {
            return nodes.push(Node::Inst(id));
        };
        let place = Place::of(self.module, self.module.operand(id, 0));
        let whole = self.value(slot);
        let mut parts = Parts {
            module: self.module,
            nodes,
            like: id,
        };
        match op {
            Op::Load => {
                let part = place
                    .indices
                    .iter()
                    .fold(whole, |value, &index| parts.extract(value, index));
                self.module.make_copy(id, part);
                nodes.push(Node::Inst(id));
            }
            Op::Store => {
                let part = parts.module.operand(id, 1);
                let value = parts.insert(whole, &place.indices, part);
                self.values[slot] = Some(value);
                // A debugger hears of a value where it is made, which is right only if that is
                // here.
                if let Some(&description) = self.descriptions.get(&place.root)
                    && matches!(nodes.last(), Some(&Node::Inst(last)) if last == value)
                {
                    self.module.describe(value, description);
                }
            }
            _ => {}
        }
    }
}

/// Reads and writes parts of a value. A pointer's index may be a value, where a literal cannot.
struct Parts<'a> {
    module: &'a mut Module,
    nodes: &'a mut Vec<Node>,
    like: Id,
}

impl Parts<'_> {
    fn emit(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let id = self
            .module
            .add(op, ty, operands, self.module[self.like].span);
        self.module[id].flags = self.module[self.like].flags & Flags::RELAXED_PRECISION;
        self.nodes.push(Node::Inst(id));
        id
    }

    fn extract(&mut self, whole: Id, index: Id) -> Id {
        let ty = self.module.type_of(whole);
        let fixed = place::fixed_index(self.module, ty, index);
        let part = self.module.part_type(ty, fixed.unwrap_or(0) as usize);
        match fixed {
            Some(index) => self.emit(Op::CompositeExtract, part, &[whole.into(), index.into()]),
            // For an array of handles this is not yet legal, but it says what is meant.
            None => self.emit(
                Op::VectorExtractDynamic,
                part,
                &[whole.into(), index.into()],
            ),
        }
    }

    fn insert(&mut self, whole: Id, path: &[Id], mut part: Id) -> Id {
        let mut levels = SmallVec::<[Id; 4]>::from_slice(&[whole]);
        for &index in &path[..path.len().saturating_sub(1)] {
            levels.push(self.extract(levels[levels.len() - 1], index));
        }
        for (&level, &index) in levels.iter().zip(path).rev() {
            let ty = self.module.type_of(level);
            part = match place::fixed_index(self.module, ty, index) {
                Some(index) => self.emit(
                    Op::CompositeInsert,
                    Some(ty),
                    &[part.into(), level.into(), index.into()],
                ),
                None => self.emit(
                    Op::VectorInsertDynamic,
                    Some(ty),
                    &[level.into(), part.into(), index.into()],
                ),
            };
        }
        part
    }
}

//! Simplifies control flow: constant conditions, loops that run once, and phis of one value.

use std::mem::{replace, take};

use super::{Effort, Simplifier};
use crate::{
    codes::{Op, SelectionControl, StorageClass},
    ir::{Exit, Function, Id, If, Joins, Loop, Node, Region, Switch, Values},
    passes::{
        constants,
        effects::{Effect, Memory},
        place::Place,
    },
};

/// The most instructions that run needlessly when a branch becomes a select.
const MOST_SPECULATED: usize = 6;

/// The defined values that have reached a phi so far.
#[derive(Clone, Copy, Default)]
pub enum Incoming {
    #[default]
    Nothing,
    Only(Id),
    Several,
}

/// The exits that have been seen, for the innermost construct that catches them.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    breaks: usize,
    continues: usize,
}

/// What is left of a construct: nothing more to do, or a region to go on with in its place.
enum Outcome {
    Done,
    /// Its nodes are still to be simplified, and what it yields stands for these phis.
    Unwrapped(Region, Values),
    /// Control never gets past it, but leaves by this exit.
    Left(Exit),
}

impl Simplifier<'_> {
    pub(super) fn function(&mut self, function: &mut Function) {
        self.memory.forget();
        self.region(&mut function.body, Joins::default());
    }

    fn region(&mut self, region: &mut Region, joins: Joins) {
        let scope = self.scopes.enter();
        let outer = replace(&mut self.nodes, Vec::with_capacity(region.nodes.len()));
        self.memory.observe();
        if let Some(exit) = self.sequence(take(&mut region.nodes), joins) {
            region.exit = exit;
        }
        self.memory.observe();
        region
            .exit
            .inputs_mut()
            .for_each(|value| *value = self.replaced.resolve(*value));
        match region.exit {
            Exit::Break(_) => self.jumps.breaks += 1,
            Exit::Continue(_) => self.jumps.continues += 1,
            Exit::Terminate(id) => self
                .module
                .map_operands(id, |operand| self.replaced.resolve(operand)),
            _ => {}
        }
        joins.edges(&mut region.exit, |phis, values| self.reach(phis, values));
        region.nodes = replace(&mut self.nodes, outer);
        self.scopes.leave(scope);
    }

    /// Returns the exit that cuts the nodes short, if one does.
    fn sequence(&mut self, nodes: Vec<Node>, joins: Joins) -> Option<Exit> {
        for mut node in nodes {
            node.inputs_mut()
                .for_each(|value| *value = self.replaced.resolve(*value));
            let outcome = match node {
                Node::Inst(id) => {
                    self.inst(id);
                    continue;
                }
                Node::If(branch) => self.branch(branch, joins),
                Node::Loop(repeat) => self.repeat(repeat),
                Node::Switch(switch) => self.switch(switch, joins),
            };
            let (region, phis) = match outcome {
                Outcome::Done => continue,
                Outcome::Left(exit) => return Some(exit),
                Outcome::Unwrapped(region, phis) => (region, phis),
            };
            match self.sequence(region.nodes, joins).unwrap_or(region.exit) {
                Exit::Yield(values) => self.replace_all(&phis, &values),
                exit => return Some(exit),
            }
        }
        None
    }

    fn replace_all(&mut self, phis: &[Id], values: &[Id]) {
        for (&phi, &value) in phis.iter().zip(values) {
            self.replace(phi, self.replaced.resolve(value));
        }
    }

    fn reach(&mut self, phis: &[Id], values: &[Id]) {
        for (&phi, &value) in phis.iter().zip(values) {
            let incoming = match self.incoming.get(phi) {
                _ if self.module[value].op == Op::Undef => continue,
                Incoming::Nothing => Incoming::Only(value),
                Incoming::Only(other) if other == value => continue,
                _ => Incoming::Several,
            };
            self.incoming.set(phi, incoming);
        }
    }

    /// Replaces the phis that only one visible value reaches.
    fn join(&mut self, phis: &[Id]) {
        for &phi in phis {
            match self.incoming.get(phi) {
                Incoming::Nothing => {
                    let undefined = self.module.undef(self.module.type_of(phi));
                    self.replace(phi, undefined);
                }
                Incoming::Only(value) if self.scopes.is_visible(value) => self.replace(phi, value),
                _ => self.scopes.define(phi),
            }
        }
    }

    fn branch(&mut self, mut branch: Box<If>, joins: Joins) -> Outcome {
        if let Some([condition]) = self.made_by(branch.condition, Op::LogicalNot) {
            branch.condition = condition;
            std::mem::swap(&mut branch.then, &mut branch.otherwise);
        }
        if let Some(truth) = self.module.constant_bits(branch.condition) {
            self.changed = true;
            return Outcome::Unwrapped(
                if truth != 0 {
                    branch.then
                } else {
                    branch.otherwise
                },
                branch.results,
            );
        }
        // If one arm leaves, the other can follow the branch.
        let If {
            then,
            otherwise,
            results,
            ..
        } = &mut *branch;
        let outcome = match (&then.exit, &otherwise.exit) {
            (Exit::Yield(_), Exit::Yield(_)) => Outcome::Done,
            (Exit::Yield(_), _) => Outcome::Unwrapped(take(then), take(results)),
            (_, Exit::Yield(_)) => Outcome::Unwrapped(take(otherwise), take(results)),
            _ => Outcome::Done,
        };
        for arm in [then, otherwise] {
            self.region(
                arm,
                Joins {
                    next: results,
                    ..joins
                },
            );
        }
        if self.effort == Effort::Improve && self.can_flatten(&branch) {
            self.flatten(*branch);
        } else {
            self.join(&branch.results);
            self.nodes.push(Node::If(branch));
        }
        outcome
    }

    fn can_flatten(&self, branch: &If) -> bool {
        let module = &*self.module;
        let arms = [&branch.then, &branch.otherwise];
        let is_selectable = |&phi: &Id| {
            constants::scalar_of(module, module.type_of(phi)).is_some()
                && module[module.type_of(phi)].op != Op::TypeMatrix
        };
        branch.control & SelectionControl::DontFlatten.0 == 0
            && arms.iter().all(|arm| matches!(arm.exit, Exit::Yield(_)))
            && arms[0].nodes.len() + arms[1].nodes.len() <= MOST_SPECULATED
            && arms
                .iter()
                .flat_map(|arm| &arm.nodes)
                .all(|node| matches!(*node, Node::Inst(id) if self.can_speculate(id)))
            && branch.results.iter().all(is_selectable)
    }

    fn can_speculate(&self, id: Id) -> bool {
        let module = &*self.module;
        if module[id].op != Op::Load {
            return self.effects.of(module, id) == Effect::Total;
        }
        // A descriptor that the branch guards need not be bound, and an index may be out of range.
        let place = Place::of(module, module.operand(id, 0));
        self.effects.accessed(module, id) == Memory::ReadOnly
            && matches!(
                module.global_class(place.root),
                Some(StorageClass::Input | StorageClass::PushConstant)
            )
            && place.indices.iter().all(|&index| module.is_constant(index))
    }

    /// Runs both arms, and selects each result.
    fn flatten(&mut self, branch: If) {
        let [then, otherwise] = [branch.then, branch.otherwise].map(|mut arm| {
            self.sequence(arm.nodes, Joins::default());
            arm.exit
                .inputs_mut()
                .map(|value| self.replaced.resolve(*value))
                .collect::<Values>()
        });
        for ((phi, a), b) in branch.results.into_iter().zip(then).zip(otherwise) {
            let mut condition = branch.condition;
            // Before 1.4, a select of vectors takes a condition for each component.
            if let Some(size) = self
                .module
                .part_count(self.module.type_of(phi))
                .filter(|_| !self.module.target.has_spirv(4))
            {
                let ty = self
                    .module
                    .vector_type(self.module.type_of(condition), size);
                condition = self.emit(
                    Op::CompositeConstruct,
                    ty,
                    &vec![condition.into(); size as usize],
                    phi,
                );
            }
            self.module
                .rewrite(phi, Op::Select, &[condition.into(), a.into(), b.into()]);
            self.inst(phi);
        }
        self.changed = true;
    }

    fn repeat(&mut self, mut repeat: Box<Loop>) -> Outcome {
        let scope = self.scopes.enter();
        let jumps = take(&mut self.jumps);
        self.memory.forget();
        let Loop {
            initial,
            body,
            continuing,
            results,
            ..
        } = &mut *repeat;
        let carried: &[Id] = match &continuing.exit {
            Exit::Yield(carried) | Exit::RepeatIf { carried, .. } => carried,
            _ => &[],
        };
        for ((&param, &first), &again) in body.params.iter().zip(&*initial).zip(carried) {
            match again == param || self.replaced.resolve(again) == first {
                true => self.replace(param, first),
                false => self.scopes.define(param),
            }
        }
        self.region(
            body,
            Joins {
                next: &continuing.params,
                leave: results,
                repeat: &continuing.params,
            },
        );
        self.join(&continuing.params);
        self.region(
            continuing,
            Joins {
                next: &[],
                leave: results,
                repeat: &[],
            },
        );
        self.scopes.leave(scope);
        self.join(results);

        let has_continues = replace(&mut self.jumps, jumps).continues > 0;
        let node = match self.runs_once(&repeat) && !has_continues {
            true => self.straighten(*repeat),
            false => Node::Loop(repeat),
        };
        self.nodes.push(node);
        Outcome::Done
    }

    fn runs_once(&self, repeat: &Loop) -> bool {
        match (&repeat.body.exit, &repeat.continuing.exit) {
            (Exit::Yield(_), &Exit::RepeatIf { condition, .. }) => {
                self.module.constant_bits(condition) == Some(0)
            }
            (exit, _) => !matches!(exit, Exit::Yield(_)),
        }
    }

    /// Turns a loop that never repeats into a construct that can only be left.
    fn straighten(&mut self, repeat: Loop) -> Node {
        let Loop {
            initial,
            body,
            continuing,
            results,
            ..
        } = repeat;
        let mut region = Region::default();
        self.module.bind(&body.params, &initial, &mut region.nodes);
        region.nodes.extend(body.nodes);
        region.exit = match (body.exit, continuing.exit) {
            (Exit::Yield(values), Exit::RepeatIf { results, .. }) => {
                self.module
                    .bind(&continuing.params, &values, &mut region.nodes);
                region.nodes.extend(continuing.nodes);
                Exit::Break(results)
            }
            (exit, _) => exit,
        };
        self.changed = true;
        self.module.breakable(region, results)
    }

    fn switch(&mut self, mut switch: Box<Switch>, joins: Joins) -> Outcome {
        if let Some(selector) = self.module.constant_bits(switch.selector)
            && !self.keep_chosen_cases(&mut switch, selector)
        {
            self.changed = true;
            self.replace_all(&switch.results, &switch.initial);
            return Outcome::Done;
        }
        let Switch {
            initial,
            cases,
            results,
            ..
        } = &mut *switch;
        match cases.iter().any(|case| case.is_default) {
            true => *initial = self.module.undefs(results),
            false => self.reach(results, initial),
        }
        let (breaks, count) = (take(&mut self.jumps.breaks), cases.len());
        for (index, case) in cases.iter_mut().enumerate() {
            let next = if index + 1 == count {
                &results[..]
            } else {
                &[]
            };
            self.region(
                &mut case.body,
                Joins {
                    next,
                    leave: results,
                    ..joins
                },
            );
        }
        let breaks = replace(&mut self.jumps.breaks, breaks);
        // With one way in and no early way out, it is only a sequence.
        if let [case] = &mut cases[..]
            && case.is_default
            && breaks == usize::from(matches!(case.body.exit, Exit::Break(_)))
        {
            self.changed = true;
            self.nodes.append(&mut case.body.nodes);
            match take(&mut case.body.exit) {
                Exit::Yield(values) | Exit::Break(values) => self.replace_all(results, &values),
                exit => return Outcome::Left(exit),
            }
        } else {
            self.join(results);
            self.nodes.push(Node::Switch(switch));
        }
        Outcome::Done
    }

    /// Leaves one default with all that a constant selector runs. Returns whether it runs anything.
    fn keep_chosen_cases(&mut self, switch: &mut Switch, selector: u64) -> bool {
        let mask = u64::MAX >> (64 - self.module.width(self.module.type_of(switch.selector)));
        let named = switch
            .cases
            .iter()
            .position(|case| case.values.iter().any(|value| value & mask == selector));
        let Some(first) = named.or_else(|| switch.cases.iter().position(|case| case.is_default))
        else {
            return false;
        };
        let mut following = switch.cases.split_off(first + 1).into_iter();
        switch.cases.drain(..first);
        let chosen = &mut switch.cases[0];
        (chosen.is_default, chosen.values) = (true, Default::default());
        while matches!(chosen.body.exit, Exit::Yield(_))
            && let Some(next) = following.next()
        {
            chosen.body.nodes.extend(next.body.nodes);
            chosen.body.exit = next.body.exit;
        }
        true
    }
}

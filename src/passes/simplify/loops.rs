//! Simplifies loops: values that no trip changes, and loops that run once or never.

use std::mem::{replace, take};

use super::{Simplifier, regions::Outcome};
use crate::{
    ir::{Exit, Id, Joins, Loop, Node, Region},
    passes::constants,
};

impl Simplifier<'_> {
    pub(super) fn repeat(&mut self, mut repeat: Box<Loop>) -> Outcome {
        let scope = self.scopes.enter();
        let jumps = take(&mut self.jumps);
        self.memory.forget();
        for (param, invariant) in self.invariants(&repeat).collect::<Vec<_>>() {
            match invariant {
                Some(value) => self.replace(param, value),
                None => self.scopes.define(param),
            }
        }
        let Loop {
            body,
            continuing,
            results,
            ..
        } = &mut *repeat;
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
                leave: results,
                ..Joins::default()
            },
        );
        self.scopes.leave(scope);
        self.join(results);

        // Only now can it be seen what the body passes on.
        let has_new_invariant = self
            .invariants(&repeat)
            .any(|(param, value)| value.is_some() && self.replaced.get(param).is_none());
        self.needs_another_round |= has_new_invariant;
        let has_continues = replace(&mut self.jumps, jumps).continues > 0;
        let has_continues = self.cut_after_first_test(&mut repeat).is_none() && has_continues;
        let always_leaves = !matches!(repeat.body.exit, Exit::Yield(_));
        let node = match (always_leaves || repeat.runs_once(self.module)) && !has_continues {
            true => self.straighten(*repeat),
            false => Node::Loop(repeat),
        };
        self.nodes.push(node);
        Outcome::Done
    }

    /// Drops the rest of a loop's body if its first test fails on the first trip.
    fn cut_after_first_test(&mut self, repeat: &mut Loop) -> Option<()> {
        let Loop { body, initial, .. } = repeat;
        let [Node::Inst(test), Node::If(branch), ..] = &mut body.nodes[..] else {
            return None;
        };
        if branch.condition != *test || !self.may_compute(*test) {
            return None;
        }
        let outcome = constants::evaluate(self.module, *test, |operand| {
            let position = body.params.iter().position(|&param| param == operand);
            position.map_or(operand, |position| initial[position])
        })?;
        let taken = match self.module.constant_bits(outcome)? {
            0 => &mut branch.otherwise,
            _ => &mut branch.then,
        };
        if !taken.nodes.is_empty() || !matches!(taken.exit, Exit::Break(_)) {
            return None;
        }
        body.exit = take(&mut taken.exit);
        body.nodes.truncate(1);
        Some(())
    }

    /// Each of the body's params, and its value if that is the same on every trip.
    fn invariants(&self, repeat: &Loop) -> impl Iterator<Item = (Id, Option<Id>)> {
        let params = repeat
            .body
            .params
            .iter()
            .zip(&repeat.initial)
            .zip(repeat.carried());
        params.map(|((&param, &first), &again)| {
            (
                param,
                (again == param || self.replaced.resolve(again) == first).then_some(first),
            )
        })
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
        self.needs_another_round = true;
        self.module.breakable(region, results)
    }
}

//! Simplifies `if` and `switch`: constant conditions, and arms that need no construct around them.

use std::mem::{replace, take};

use super::{Effort, Simplifier, regions::Outcome};
use crate::{
    codes::Op,
    ir::{Exit, If, Joins, Node, Region, Switch, Values},
};

/// Such a branch is best with its work in `then`: a GPU sets its mask of lanes only once, and drivers
/// know `if (condition) discard` by its shape.
fn is_one_armed(arm: &Region, other: &Region) -> bool {
    other.is_empty()
        && match arm.exit {
            Exit::Yield(_) => !arm.nodes.is_empty(),
            Exit::Terminate(_) => arm.nodes.is_empty(),
            _ => false,
        }
}

impl Simplifier<'_> {
    pub(super) fn branch(&mut self, mut branch: Box<If>, joins: Joins) -> Outcome {
        branch.condition = self.decided(branch.condition);
        let outcome = self.arm_that_follows(&mut branch);
        if !self.module.is_constant(branch.condition) {
            let joins = Joins {
                next: &branch.results,
                ..joins
            };
            for (arm, holds) in [(&mut branch.then, true), (&mut branch.otherwise, false)] {
                let scope = self.scopes.enter();
                self.assume(branch.condition, holds);
                self.region(arm, joins);
                self.scopes.leave(scope);
            }
            self.finish_branch(branch);
        }
        outcome
    }

    /// Takes out the arm that a constant chooses, or the one that goes on where the other leaves.
    fn arm_that_follows(&mut self, branch: &mut If) -> Outcome {
        if let Some([condition]) = self.made_by(branch.condition, Op::LogicalNot)
            && !is_one_armed(&branch.then, &branch.otherwise)
        {
            branch.condition = condition;
            std::mem::swap(&mut branch.then, &mut branch.otherwise);
        }
        let arm = match (
            self.module.constant_bits(branch.condition),
            &branch.then.exit,
            &branch.otherwise.exit,
        ) {
            (Some(0), ..) => &mut branch.otherwise,
            (Some(_), ..) => &mut branch.then,
            (_, Exit::Yield(_), Exit::Yield(_)) => return Outcome::Done,
            (_, Exit::Yield(_), _) => &mut branch.then,
            (_, _, Exit::Yield(_)) => &mut branch.otherwise,
            _ => return Outcome::Done,
        };
        Outcome::unwrapped(arm, &mut branch.results)
    }

    fn finish_branch(&mut self, mut branch: Box<If>) {
        if self.effort == Effort::Optimise && self.can_flatten(&branch) {
            return self.flatten(*branch);
        }
        // What follows is reached only through an arm that does not leave.
        match (&branch.then.exit, &branch.otherwise.exit) {
            (Exit::Yield(_), Exit::Yield(_)) => {}
            (then, _) => self.assume(branch.condition, matches!(then, Exit::Yield(_))),
        }
        if self.effort == Effort::Optimise && is_one_armed(&branch.otherwise, &branch.then) {
            let condition = branch.condition;
            let ty = self.module.type_of(condition);
            branch.condition = self.emit(Op::LogicalNot, ty, &[condition.into()], condition);
            std::mem::swap(&mut branch.then, &mut branch.otherwise);
        }
        self.join(&branch.results);
        self.nodes.push(Node::If(branch));
    }

    pub(super) fn switch(&mut self, mut switch: Box<Switch>, joins: Joins) -> Outcome {
        if let Some(selector) = self.module.constant_bits(switch.selector)
            && !self.keep_chosen_cases(&mut switch, selector)
        {
            self.replace_all(&switch.results, &switch.initial);
            return Outcome::Done;
        }
        match switch.cases.iter().any(|case| case.is_default) {
            true => switch.initial = self.module.undefs(&switch.results),
            false => self.reach(&switch.results, &switch.initial),
        }
        let outer_breaks = take(&mut self.jumps.breaks);
        for index in 0..switch.cases.len() {
            let (case, joins) = switch.case(index, joins);
            self.reach(&case.body.params, &case.initial);
            let scope = self.scopes.enter();
            self.join(&case.body.params);
            self.region(&mut case.body, joins);
            self.scopes.leave(scope);
        }
        let breaks = replace(&mut self.jumps.breaks, outer_breaks);
        self.finish_switch(switch, breaks)
    }

    fn finish_switch(&mut self, mut switch: Box<Switch>, breaks: usize) -> Outcome {
        // With one way in and no early way out, it is only a sequence.
        if let [case] = &mut switch.cases[..]
            && case.is_default
            && breaks == usize::from(matches!(case.body.exit, Exit::Break(_)))
        {
            self.needs_another_round = true;
            self.nodes.append(&mut case.body.nodes);
            match take(&mut case.body.exit) {
                Exit::Yield(values) | Exit::Break(values) => {
                    self.replace_all(&switch.results, &values)
                }
                exit => {
                    return Outcome::unwrapped(
                        &mut Region {
                            exit,
                            ..Region::default()
                        },
                        &mut Values::new(),
                    );
                }
            }
        } else {
            self.join(&switch.results);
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
        self.replace_all(&take(&mut chosen.body.params), &take(&mut chosen.initial));
        while let Exit::Yield(values) = &chosen.body.exit
            && let Some(next) = following.next()
        {
            self.module
                .bind(&next.body.params, values, &mut chosen.body.nodes);
            chosen.body.nodes.extend(next.body.nodes);
            chosen.body.exit = next.body.exit;
        }
        true
    }
}

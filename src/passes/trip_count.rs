//! Counts a loop's trips by running what is constant in it, along every way that is not ruled out.

use rustc_hash::FxHashMap;

use super::constants;
use crate::{
    codes::Op,
    ir::{Exit, Id, Joins, Loop, Module, Node, Region, Values},
};

const MAX_TRIPS: usize = 1024;

/// How often the body is entered at most.
pub fn count(module: &mut Module, repeat: &Loop) -> Option<usize> {
    let (params, passed) = (&repeat.body.params, &repeat.continuing.params);
    let mut trip = Trip {
        module,
        known: FxHashMap::default(),
        continues: false,
    };
    let mut values = repeat.initial.clone();
    for count in 1..=MAX_TRIPS {
        trip.known.clear();
        trip.known
            .extend(params.iter().copied().zip(values.iter().copied()));
        trip.continues = false;
        let goes_on = trip.region(
            &repeat.body,
            Joins {
                next: passed,
                leave: &[],
                repeat: passed,
            },
        ) || trip.continues;
        trip.region(&repeat.continuing, Joins::default());
        let repeats = repeat
            .repeats_if()
            .and_then(|condition| trip.truth(condition));
        if !goes_on || repeats == Some(false) {
            return Some(count);
        }
        let next: Values = repeat
            .carried()
            .iter()
            .map(|&value| trip.get(value))
            .collect();
        // With nothing new to go on, each later trip would be like this one.
        if std::mem::replace(&mut values, next) == values {
            break;
        }
    }
    None
}

struct Trip<'a> {
    module: &'a mut Module,
    /// The constant that each value is. A phi that several values reach stands for itself.
    known: FxHashMap<Id, Id>,
    /// Whether a `continue` can be reached.
    continues: bool,
}

impl Trip<'_> {
    fn get(&self, value: Id) -> Id {
        self.known.get(&value).copied().unwrap_or(value)
    }

    fn truth(&self, condition: Id) -> Option<bool> {
        self.module
            .constant_bits(self.get(condition))
            .map(|bits| bits != 0)
    }

    /// The result of a logical operation or a select that one constant decides.
    fn deciding_operand(&self, id: Id) -> Option<Id> {
        let mut operands = self.module.id_operands(id);
        let found = match self.module[id].op {
            op @ (Op::LogicalAnd | Op::LogicalOr) => {
                operands.find(|&operand| self.truth(operand) == Some(op == Op::LogicalOr))
            }
            Op::Select => {
                let truth = self.truth(operands.next()?)?;
                operands.nth(usize::from(!truth))
            }
            _ => None,
        };
        found.map(|value| self.get(value))
    }

    fn pass(&mut self, phis: &[Id], values: &[Id]) {
        for (&phi, &value) in phis.iter().zip(values) {
            let value = self.get(value);
            let known = self.known.entry(phi).or_insert(value);
            if *known != value {
                *known = phi;
            }
        }
    }

    /// Returns whether it may yield.
    fn region(&mut self, region: &Region, joins: Joins) -> bool {
        for node in &region.nodes {
            match node {
                &Node::Inst(id) => {
                    let value = constants::evaluate(self.module, id, |operand| {
                        self.known.get(&operand).copied().unwrap_or(operand)
                    });
                    let value = value.or_else(|| self.deciding_operand(id));
                    self.known.extend(value.map(|value| (id, value)));
                }
                Node::If(branch) => {
                    let (truth, joins) = (
                        self.truth(branch.condition),
                        Joins {
                            next: &branch.results,
                            ..joins
                        },
                    );
                    let by_then = truth != Some(false) && self.region(&branch.then, joins);
                    let by_otherwise = truth != Some(true) && self.region(&branch.otherwise, joins);
                    if !by_then && !by_otherwise {
                        return false;
                    }
                }
                // Its results are taken to be unknown, but it may hold a `continue`.
                Node::Switch(switch) => {
                    for case in &switch.cases {
                        self.region(
                            &case.body,
                            Joins {
                                repeat: joins.repeat,
                                ..Joins::default()
                            },
                        );
                    }
                }
                Node::Loop(_) => {}
            }
        }
        match &region.exit {
            Exit::Yield(values) => self.pass(joins.next, values),
            Exit::Continue(values) => {
                self.pass(joins.repeat, values);
                self.continues = true;
            }
            _ => {}
        }
        matches!(region.exit, Exit::Yield(_))
    }
}

//! Correlated branches: decides a condition where a branch on the way there has tested it already.

use rustc_hash::FxHashMap;

use super::{Effort, Simplifier, algebra::OPPOSITES, gvn::Scope};
use crate::{codes::Op, ir::Id};

/// How many levels of `&&`, `||` and `!` are looked through.
const MAX_DEPTH: u32 = 3;

/// A condition. A comparison and its opposite are the same one.
#[derive(PartialEq, Eq, Hash)]
enum Predicate {
    Comparison(Op, [Id; 2]),
    Value(Id),
}

/// Whether each predicate holds, while a scope is open.
#[derive(Default)]
pub struct Assumptions(FxHashMap<Predicate, (bool, Scope)>);

impl Simplifier<'_> {
    /// Takes note of a condition's value in the rest of the current scope.
    pub(super) fn assume(&mut self, condition: Id, holds: bool) {
        if self.effort == Effort::Optimise {
            self.assume_within(condition, holds, MAX_DEPTH);
        }
    }

    /// The constant that a condition is here, or else the condition.
    pub(super) fn decided(&mut self, condition: Id) -> Id {
        self.truth(condition, MAX_DEPTH)
            .map_or(condition, |holds| self.module.bool(holds))
    }

    /// Does that for the conditions that an instruction combines or selects by.
    pub(super) fn decide_operands(&mut self, id: Id) {
        let count = match self.module[id].op {
            Op::LogicalAnd | Op::LogicalOr => 2,
            Op::LogicalNot | Op::Select => 1,
            _ => return,
        };
        for index in 0..count {
            let condition = self.decided(self.module.operand(id, index));
            self.module.operands_mut(id)[index] = condition.into();
        }
    }

    fn assume_within(&mut self, condition: Id, holds: bool, depth: u32) {
        // An inner scope must not take the place of one that outlives it.
        if self.assumed(condition).is_none() {
            let (predicate, sense) = self.predicate(condition);
            let assumption = (holds == sense, self.scopes.current);
            self.assumptions.0.insert(predicate, assumption);
        }
        let of_operands = match (self.module[condition].op, holds) {
            _ if depth == 0 => return,
            (Op::LogicalNot, _) => !holds,
            (Op::LogicalAnd, true) | (Op::LogicalOr, false) => holds,
            _ => return,
        };
        for index in 0..self.module.operands(condition).len() {
            let operand = self.module.operand(condition, index);
            self.assume_within(operand, of_operands, depth - 1);
        }
    }

    fn truth(&self, condition: Id, depth: u32) -> Option<bool> {
        self.assumed(condition).or_else(|| {
            let depth = depth.checked_sub(1)?;
            let operand = |index| self.truth(self.module.operand(condition, index), depth);
            let absorbing = match self.module[condition].op {
                Op::LogicalNot => return operand(0).map(|holds| !holds),
                Op::LogicalAnd => Some(false),
                Op::LogicalOr => Some(true),
                _ => return None,
            };
            match (operand(0), operand(1)) {
                (a, b) if a == absorbing || b == absorbing => absorbing,
                (a, b) => a.and(b),
            }
        })
    }

    fn assumed(&self, condition: Id) -> Option<bool> {
        let (predicate, sense) = self.predicate(condition);
        let &(holds, scope) = self.assumptions.0.get(&predicate)?;
        self.scopes.is_open(scope).then_some(holds == sense)
    }

    /// The predicate that a condition tests, and its value when the condition is true.
    fn predicate(&self, condition: Id) -> (Predicate, bool) {
        let op = self.module[condition].op;
        let row = OPPOSITES.iter().find(|&&(a, b)| a == op || b == op);
        // Two comparisons of the same values may differ if either is of low precision.
        let row = row.filter(|_| self.module[condition].flags.is_empty());
        match row.and_then(|row| Some((row, self.made_by(condition, op)?))) {
            Some((&(first, _), operands)) => (Predicate::Comparison(first, operands), op == first),
            None => (Predicate::Value(condition), true),
        }
    }
}

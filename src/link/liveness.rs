//! Which variables the entry points can reach, not counting a branch on a constant that is not
//! taken, and in what order.
//!
//! The order is DXC's: each function from start to end, and then those that it calls.

use std::collections::VecDeque;

use super::nodes::{Node, exprs_in};
use crate::options::Stages;
use crate::source::List;
use crate::tree::{Body, ExprKind, FunctionId, Item, StmtId, Unit, VariableId};

/// By variable, how many uses of any come before its first.
pub struct Liveness(Vec<Option<u32>>);

impl Liveness {
    pub fn of(unit: &Unit) -> Self {
        Self::in_stages(unit, Stages::ALL)
    }

    /// Counts only the entry points of some stages.
    pub fn in_stages(unit: &Unit, stages: Stages) -> Self {
        let mut walk = Walk {
            unit,
            variables: vec![None; unit.variables.len()],
            uses: 0,
            queue: VecDeque::new(),
            functions: vec![false; unit.functions.len()],
        };
        unit.entry_points
            .iter()
            .filter(|entry| stages.contains(entry.stage))
            .filter_map(|entry| entry.function)
            .for_each(|entry| walk.function(entry));
        walk.visit(unit.items.iter().filter_map(|item| match *item {
            Item::Initialiser(stmt) => Some(stmt),
            Item::Function(_) => None,
        }));
        while let Some(body) = walk.queue.pop_front() {
            walk.visit(unit[body].iter().copied());
        }
        Self(walk.variables)
    }

    pub fn has(&self, variable: VariableId) -> bool {
        self.first_use(variable).is_some()
    }

    pub fn first_use(&self, variable: VariableId) -> Option<u32> {
        self.0[variable.index()]
    }
}

struct Walk<'a> {
    unit: &'a Unit,
    variables: Vec<Option<u32>>,
    uses: u32,
    /// The bodies that are reached and not yet walked.
    queue: VecDeque<List<StmtId>>,
    functions: Vec<bool>,
}

impl Walk<'_> {
    fn visit(&mut self, stmts: impl DoubleEndedIterator<Item = StmtId>) {
        let unit = self.unit;
        // Reading a buffer's contents does not use its counter; counting, or handing the buffer on,
        // does.
        let mut dereferenced = None;
        for expr in exprs_in(unit, stmts.map(Node::Stmt)) {
            let is_dereferenced = dereferenced.take() == Some(expr);
            match unit[expr].kind {
                ExprKind::Deref(buffer) => dereferenced = Some(buffer),
                ExprKind::Index { base, .. } if is_dereferenced => dereferenced = Some(base),
                ExprKind::Variable(variable) => {
                    let counter = unit[variable].counter.filter(|_| !is_dereferenced);
                    for used in [variable].into_iter().chain(counter) {
                        self.variables[used.index()].get_or_insert(self.uses);
                    }
                    self.uses += 1;
                }
                ExprKind::Function(function) | ExprKind::Call { function, .. } => {
                    self.function(function)
                }
                _ => {}
            }
        }
    }

    fn function(&mut self, function: FunctionId) {
        if let Body::Statements(body) = self.unit[function].body
            && !std::mem::replace(&mut self.functions[function.index()], true)
        {
            self.queue.push_back(body);
        }
    }
}

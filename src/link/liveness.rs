//! Which variables the entry points can reach, not counting a branch on a constant that is not
//! taken, and in what order.
//!
//! The order is DXC's: each function from start to end, and then those that it calls.

use std::collections::VecDeque;

use super::nodes::{Node, push_children};
use crate::options::Stages;
use crate::source::List;
use crate::tree::{
    Body, EvaluationOrder, ExprId, ExprKind, FunctionId, Item, StmtId, Type, Unit, VariableId,
};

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
            stack: Vec::new(),
        };
        for item in &unit.items {
            if let &Item::Initialiser(stmt) = item {
                walk.stack.push(Node::Stmt(stmt));
            }
        }
        unit.entry_points
            .iter()
            .filter(|entry| stages.contains(entry.stage))
            .filter_map(|entry| entry.function)
            .for_each(|entry| walk.function(entry));
        walk.drain();
        while let Some(body) = walk.queue.pop_front() {
            walk.stack
                .extend(unit[body].iter().copied().map(Node::Stmt));
            walk.drain();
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
    stack: Vec<Node>,
}

impl Walk<'_> {
    /// Visits the nodes on the stack, and all inside them, in the order in which they run.
    fn drain(&mut self) {
        self.stack.reverse();
        while let Some(node) = self.stack.pop() {
            let (unit, children) = (self.unit, self.stack.len());
            match node {
                Node::Stmt(stmt) => push_children(unit, stmt, &mut self.stack),
                Node::Expr(expr) => {
                    self.expr(expr);
                    let is_right_first = unit.assignment_order == EvaluationOrder::RightFirst
                        && matches!(unit[expr].kind, ExprKind::Assign { .. });
                    if !is_right_first {
                        self.stack[children..].reverse();
                    }
                }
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

    fn expr(&mut self, mut expr: ExprId) {
        let unit = self.unit;
        // Reading a buffer's contents does not use its counter; counting, or handing the buffer on,
        // does.
        let mut contents_only = false;
        if let ExprKind::Deref(buffer) = unit[expr].kind
            && matches!(unit.types.get(unit[buffer].ty), Type::Buffer(_))
        {
            (expr, contents_only) = (buffer, true);
            while let ExprKind::Index { base, index } = unit[expr].kind {
                self.stack.push(Node::Expr(index));
                expr = base;
            }
        }
        match unit[expr].kind {
            ExprKind::Variable(variable) => {
                let counter = unit[variable].counter.filter(|_| !contents_only);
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
        self.stack
            .extend(unit.operands(unit[expr].kind).into_iter().map(Node::Expr));
    }
}

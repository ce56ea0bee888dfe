//! Which variables the entry points can reach, not counting a branch on a constant that is not
//! taken.

use super::nodes::{Node, push_children};
use crate::tree::{Body, ExprId, ExprKind, FunctionId, Item, Type, Unit, VariableId};

pub struct Liveness(Vec<bool>);

impl Liveness {
    pub fn of(unit: &Unit) -> Self {
        let mut walk = Walk {
            unit,
            variables: vec![false; unit.variables.len()],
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
            .filter_map(|entry| entry.function)
            .for_each(|entry| walk.function(entry));
        while let Some(node) = walk.stack.pop() {
            match node {
                Node::Stmt(stmt) => push_children(unit, stmt, &mut walk.stack),
                Node::Expr(expr) => walk.expr(expr),
            }
        }
        Self(walk.variables)
    }

    pub fn has(&self, variable: VariableId) -> bool {
        self.0[variable.index()]
    }
}

struct Walk<'a> {
    unit: &'a Unit,
    variables: Vec<bool>,
    functions: Vec<bool>,
    stack: Vec<Node>,
}

impl Walk<'_> {
    fn function(&mut self, function: FunctionId) {
        if let Body::Statements(body) = self.unit[function].body
            && !std::mem::replace(&mut self.functions[function.index()], true)
        {
            self.stack
                .extend(self.unit[body].iter().copied().map(Node::Stmt));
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
                [variable]
                    .into_iter()
                    .chain(counter)
                    .for_each(|used| self.variables[used.index()] = true);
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

//! Which variables the entry points can reach, not counting a branch on a constant that is not taken.

use crate::tree::{
    Body, ExprId, ExprKind, FunctionId, Item, StmtId, StmtKind, Type, Unit, VariableId,
};

pub struct Liveness(Vec<bool>);

impl Liveness {
    pub fn of(unit: &Unit) -> Self {
        let mut walk = Walk {
            unit,
            variables: vec![false; unit.variables.len()],
            functions: vec![false; unit.functions.len()],
            stmts: Vec::new(),
            exprs: Vec::new(),
        };
        for item in &unit.items {
            if let &Item::Initialiser(stmt) = item {
                walk.stmts.push(stmt);
            }
        }
        unit.entry_points
            .iter()
            .filter_map(|entry| entry.function)
            .for_each(|entry| walk.function(entry));
        loop {
            if let Some(expr) = walk.exprs.pop() {
                walk.expr(expr);
            } else if let Some(stmt) = walk.stmts.pop() {
                walk.stmt(stmt);
            } else {
                return Self(walk.variables);
            }
        }
    }

    pub fn has(&self, variable: VariableId) -> bool {
        self.0[variable.index()]
    }
}

struct Walk<'a> {
    unit: &'a Unit,
    variables: Vec<bool>,
    functions: Vec<bool>,
    stmts: Vec<StmtId>,
    exprs: Vec<ExprId>,
}

impl Walk<'_> {
    fn function(&mut self, function: FunctionId) {
        if let Body::Statements(body) = self.unit[function].body
            && !std::mem::replace(&mut self.functions[function.index()], true)
        {
            self.stmts.extend(&self.unit[body]);
        }
    }

    fn stmt(&mut self, stmt: StmtId) {
        let unit = self.unit;
        match unit[stmt].kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.exprs.push(expr),
            StmtKind::Declare(locals) => self
                .exprs
                .extend(unit[locals].iter().filter_map(|local| local.initialiser)),
            StmtKind::Block(body) => self.stmts.extend(&unit[body]),
            StmtKind::If {
                condition,
                then,
                otherwise,
                ..
            } => {
                let known = unit
                    .constant(condition)
                    .and_then(|bits| bits.first())
                    .map(|&bits| bits != Default::default());
                self.exprs.push(condition);
                self.stmts.extend(then.filter(|_| known != Some(false)));
                self.stmts.extend(otherwise.filter(|_| known != Some(true)));
            }
            StmtKind::Loop(ref repeat) => {
                self.stmts
                    .extend(repeat.start.into_iter().chain(repeat.body));
                self.exprs
                    .extend(repeat.condition.into_iter().chain(repeat.step));
            }
            StmtKind::Switch {
                selector, cases, ..
            } => {
                self.exprs.push(selector);
                self.stmts
                    .extend(unit[cases].iter().flat_map(|case| &unit[case.body]));
            }
            StmtKind::Return(None) | StmtKind::Jump(_) => {}
        }
    }

    fn expr(&mut self, mut expr: ExprId) {
        let unit = self.unit;
        // Reading a buffer's contents does not use its counter; counting, or handing the buffer on, does.
        let mut contents_only = false;
        if let ExprKind::Deref(buffer) = unit[expr].kind
            && matches!(unit.types.get(unit[buffer].ty), Type::Buffer(_))
        {
            (expr, contents_only) = (buffer, true);
            while let ExprKind::Index { base, index } = unit[expr].kind {
                self.exprs.push(index);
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
        self.exprs.extend(unit.operands(unit[expr].kind));
    }
}

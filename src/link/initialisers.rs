//! Which of the globals' initialisers each entry point of a library runs.
//!
//! An initialiser that only computes a value is left out of the entry points that cannot read it,
//! so a library's code grows with its size, and not with the square of that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Node, exprs_in};
use crate::tree::{Body, ExprId, ExprKind, FunctionId, Item, StmtId, StmtKind, Unit, VariableId};

/// What some code names.
#[derive(Default)]
pub struct Uses {
    pub variables: Vec<VariableId>,
    functions: Vec<FunctionId>,
}

pub struct Initialiser {
    pub stmt: StmtId,
    /// Empty in a unit with one entry point.
    pub uses: Uses,
}

#[derive(Default)]
pub struct Initialisers {
    all: Vec<Initialiser>,
    /// The places in `all` of those that always run, and of each variable's if it need not.
    unconditional: Vec<usize>,
    by_variable: FxHashMap<VariableId, usize>,
    function_uses: FxHashMap<FunctionId, Uses>,
}

impl Initialisers {
    pub fn new(unit: &Unit) -> Self {
        let (mut found, is_library) = (Self::default(), unit.entry_points.len() > 1);
        for item in &unit.items {
            let &Item::Initialiser(stmt) = item else {
                continue;
            };
            let uses = uses_of(unit, is_library.then_some(stmt).as_slice());
            match pure_target(unit, stmt).filter(|_| is_library) {
                Some(variable) => _ = found.by_variable.insert(variable, found.all.len()),
                None => found.unconditional.push(found.all.len()),
            }
            found.all.push(Initialiser { stmt, uses });
        }
        for (id, function) in unit
            .functions
            .iter()
            .filter(|_| !found.by_variable.is_empty())
        {
            if let Body::Statements(body) = function.body {
                found.function_uses.insert(id, uses_of(unit, &unit[body]));
            }
        }
        found
    }

    /// In the order of the source.
    pub fn run_by(&self, entry: FunctionId) -> impl Iterator<Item = &Initialiser> {
        let mut needed: FxHashSet<usize> = self.unconditional.iter().copied().collect();
        let mut pending: Vec<_> = self
            .unconditional
            .iter()
            .map(|&at| &self.all[at].uses)
            .collect();
        pending.extend(self.function_uses.get(&entry));
        let mut called = FxHashSet::default();
        while let Some(uses) = pending.pop() {
            let initialisers = uses
                .variables
                .iter()
                .filter_map(|it| self.by_variable.get(it));
            pending.extend(
                initialisers
                    .filter(|&&at| needed.insert(at))
                    .map(|&at| &self.all[at].uses),
            );
            let functions = uses.functions.iter().filter(|&&it| called.insert(it));
            pending.extend(functions.filter_map(|it| self.function_uses.get(it)));
        }
        let mut needed: Vec<_> = needed.into_iter().collect();
        needed.sort_unstable();
        needed.into_iter().map(|at| &self.all[at])
    }
}

/// The variable that an initialiser sets, if it does nothing else.
fn pure_target(unit: &Unit, stmt: StmtId) -> Option<VariableId> {
    let StmtKind::Declare(locals) = unit[stmt].kind else {
        return None;
    };
    let [local] = unit[locals] else { return None };
    let ExprKind::Assign { value, .. } = unit[local.initialiser?].kind else {
        return None;
    };
    let may_have_effects = |expr: ExprId| match unit[expr].kind {
        ExprKind::Call { .. } | ExprKind::Builtin { .. } | ExprKind::Assign { .. } => true,
        ExprKind::Unary(op, _) => op.writes(),
        _ => false,
    };
    let mut parts = exprs_in(unit, [Node::Expr(value)].into_iter());
    (!parts.any(may_have_effects)).then_some(local.variable)
}

fn uses_of(unit: &Unit, stmts: &[StmtId]) -> Uses {
    let mut uses = Uses::default();
    for expr in exprs_in(unit, stmts.iter().copied().map(Node::Stmt)) {
        match unit[expr].kind {
            ExprKind::Variable(variable) => uses.variables.push(variable),
            ExprKind::Function(function) | ExprKind::Call { function, .. } => {
                uses.functions.push(function)
            }
            _ => {}
        }
    }
    uses
}

//! A walk of the tree that needs no recursion: a stack of nodes, each replaced by its children.

use crate::tree::{EvaluationOrder, ExprId, ExprKind, StmtId, StmtKind, Unit};

#[derive(Clone, Copy)]
pub enum Node {
    Stmt(StmtId),
    Expr(ExprId),
}

/// Every expression in some nodes that can run: each before its operands, and otherwise in the order
/// in which they run.
pub fn exprs_in(
    unit: &Unit,
    nodes: impl DoubleEndedIterator<Item = Node>,
) -> impl Iterator<Item = ExprId> {
    let mut stack: Vec<_> = nodes.rev().collect();
    std::iter::from_fn(move || {
        loop {
            let expr = match stack.pop()? {
                Node::Expr(expr) => expr,
                Node::Stmt(stmt) => {
                    push_children(unit, stmt, &mut stack);
                    continue;
                }
            };
            let (kind, first) = (unit[expr].kind, stack.len());
            stack.extend(unit.operands(kind).into_iter().map(Node::Expr));
            let is_right_first = unit.assignment_order == EvaluationOrder::RightFirst
                && matches!(kind, ExprKind::Assign { .. });
            if !is_right_first {
                stack[first..].reverse();
            }
            return Some(expr);
        }
    })
}

/// Pushes the parts of a statement that can run, so that they are popped in the order in which they
/// do.
pub fn push_children(unit: &Unit, stmt: StmtId, stack: &mut Vec<Node>) {
    let first = stack.len();
    match unit[stmt].kind {
        StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => stack.push(Node::Expr(expr)),
        StmtKind::Declare(locals) => stack.extend(
            unit[locals]
                .iter()
                .filter_map(|local| local.initialiser)
                .map(Node::Expr),
        ),
        StmtKind::Block(body) => stack.extend(unit[body].iter().copied().map(Node::Stmt)),
        StmtKind::If {
            condition,
            then,
            otherwise,
            ..
        } => {
            let known = unit
                .constant(condition)
                .and_then(|bits| bits.first())
                .map(|bits| bits.0 != 0);
            let branches = [
                then.filter(|_| known != Some(false)),
                otherwise.filter(|_| known != Some(true)),
            ];
            stack.push(Node::Expr(condition));
            stack.extend(branches.into_iter().flatten().map(Node::Stmt));
        }
        StmtKind::Loop(ref repeat) => {
            let [start, body] = [repeat.start, repeat.body].map(|part| part.map(Node::Stmt));
            let [condition, step] =
                [repeat.condition, repeat.step].map(|part| part.map(Node::Expr));
            stack.extend([start, condition, body, step].into_iter().flatten());
        }
        StmtKind::Switch {
            selector, cases, ..
        } => {
            stack.push(Node::Expr(selector));
            stack.extend(
                unit[cases]
                    .iter()
                    .flat_map(|case| &unit[case.body])
                    .copied()
                    .map(Node::Stmt),
            );
        }
        StmtKind::Return(None) | StmtKind::Jump(_) => {}
    }
    stack[first..].reverse();
}

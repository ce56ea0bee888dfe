//! Visits the expressions and types inside an expression or a type.

use smallvec::{SmallVec, smallvec};

use super::ast::{Ast, ExprId, ExprKind, Node, TypeKind};
use crate::source::Symbol;

impl Ast {
    /// `root` and all that is in it, each node before its parts. Definitions of structs and enums
    /// are not entered.
    pub fn walk(&self, root: Node) -> impl Iterator<Item = Node> {
        let mut pending: SmallVec<[Node; 8]> = smallvec![root];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let (ty, exprs) = self.parts(node);
            pending.extend(ty.map(Node::Type));
            pending.extend(exprs.into_iter().map(Node::Expr));
            Some(node)
        })
    }

    fn parts(&self, node: Node) -> (Option<super::ast::TypeId>, SmallVec<[ExprId; 4]>) {
        let mut exprs = SmallVec::new();
        let mut inner = None;
        match node {
            Node::Expr(expr) => match self[expr].kind {
                ExprKind::Type(ty) => inner = Some(ty),
                ExprKind::Cast(ty, operand) => {
                    inner = Some(ty);
                    exprs.push(operand);
                }
                ExprKind::Member(only, _)
                | ExprKind::Prefix(_, only)
                | ExprKind::Postfix(_, only) => exprs.push(only),
                ExprKind::Index(first, second)
                | ExprKind::Binary(_, first, second)
                | ExprKind::Assign(_, first, second) => exprs.extend([first, second]),
                ExprKind::Conditional(condition, then, otherwise) => {
                    exprs.extend([condition, then, otherwise])
                }
                ExprKind::Call(callee, arguments) => {
                    exprs.push(callee);
                    exprs.extend_from_slice(&self[arguments]);
                }
                ExprKind::List(items) => exprs.extend_from_slice(&self[items]),
                _ => {}
            },
            Node::Type(ty) => {
                match self[ty].kind {
                    TypeKind::Scoped(scope, _) => exprs.extend(scope),
                    TypeKind::Method(object, _) => exprs.push(object),
                    TypeKind::Qualified(_, plain) => inner = Some(plain),
                    _ => {}
                }
                exprs.extend_from_slice(&self[self[ty].arguments.unwrap_or_default()]);
                exprs.extend_from_slice(&self[self[ty].dimensions]);
            }
        }
        (inner, exprs)
    }

    /// The name that a node is, if no `::` or `.` stands before it.
    pub fn unqualified_name(&self, node: Node) -> Option<Symbol> {
        match node {
            Node::Expr(expr) if let ExprKind::Name(name) = self[expr].kind => Some(name),
            Node::Type(ty) if let TypeKind::Named(name) = self[ty].kind => Some(name),
            _ => None,
        }
    }

    pub fn unqualified_names(&self, root: Node) -> impl Iterator<Item = Symbol> {
        self.walk(root)
            .filter_map(|node| self.unqualified_name(node))
    }
}

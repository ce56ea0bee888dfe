//! Finds a function's lexical scopes, and the variables that each declares.

use super::Describer;
use crate::{
    codes::DebugOp,
    ir::{Id, ScopeStart},
    source::Span,
    tree::{StmtId, StmtKind},
};

impl Describer<'_> {
    pub(super) fn start_scope(&mut self, span: Span, function: Id, scope: Id) {
        if !span.is_none() {
            self.scopes.push(ScopeStart {
                offset: span.start,
                within: Some((function, scope)),
            });
        }
    }

    pub(super) fn statements(&mut self, body: &[StmtId], function: Id, scope: Id) {
        let unit = self.unit;
        let mut pending: Vec<_> = body
            .iter()
            .rev()
            .map(|&statement| (statement, scope))
            .collect();
        while let Some((statement, outer)) = pending.pop() {
            let statement = &unit[statement];
            let mut inner: Vec<StmtId> = match statement.kind {
                StmtKind::Block(body) => unit[body].into(),
                StmtKind::If {
                    then, otherwise, ..
                } => then.into_iter().chain(otherwise).collect(),
                StmtKind::Loop(ref repeat) => repeat.start.into_iter().chain(repeat.body).collect(),
                StmtKind::Switch { cases, .. } => unit[cases]
                    .iter()
                    .flat_map(|case| &unit[case.body])
                    .copied()
                    .collect(),
                StmtKind::Declare(locals) => {
                    unit[locals]
                        .iter()
                        .for_each(|local| self.local(local.variable, outer, None));
                    Vec::new()
                }
                _ => Vec::new(),
            };
            // A scope without variables would tell a debugger nothing.
            let mut scope = outer;
            if inner
                .iter()
                .any(|&statement| matches!(unit[statement].kind, StmtKind::Declare(_)))
            {
                let [source, line, column] = self.place(statement.span);
                scope = self.add(DebugOp::DebugLexicalBlock, &[source, line, column, outer]);
            }
            self.start_scope(statement.span, function, scope);
            pending.extend(inner.drain(..).rev().map(|statement| (statement, scope)));
        }
    }
}

//! Statements in the dump.

use super::{Line, Printer, Task, node};
use crate::tree::{Case, Control, Jump, Loop, StmtId, StmtKind};

/// By their bit. The later ones are not shown.
const LOOP_HINTS: [&str; 4] = ["Unroll", "DontUnroll", "Dependency -1", "Dependency"];

fn control_suffix(control: Control) -> &'static str {
    match control {
        Control::None => "",
        Control::Flatten => ": Flatten",
        Control::DontFlatten => ": DontFlatten",
    }
}

impl Printer<'_> {
    /// Whether a statement leaves no trace: it only declares, or holds nothing else.
    fn is_silent(&self, stmt: StmtId) -> bool {
        match self.unit[stmt].kind {
            StmtKind::Declare(locals) => self.unit[locals]
                .iter()
                .all(|local| local.initialiser.is_none()),
            StmtKind::Block(body) => self.unit[body].iter().all(|&stmt| self.is_silent(stmt)),
            _ => false,
        }
    }

    /// A sequence has the line of its first statement.
    fn first_line(&self, stmts: &[StmtId]) -> Line {
        let first = *stmts.first().filter(|&&first| !self.is_silent(first))?;
        match self.unit[first].kind {
            StmtKind::Expr(expr) => self.expr_line(expr),
            StmtKind::Declare(locals) => self.expr_line(
                self.unit[locals]
                    .iter()
                    .find_map(|local| local.initialiser)?,
            ),
            StmtKind::Block(body) => self.first_line(&self.unit[body]),
            _ => self.line(self.unit[first].span),
        }
    }

    pub(super) fn sequence(&self, stmts: &[StmtId], has_line: bool) -> Vec<Task> {
        let shown: Vec<_> = stmts
            .iter()
            .copied()
            .filter(|&stmt| !self.is_silent(stmt))
            .map(Task::Stmt)
            .collect();
        if shown.is_empty() {
            shown
        } else {
            node(
                self.first_line(stmts).filter(|_| has_line),
                "Sequence",
                shown,
            )
        }
    }

    pub(super) fn stmt(&self, id: StmtId) -> Vec<Task> {
        let (unit, line) = (self.unit, self.line(self.unit[id].span));
        let text = |text: &str| Task::Text(line, text.into());
        let shown = |stmt: Option<StmtId>| stmt.filter(|&stmt| !self.is_silent(stmt));
        match unit[id].kind {
            StmtKind::Expr(expr) => vec![Task::Expr(expr)],
            StmtKind::Declare(locals) => node(
                self.first_line(&[id]),
                "Sequence",
                unit[locals]
                    .iter()
                    .filter_map(|local| local.initialiser.map(Task::Expr)),
            ),
            StmtKind::Block(body) => self.sequence(&unit[body], self.is_glsl()),
            StmtKind::If {
                condition,
                then,
                otherwise,
                control,
            } => {
                let mut parts = vec![text("Condition"), Task::Expr(condition)];
                parts.extend(shown(then).map_or(vec![text("true case is null")], |then| {
                    vec![text("true case"), Task::Stmt(then)]
                }));
                parts.extend(
                    shown(otherwise)
                        .into_iter()
                        .flat_map(|otherwise| [text("false case"), Task::Stmt(otherwise)]),
                );
                node(
                    line,
                    format!(
                        "Test condition and select ( temp void){}",
                        control_suffix(control)
                    ),
                    parts,
                )
            }
            StmtKind::Loop(ref repetition) if repetition.is_for => {
                let start = shown(repetition.start).map(Task::Stmt);
                node(
                    line,
                    "Sequence",
                    start.into_iter().chain(self.repetition(repetition, line)),
                )
            }
            StmtKind::Loop(ref repetition) => self.repetition(repetition, line),
            StmtKind::Switch {
                selector, cases, ..
            } if cases.is_empty() => vec![Task::Expr(selector)],
            StmtKind::Switch {
                selector,
                cases,
                control,
            } => {
                let body = self.cases(id, &unit[cases]);
                let parts = [
                    node(line, "condition", [Task::Expr(selector)]),
                    node(line, "body", node(line, "Sequence", body)),
                ];
                [text(&format!("switch{}", control_suffix(control)))]
                    .into_iter()
                    .chain(parts.into_iter().flatten())
                    .collect()
            }
            StmtKind::Return(value) => node(
                line,
                if value.is_none() {
                    "Branch: Return"
                } else {
                    "Branch: Return with expression"
                },
                value.map(Task::Expr),
            ),
            StmtKind::Jump(jump) => vec![text(match jump {
                Jump::Break => "Branch: Break",
                Jump::Continue => "Branch: Continue",
                Jump::Demote if self.is_glsl() => "Demote",
                Jump::Discard | Jump::Demote => "Branch: Kill",
                Jump::TerminateInvocation => "Branch: TerminateInvocation",
                Jump::TerminateRay => "Branch: TerminateRayKHR",
                Jump::IgnoreIntersection => "Branch: IgnoreIntersectionKHR",
            })],
        }
    }

    fn cases(&self, switch: StmtId, cases: &[Case]) -> Vec<Task> {
        let (unit, line) = (self.unit, self.line(self.unit[switch].span));
        let body = cases.iter().flat_map(|case| {
            let label = node(
                self.line(case.span),
                if case.value.is_some() {
                    "case:  with expression"
                } else {
                    "default: "
                },
                case.value.map(Task::Expr),
            );
            label
                .into_iter()
                .chain(self.sequence(&unit[case.body], false))
        });
        let is_open = cases.last().is_some_and(|last| last.body.is_empty());
        let body = body.chain(
            is_open
                .then(|| node(line, "Sequence", [Task::Text(line, "Branch: Break".into())]))
                .into_iter()
                .flatten(),
        );
        body.collect()
    }

    fn repetition(&self, repetition: &Loop, line: Line) -> Vec<Task> {
        let part = |label: &str, absent: Option<&str>, task: Option<Task>| match task {
            Some(task) => vec![Task::Text(line, label.into()), task],
            None => absent
                .into_iter()
                .map(|absent| Task::Text(line, absent.into()))
                .collect(),
        };
        let parts = [
            part(
                "Loop Condition",
                Some("No loop condition"),
                repetition.condition.map(Task::Expr),
            ),
            part(
                "Loop Body",
                Some("No loop body"),
                repetition
                    .body
                    .filter(|&body| !self.is_silent(body))
                    .map(Task::Stmt),
            ),
            part(
                "Loop Terminal Expression",
                None,
                repetition.step.map(Task::Expr),
            ),
        ];
        let hints = repetition.hints.iter().filter_map(|&(bit, count)| {
            let name = LOOP_HINTS.get(bit.trailing_zeros() as usize)?;
            Some(count.map_or(format!(": {name}"), |count| format!(": {name} {count}")))
        });
        let title = format!(
            "Loop with condition {}tested first{}",
            if repetition.tests_first { "" } else { "not " },
            hints.collect::<String>()
        );
        node(line, title, parts.into_iter().flatten())
    }
}

//! Finds the functions that can end without a result.

use crate::{
    hlsl::Checker,
    source::{Lint, List},
    tree::{Case, ExprId, FunctionId, Jump, Loop, StmtId, StmtKind, TypeId, Unit},
};

bitflags::bitflags! {
    /// How control can leave a statement, other than by a `return`.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

impl Checker<'_, '_> {
    pub(super) fn warn_if_result_is_missing(&mut self, function: FunctionId, body: List<StmtId>) {
        let unit = &self.sema.b.unit;
        let (name, span) = (unit[function].name, unit[function].span);
        // A statement that has an error may have been a `return`.
        if unit[function].result != TypeId::VOID
            && sequence(unit, body).contains(Exits::END)
            && !self.sema.b.session.diagnostics.has_errors()
        {
            let name = self.sema.b.name(name);
            let message = format!("`{name}` can end without returning a value");
            (self.sema.b.session.diagnostics).warn(Lint::MissingReturn, span, message);
        }
    }
}

fn sequence(unit: &Unit, list: List<StmtId>) -> Exits {
    let mut all = Exits::END;
    for &stmt in &unit[list] {
        if all.contains(Exits::END) {
            all = (all - Exits::END) | exits(unit, Some(stmt));
        }
    }
    all
}

fn exits(unit: &Unit, mut next: Option<StmtId>) -> Exits {
    // Those of the earlier arms of an `else if` ladder.
    let mut earlier = Exits::empty();
    loop {
        let last = match next.map(|stmt| &unit[stmt].kind) {
            Some(&StmtKind::If {
                condition,
                then,
                otherwise,
                ..
            }) => {
                let truth = truth(unit, condition);
                if truth.is_none() {
                    earlier |= exits(unit, then);
                }
                next = if truth == Some(true) { then } else { otherwise };
                continue;
            }
            Some(&StmtKind::Block(list)) => sequence(unit, list),
            Some(StmtKind::Loop(it)) => repetition(unit, it),
            Some(&StmtKind::Switch { cases, .. }) => switch(unit, &unit[cases]),
            Some(StmtKind::Return(_)) => Exits::empty(),
            Some(StmtKind::Jump(Jump::Break)) => Exits::BREAK,
            Some(StmtKind::Jump(Jump::Continue)) => Exits::CONTINUE,
            _ => Exits::END,
        };
        return earlier | last;
    }
}

fn repetition(unit: &Unit, it: &Loop) -> Exits {
    let body = exits(unit, it.body);
    let is_tested = it.tests_first || body.intersects(Exits::END | Exits::CONTINUE);
    let can_fail = (it.condition).is_some_and(|condition| truth(unit, condition) != Some(true));
    match body.contains(Exits::BREAK) || is_tested && can_fail {
        true => Exits::END,
        false => Exits::empty(),
    }
}

/// The labels are taken to cover every value, as they may those of an enum.
fn switch(unit: &Unit, cases: &[Case]) -> Exits {
    let (mut all, mut last) = (Exits::empty(), Exits::END);
    for case in cases {
        last = sequence(unit, case.body);
        all |= last;
    }
    let mut exits = all & Exits::CONTINUE;
    exits.set(
        Exits::END,
        all.contains(Exits::BREAK) || last.contains(Exits::END),
    );
    exits
}

fn truth(unit: &Unit, condition: ExprId) -> Option<bool> {
    Some(unit.number(condition)?.is_true())
}

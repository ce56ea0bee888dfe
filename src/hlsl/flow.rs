//! Follows control through a checked body, to find what can be reached.

use crate::source::List;
use crate::tree::{BinaryOp, Case, ExprId, ExprKind, Jump, Loop, StmtId, StmtKind, Unit};

bitflags::bitflags! {
    /// How control can leave a statement, other than by a `return`.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

struct Flow<'a, V> {
    unit: &'a Unit,
    visit: V,
}

/// Visits each statement that can be reached. Returns whether the end of the body can.
pub fn follow(unit: &Unit, body: List<StmtId>, visit: impl FnMut(StmtId)) -> bool {
    Flow { unit, visit }.sequence(body).contains(Exits::END)
}

/// The value of a condition, if constants decide it.
pub fn truth(unit: &Unit, condition: ExprId) -> Option<bool> {
    let constant = |value| Some(unit.number(value)?.is_true());
    match unit[condition].kind {
        ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right) => {
            let absorbing = Some(op == BinaryOp::LogicalOr);
            absorbing.filter(|_| [left, right].map(constant).contains(&absorbing))
        }
        _ => constant(condition),
    }
}

impl<V: FnMut(StmtId)> Flow<'_, V> {
    fn sequence(&mut self, list: List<StmtId>) -> Exits {
        let mut all = Exits::END;
        for &stmt in &self.unit[list] {
            if all.contains(Exits::END) {
                all = (all - Exits::END) | self.statement(Some(stmt));
            }
        }
        all
    }

    fn statement(&mut self, mut next: Option<StmtId>) -> Exits {
        let unit = self.unit;
        // Those of the earlier arms of an `else if` ladder.
        let mut earlier = Exits::empty();
        loop {
            next.into_iter().for_each(&mut self.visit);
            let last = match next.map(|stmt| &unit[stmt].kind) {
                Some(&StmtKind::If {
                    condition,
                    then,
                    otherwise,
                    ..
                }) => {
                    let truth = truth(unit, condition);
                    if truth.is_none() {
                        earlier |= self.statement(then);
                    }
                    next = if truth == Some(true) { then } else { otherwise };
                    continue;
                }
                Some(&StmtKind::Block(list)) => self.sequence(list),
                Some(StmtKind::Loop(it)) => self.repetition(it),
                Some(&StmtKind::Switch {
                    selector, cases, ..
                }) => self.switch(selector, &unit[cases]),
                Some(StmtKind::Return(_)) => Exits::empty(),
                Some(StmtKind::Jump(Jump::Break)) => Exits::BREAK,
                Some(StmtKind::Jump(Jump::Continue)) => Exits::CONTINUE,
                _ => Exits::END,
            };
            return earlier | last;
        }
    }

    fn repetition(&mut self, it: &Loop) -> Exits {
        self.statement(it.start);
        let repeats = it.condition.map_or(Some(true), |it| truth(self.unit, it));
        if it.tests_first && repeats == Some(false) {
            return Exits::END;
        }
        let body = self.statement(it.body);
        let is_tested = it.tests_first || body.intersects(Exits::END | Exits::CONTINUE);
        match body.contains(Exits::BREAK) || is_tested && repeats != Some(true) {
            true => Exits::END,
            false => Exits::empty(),
        }
    }

    /// The labels are taken to cover every value, as they may those of an enum.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Exits {
        let (unit, chosen) = (self.unit, self.unit.integer(selector));
        let is_entered = |case: &Case| {
            chosen.is_none() || case.value.is_none_or(|label| unit.integer(label) == chosen)
        };
        let (mut all, mut last) = (Exits::empty(), Exits::END);
        for case in cases.iter().skip_while(|it| !is_entered(it)) {
            if is_entered(case) || last.contains(Exits::END) {
                last = self.sequence(case.body);
                all |= last;
            }
        }
        let mut exits = all & Exits::CONTINUE;
        exits.set(
            Exits::END,
            all.contains(Exits::BREAK) || last.contains(Exits::END),
        );
        exits
    }
}

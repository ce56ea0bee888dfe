//! Statements as regions.

use smallvec::SmallVec;

use super::Lowering;
use crate::{
    codes::Op,
    ir::{self, Exit, Flags, If, Node, Operand, Region, Values},
    source::List,
    tree::{Case, Control, ExprId, Jump, Loop, StmtId, StmtKind, TypeId},
};

impl Lowering<'_> {
    pub(super) fn statements(&mut self, list: List<StmtId>) {
        for &stmt in &self.unit[list] {
            self.statement(stmt);
        }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        if !self.body.is_reachable() {
            return;
        }
        let stmt = &self.unit[id];
        (self.body.span, self.body.flags) = (stmt.span, Flags::empty());
        match stmt.kind {
            StmtKind::Expr(expr) => self.effects(expr),
            StmtKind::Declare(locals) => self.unit[locals]
                .iter()
                .filter_map(|local| local.initialiser)
                .for_each(|expr| self.effects(expr)),
            StmtKind::Block(body) => self.statements(body),
            StmtKind::If { .. } => self.ladder(id),
            StmtKind::Loop(ref repetition) => self.repetition(repetition),
            StmtKind::Switch {
                selector,
                cases,
                control,
            } => self.switch(selector, &self.unit[cases], control),
            StmtKind::Return(expr) => {
                let value = expr.map(|expr| self.typed(expr));
                let value = value
                    .filter(|value| value.1 != TypeId::VOID)
                    .map(|value| self.qualified_result(value.0, value.1));
                self.body.leave(Exit::Return(value));
            }
            StmtKind::Jump(jump) => self.jump(jump),
        }
    }

    fn branch(&mut self, stmt: Option<StmtId>) -> Region {
        self.region(|this| stmt.into_iter().for_each(|stmt| this.statement(stmt)))
    }

    /// An `if`, and every `else if` after it.
    fn ladder(&mut self, first: StmtId) {
        let (mut rungs, mut next) = (SmallVec::<[_; 2]>::new(), Some(first));
        while let Some(&StmtKind::If {
            condition,
            then,
            otherwise,
            control,
        }) = next.map(|id| &self.unit[id].kind)
        {
            let (condition, then) = (self.value(condition), self.branch(then));
            let rung = Box::new(If {
                condition,
                control: control as u32,
                then,
                otherwise: Region::default(),
                results: Values::new(),
            });
            rungs.push((rung, self.body.open()));
            next = otherwise;
        }
        next.into_iter().for_each(|last| self.statement(last));
        while let Some((mut rung, outer)) = rungs.pop() {
            rung.otherwise = self.body.close(outer);
            self.body.push(Node::If(rung));
        }
    }

    fn repetition(&mut self, repetition: &Loop) {
        repetition
            .start
            .into_iter()
            .for_each(|start| self.statement(start));
        let test = |first| {
            repetition
                .condition
                .filter(|_| repetition.tests_first == first)
        };
        let body = self.region(|this| {
            if let Some(condition) = test(true).map(|condition| this.value(condition)) {
                let otherwise = Region {
                    exit: Exit::Break(Values::new()),
                    ..Region::default()
                };
                this.body.push(Node::If(Box::new(If {
                    condition,
                    control: 0,
                    then: Region::default(),
                    otherwise,
                    results: Values::new(),
                })));
            }
            repetition
                .body
                .into_iter()
                .for_each(|body| this.statement(body));
        });
        let continuing = self.region(|this| {
            repetition
                .step
                .into_iter()
                .for_each(|step| this.effects(step));
            if let Some(condition) = test(false).map(|condition| this.value(condition)) {
                this.body.leave(Exit::RepeatIf {
                    condition,
                    carried: Values::new(),
                    results: Values::new(),
                });
            }
        });
        let mut hints = repetition.hints.clone();
        hints.sort_by_key(|hint| hint.0);
        hints.dedup_by_key(|hint| hint.0);
        let mask = hints.iter().map(|hint| hint.0).sum();
        let control = [mask]
            .into_iter()
            .chain(hints.iter().filter_map(|hint| hint.1))
            .map(Operand::Literal)
            .collect();
        self.body.push(Node::Loop(Box::new(ir::Loop {
            control,
            initial: Values::new(),
            body,
            continuing,
            results: Values::new(),
        })));
    }

    fn switch(&mut self, selector: ExprId, labels: &[Case], control: Control) {
        let selector = self.value(selector);
        // Labels with no statements between them are one case.
        let cases = labels
            .split_inclusive(|label| !label.body.is_empty())
            .map(|labels| {
                let values = labels
                    .iter()
                    .filter_map(|label| Some(self.unit.integer(label.value?)? as u64))
                    .collect();
                let body =
                    self.region(|this| labels.iter().for_each(|label| this.statements(label.body)));
                ir::Case {
                    values,
                    is_default: labels.iter().any(|label| label.value.is_none()),
                    body,
                    initial: Default::default(),
                }
            })
            .collect();
        self.body.push(Node::Switch(Box::new(ir::Switch {
            selector,
            control: control as u32,
            initial: Values::new(),
            cases,
            results: Values::new(),
        })));
    }

    fn jump(&mut self, jump: Jump) {
        let op = match jump {
            Jump::Break => return self.body.leave(Exit::Break(Values::new())),
            Jump::Continue => return self.body.leave(Exit::Continue(Values::new())),
            Jump::Discard if !self.module.target.has_spirv(6) => Op::Kill,
            Jump::Discard if self.module.target.is_vulkan() && !self.options.discard_terminates => {
                Op::DemoteToHelperInvocation
            }
            Jump::Discard | Jump::TerminateInvocation => Op::TerminateInvocation,
            Jump::Demote => Op::DemoteToHelperInvocation,
            Jump::TerminateRay => Op::TerminateRayKHR,
            Jump::IgnoreIntersection => Op::IgnoreIntersectionKHR,
        };
        self.instruction(op, None, &[]);
    }
}

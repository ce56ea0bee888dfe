//! The statements, which are the same in both languages.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Builder;
use crate::{
    source::{List, Span, limits},
    syntax::ast::{self, Ast},
    tree::{Case, Control, ExprId, Jump, Loop, StmtId, StmtKind, TypeId},
};

/// What a statement's attributes ask for.
#[derive(Default)]
pub struct Hints {
    pub control: Control,
    /// See [`Loop::hints`].
    pub looping: Vec<(u32, Option<u32>)>,
}

/// What a language does with the parts of a statement.
pub trait Language<'a> {
    /// Whether a `switch` may have statements before its first label, and labels inside blocks.
    const SWITCH_IS_LOOSE: bool = false;

    /// Whether a loop's body is in the same scope as its head, so that it cannot redeclare the
    /// loop's variable.
    fn loop_body_shares_scope(&self) -> bool {
        true
    }

    /// Whether the arm of an `if` that a constant rules out is left out of the tree.
    fn drops_dead_arms(&self) -> bool {
        false
    }

    /// Hears whether what follows can run, and returns whether what came before could.
    fn set_live(&mut self, _is_live: bool) -> bool {
        true
    }

    fn builder(&mut self) -> &mut Builder<'a>;
    fn enter_scope(&mut self);
    fn leave_scope(&mut self);
    fn expression(&mut self, expr: ast::ExprId) -> ExprId;
    /// None if it leaves nothing to run.
    fn declaration(&mut self, declaration: ast::DeclarationId) -> Option<StmtKind>;
    /// Makes a scalar `bool` of a value, or reports it.
    fn test(&mut self, value: ExprId) -> ExprId;
    /// Makes a scalar integer of a value, or reports it.
    fn selector(&mut self, value: ExprId) -> ExprId;
    /// A returned value, converted implicitly to `ty`, or reported.
    fn converted(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId;
    /// A case's label, as the selector's type.
    fn label(&mut self, expr: ast::ExprId, ty: TypeId) -> ExprId;
    /// Hears that a branch or a loop is entered (1) or left (-1).
    fn nest(&mut self, _by: i32) {}
    /// What `discard` and its kin do, after a check that they are allowed here.
    fn jump(&mut self, jump: ast::Jump, span: Span) -> Jump;
    fn hints(&mut self, stmt: &ast::Stmt) -> Hints;
    /// Checks what the language's versions restrict.
    fn inspect(&mut self, _stmt: StmtId) {}
}

/// Checks a function's body in the current scope, which holds its parameters.
pub fn body<'a>(
    language: &mut impl Language<'a>,
    ast: &Ast,
    stmts: List<ast::StmtId>,
    result: TypeId,
) -> List<StmtId> {
    Statements {
        language,
        ast,
        result,
        loops: 0,
        switches: 0,
    }
    .list(&ast[stmts])
}

struct Statements<'l, L> {
    language: &'l mut L,
    ast: &'l Ast,
    result: TypeId,
    loops: u32,
    switches: u32,
}

impl<'a, L: Language<'a>> Statements<'_, L> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.language.builder().error(span, message);
    }

    fn list(&mut self, stmts: &[ast::StmtId]) -> List<StmtId> {
        let checked: SmallVec<[StmtId; 16]> = stmts
            .iter()
            .filter_map(|&stmt| self.statement(stmt))
            .collect();
        self.language.builder().unit.stmt_lists.add(checked)
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.language.enter_scope();
        let checked = check(self);
        self.language.leave_scope();
        checked
    }

    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.language.nest(1);
        let checked = self.scoped(check);
        self.language.nest(-1);
        checked
    }

    fn statement(&mut self, id: ast::StmtId) -> Option<StmtId> {
        let stmt = &self.ast[id];
        if self.language.builder().session.diagnostics.is_full() {
            return None;
        }
        let kind = match stmt.kind {
            ast::StmtKind::Empty => return None,
            ast::StmtKind::Expr(expr) => StmtKind::Expr(self.language.expression(expr)),
            ast::StmtKind::Declaration(declaration) => self.language.declaration(declaration)?,
            ast::StmtKind::Block(body) => {
                StmtKind::Block(self.scoped(|this| this.list(&this.ast[body])))
            }
            ast::StmtKind::If { .. } => return self.nested(|this| this.ladder(id)),
            ast::StmtKind::While { .. }
            | ast::StmtKind::DoWhile { .. }
            | ast::StmtKind::For { .. } => self.nested(|this| this.repetition(stmt)),
            ast::StmtKind::Switch { selector, body } => {
                self.nested(|this| this.switch(stmt, selector, body))
            }
            ast::StmtKind::Label(_) => {
                self.error(
                    stmt.span,
                    "a label must stand directly in the braces of a `switch`",
                );
                return None;
            }
            ast::StmtKind::Return(value) => self.returning(value, stmt.span),
            ast::StmtKind::Jump(jump) => StmtKind::Jump(self.jump(jump, stmt.span)),
        };
        let checked = self.language.builder().stmt(kind, stmt.span);
        self.language.inspect(checked);
        Some(checked)
    }

    /// The value in the parentheses of an `if`, a loop or a `switch`.
    fn head(&mut self, condition: ast::Condition) -> ExprId {
        let declaration = match condition {
            ast::Condition::Expr(expr) => return self.language.expression(expr),
            ast::Condition::Declaration(declaration) => declaration,
        };
        let declared = self.language.declaration(declaration);
        let (builder, span) = (self.language.builder(), self.ast[declaration].span);
        match declared {
            Some(StmtKind::Declare(locals)) if let [local] = builder.unit[locals] => local
                .initialiser
                .unwrap_or_else(|| builder.variable(local.variable, span)),
            // A constant leaves nothing to run.
            _ => match builder.unit.variables.handles().next_back() {
                Some(constant) if builder.unit[constant].span == span => {
                    builder.variable(constant, span)
                }
                _ => builder.poison(span),
            },
        }
    }

    fn test(&mut self, condition: ast::Condition) -> ExprId {
        let value = self.head(condition);
        self.language.test(value)
    }

    /// An `if`, and every `else if` after it.
    fn ladder(&mut self, first: ast::StmtId) -> Option<StmtId> {
        let (mut rungs, mut next) = (SmallVec::<[_; 4]>::new(), Some(first));
        let mut is_decided = false;
        while let Some(
            stmt @ &ast::Stmt {
                kind:
                    ast::StmtKind::If {
                        condition,
                        then,
                        otherwise,
                    },
                ..
            },
        ) = next.map(|id| &self.ast[id])
        {
            if rungs.len() == limits::CONTROL_FLOW_NESTING {
                self.error(
                    stmt.span,
                    format!(
                        "SPIR-V allows {} nested branches, and each `else if` is one",
                        rungs.len()
                    ),
                );
                next = None;
                break;
            }
            self.language.enter_scope();
            let (control, condition) = (self.language.hints(stmt).control, self.test(condition));
            let truth = self
                .language
                .builder()
                .unit
                .number(condition)
                .map(|it| it.is_true());
            let then = self.arm(then, is_decided || truth == Some(false));
            is_decided |= truth == Some(true);
            rungs.push((condition, then, control, stmt.span));
            next = otherwise;
        }
        let last = next.and_then(|last| self.arm(last, is_decided));
        rungs
            .into_iter()
            .rfold(last, |otherwise, (condition, then, control, span)| {
                self.language.leave_scope();
                Some(self.language.builder().stmt(
                    StmtKind::If {
                        condition,
                        then,
                        otherwise,
                        control,
                    },
                    span,
                ))
            })
    }

    fn arm(&mut self, body: ast::StmtId, is_dead: bool) -> Option<StmtId> {
        if !(is_dead && self.language.drops_dead_arms()) {
            return self.scoped(|this| this.statement(body));
        }
        let was_live = self.language.set_live(false);
        self.scoped(|this| this.statement(body));
        self.language.set_live(was_live);
        None
    }

    fn repetition(&mut self, stmt: &ast::Stmt) -> StmtKind {
        let hints = self.language.hints(stmt).looping;
        let mut checked = Loop {
            is_for: false,
            tests_first: true,
            start: None,
            condition: None,
            step: None,
            body: None,
            hints,
        };
        match stmt.kind {
            ast::StmtKind::For {
                start,
                condition,
                step,
                body,
            } => {
                checked.is_for = true;
                checked.start = self.statement(start);
                checked.condition = condition.map(|condition| self.test(condition));
                checked.step = step.map(|step| self.language.expression(step));
                checked.body = self.loop_body(body, self.language.loop_body_shares_scope());
            }
            ast::StmtKind::While { condition, body } => {
                checked.condition = Some(self.test(condition));
                checked.body = self.loop_body(body, self.language.loop_body_shares_scope());
            }
            ast::StmtKind::DoWhile { body, condition } => {
                checked.tests_first = false;
                checked.body = self.loop_body(body, false);
                checked.condition = Some(self.test(ast::Condition::Expr(condition)));
            }
            _ => {}
        }
        StmtKind::Loop(Box::new(checked))
    }

    fn loop_body(&mut self, body: ast::StmtId, shares_scope: bool) -> Option<StmtId> {
        self.loops += 1;
        let checked = match self.ast[body].kind {
            ast::StmtKind::Block(stmts) if shares_scope => {
                let stmts = self.list(&self.ast[stmts]);
                Some(
                    self.language
                        .builder()
                        .stmt(StmtKind::Block(stmts), self.ast[body].span),
                )
            }
            _ if shares_scope => self.statement(body),
            _ => self.scoped(|this| this.statement(body)),
        };
        self.loops -= 1;
        checked
    }

    fn switch(
        &mut self,
        stmt: &ast::Stmt,
        selector: ast::Condition,
        body: List<ast::StmtId>,
    ) -> StmtKind {
        let control = self.language.hints(stmt).control;
        let selector = self.head(selector);
        let selector = self.language.selector(selector);
        let ast = self.ast;
        let mut stmts = Vec::new();
        self.open_labelled_blocks(body, &mut stmts);
        let (mut cases, mut seen) = (Vec::new(), FxHashMap::default());
        self.switches += 1;
        for run in stmts.chunk_by(|_, &next| !is_label(&ast[next])) {
            let first = &ast[run[0]];
            let ast::StmtKind::Label(label) = first.kind else {
                if !L::SWITCH_IS_LOOSE {
                    self.error(
                        first.span,
                        "a `switch` cannot have statements before its first label",
                    );
                }
                self.list(run);
                continue;
            };
            let ty = self.language.builder().ty(selector);
            let value = label.map(|label| self.language.label(label, ty));
            let builder = self.language.builder();
            let number = value.map(|value| builder.unit.integer(value));
            match (value, number, seen.insert(number, first.span)) {
                (Some(value), _, _) if builder.is_error(value) => {}
                (_, Some(None), _) => {
                    _ = builder.error(first.span, "a `case` label must be an integer constant")
                }
                (_, _, Some(earlier)) => {
                    _ = builder
                        .error(first.span, "the `switch` has this label already")
                        .label(earlier, "first here")
                }
                _ => {}
            }
            cases.push(Case {
                value,
                body: self.list(&run[1..]),
                span: first.span,
            });
        }
        self.switches -= 1;
        if cases.len() > limits::MEMBERS {
            self.error(
                stmt.span,
                format!("SPIR-V allows {} cases in a `switch`", limits::MEMBERS),
            );
        }
        StmtKind::Switch {
            selector,
            cases: self.language.builder().unit.cases.add(cases),
            control,
        }
    }

    /// The statements of a `switch`, with those of a block in its place if it holds a label.
    fn open_labelled_blocks(&self, body: List<ast::StmtId>, stmts: &mut Vec<ast::StmtId>) {
        let ast = self.ast;
        for &stmt in &ast[body] {
            match ast[stmt].kind {
                ast::StmtKind::Block(inner)
                    if L::SWITCH_IS_LOOSE
                        && ast[inner].iter().any(|&stmt| is_label(&ast[stmt])) =>
                {
                    self.open_labelled_blocks(inner, stmts)
                }
                _ => stmts.push(stmt),
            }
        }
    }

    fn returning(&mut self, value: Option<ast::ExprId>, span: Span) -> StmtKind {
        if value.is_none() && ![TypeId::VOID, TypeId::ERROR].contains(&self.result) {
            let result = self.language.builder().type_name(self.result);
            self.error(span, format!("this function must return a `{result}`"));
        }
        StmtKind::Return(value.map(|value| self.language.converted(value, self.result)))
    }

    fn jump(&mut self, jump: ast::Jump, span: Span) -> Jump {
        match jump {
            ast::Jump::Break if self.loops + self.switches == 0 => {
                self.error(span, "`break` is outside any loop or `switch`")
            }
            ast::Jump::Continue if self.loops == 0 => {
                self.error(span, "`continue` is outside any loop")
            }
            _ => {}
        }
        match jump {
            ast::Jump::Break => Jump::Break,
            ast::Jump::Continue => Jump::Continue,
            _ => self.language.jump(jump, span),
        }
    }
}

fn is_label(stmt: &ast::Stmt) -> bool {
    matches!(stmt.kind, ast::StmtKind::Label(_))
}

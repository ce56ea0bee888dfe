//! What the actions of both grammars build the AST with.

use std::cell::{Cell, RefCell};

use super::ast::{
    Ast, Attribute, Condition, Declaration, DeclarationId, DeclarationKind, Declarator, Expr,
    ExprId, ExprKind, Qualifier, Stmt, StmtId, StmtKind, Type, TypeId, TypeKind,
};
use crate::{
    preprocess::Punct,
    source::{Diagnostics, Extent, List, Span, Symbol, SymbolMap, TextIndex, limits},
};

/// What the parser tells the token stream, and the stream the parser, while both run.
#[derive(Default)]
pub struct Feedback {
    pub type_names: RefCell<TypeNames>,
    /// The token that the stream gave last.
    pub position: Cell<u32>,
}

/// The names that are types in the current scope.
#[derive(Default)]
pub struct TypeNames {
    is_type: SymbolMap<bool>,
    changed: Vec<Symbol>,
    scopes: Vec<usize>,
}

impl TypeNames {
    pub fn contains(&self, name: Symbol) -> bool {
        self.is_type.get(name)
    }

    /// A name that is declared as anything else hides the type.
    pub fn declare(&mut self, name: Symbol, is_type: bool) {
        if self.contains(name) != is_type {
            *self.is_type.slot(name) = is_type;
            self.changed.push(name);
        }
    }

    /// Makes a name a type in every scope. It must not have been declared yet.
    pub fn predeclare(&mut self, name: Symbol) {
        *self.is_type.slot(name) = true;
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn enter(&mut self) {
        self.scopes.push(self.changed.len());
    }

    /// Leaves a scope, and hands the names that it made types to the one around it.
    pub fn leave_keeping_types(&mut self) {
        let start = self.scopes.last().copied().unwrap_or(self.changed.len());
        let mut kept = self.changed[start..].to_vec();
        kept.retain(|&name| self.contains(name));
        self.leave();
        kept.into_iter().for_each(|name| self.declare(name, true));
    }

    pub fn leave_all(&mut self) {
        while self.depth() > 0 {
            self.leave();
        }
    }

    pub fn leave(&mut self) {
        let start = self.scopes.pop().unwrap_or(self.changed.len());
        for name in self.changed.drain(start..) {
            *self.is_type.slot(name) ^= true;
        }
    }
}

/// A list that a rule is still adding to: the start of its items on a stack, since lists nest.
#[derive(Clone, Copy, Debug)]
pub struct Open(u32);

/// An item of a list in the AST.
pub trait Listed: Sized {
    fn stack<'b>(builder: &'b mut Builder) -> &'b mut Vec<Self>;
    fn close(builder: &mut Builder, list: Open) -> List<Self>;
}

macro_rules! builder {
    ($($item:ty => $field:ident),*) => {
        #[derive(Default)]
        struct Stacks { $($field: Vec<$item>),* }

        $(impl Listed for $item {
            fn stack<'b>(builder: &'b mut Builder) -> &'b mut Vec<Self> {
                &mut builder.stacks.$field
            }

            fn close(builder: &mut Builder, Open(start): Open) -> List<Self> {
                let stack = &mut builder.stacks.$field;
                let start = (start as usize).min(stack.len());
                let list = builder.ast.$field.add(stack[start..].iter().copied());
                stack.truncate(start);
                list
            }
        })*
    };
}

builder! {
    ExprId => expr_lists, StmtId => stmt_lists, DeclarationId => declaration_lists,
    Declarator => declarators, Qualifier => qualifiers, Attribute => attributes
}

pub struct Builder<'a> {
    pub ast: &'a mut Ast,
    pub diagnostics: &'a mut Diagnostics,
    pub feedback: &'a Feedback,
    stacks: Stacks,
    /// Left operands that wait for the end of their right ones, with their operators.
    waiting: Vec<(ExprId, Punct, Span)>,
    /// Only for an editor.
    extents: Option<&'a mut Vec<Extent>>,
}

/// A flat run of operands and binary operators, read up to its `last` operand.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    start: u32,
    last: ExprId,
}

/// How far the operands of an expression go down: see [`Expr`].
#[derive(Clone, Copy, Default)]
struct Height {
    depth: u16,
    links: u16,
}

impl Height {
    fn max(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            links: self.links.max(other.links),
        }
    }

    /// Of an operand that stands beside its operator, and not inside it.
    fn flattened(self) -> Self {
        Self {
            depth: self.depth - 1,
            ..self
        }
    }

    fn chained(self) -> Self {
        Self {
            links: self.links + 1,
            ..self.flattened()
        }
    }
}

impl<'a> Builder<'a> {
    pub fn new(
        ast: &'a mut Ast,
        diagnostics: &'a mut Diagnostics,
        index: Option<&'a mut TextIndex>,
        feedback: &'a Feedback,
    ) -> Self {
        Self {
            ast,
            diagnostics,
            feedback,
            stacks: Stacks::default(),
            waiting: Vec::new(),
            extents: index.map(|index| &mut index.extents),
        }
    }

    /// Hears of the whole text of a scope, or of a definition that has this name.
    pub fn extent(&mut self, name: Span, span: Span) {
        if let Some(extents) = &mut self.extents {
            extents.push(Extent { name, span });
        }
    }

    pub fn open<T: Listed>(&mut self) -> Open {
        Open(T::stack(self).len() as u32)
    }

    pub fn push<T: Listed>(&mut self, list: Open, item: T) -> Open {
        T::stack(self).push(item);
        list
    }

    pub fn start<T: Listed>(&mut self, first: T) -> Open {
        let list = self.open::<T>();
        self.push(list, first)
    }

    pub fn close<T: Listed>(&mut self, list: Open) -> List<T> {
        T::close(self, list)
    }

    pub fn one<T: Listed>(&mut self, item: T) -> List<T> {
        let list = self.start(item);
        self.close(list)
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.ast[expr].span
    }

    pub fn declare(&self, name: Symbol, is_type: bool) {
        self.feedback.type_names.borrow_mut().declare(name, is_type);
    }

    pub fn enter_scope(&self) {
        self.feedback.type_names.borrow_mut().enter();
    }

    pub fn leave_scope(&self) {
        self.feedback.type_names.borrow_mut().leave();
    }

    /// Whether a node of this depth may be built. The first that may not is reported.
    #[inline]
    pub(super) fn admits(&mut self, depth: u16, span: Span) -> bool {
        if depth > limits::NESTING {
            self.report_once(span, "this is nested more than", limits::NESTING, "deep");
        }
        depth <= limits::NESTING
    }

    #[cold]
    fn report_once(&mut self, span: Span, before: &str, limit: u16, after: &str) {
        if !std::mem::replace(&mut self.ast.is_too_deep, true) {
            self.diagnostics
                .error(span, format!("{before} {limit} {after}"));
        }
    }

    fn deepest(&self, exprs: List<ExprId>) -> Height {
        let heights = self.ast[exprs].iter().map(|&expr| self.height(expr));
        heights.fold(Height::default(), Height::max)
    }

    fn height(&self, expr: ExprId) -> Height {
        let Expr { depth, links, .. } = self.ast[expr];
        Height { depth, links }
    }

    fn type_height(&self, ty: TypeId) -> Height {
        let Type {
            kind,
            arguments,
            dimensions,
            ..
        } = self.ast[ty];
        let inner = match kind {
            TypeKind::Scoped(Some(scope), _) => self.height(scope),
            TypeKind::Method(object, _) => self.height(object).chained(),
            TypeKind::Qualified(_, plain) => self.type_height(plain),
            _ => Height::default(),
        };
        self.deepest(arguments.unwrap_or_default())
            .max(self.deepest(dimensions))
            .max(inner)
    }

    #[inline(always)]
    pub fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let of = |expr: ExprId| self.height(expr);
        let Height { depth, links } = match kind {
            ExprKind::Binary(_, left, right) => of(left).flattened().max(of(right)),
            ExprKind::Prefix(_, only) | ExprKind::Postfix(_, only) => of(only),
            ExprKind::Assign(_, target, value) => of(target).max(of(value)),
            ExprKind::Member(base, _) => of(base).chained(),
            ExprKind::Index(base, index) => of(base).chained().max(of(index)),
            ExprKind::Call(callee, arguments) => of(callee).chained().max(self.deepest(arguments)),
            ExprKind::Conditional(condition, then, otherwise) => {
                of(condition).max(of(then)).max(of(otherwise).chained())
            }
            ExprKind::Cast(ty, operand) => self.type_height(ty).max(of(operand)),
            ExprKind::Type(ty) => self.type_height(ty),
            ExprKind::List(items) => self.deepest(items),
            _ => Height::default(),
        };
        if links > limits::CHAIN_LINKS {
            self.report_once(
                span,
                "this chain has more than",
                limits::CHAIN_LINKS,
                "links",
            );
        }
        let is_admitted = links <= limits::CHAIN_LINKS && self.admits(depth + 1, span);
        self.ast.exprs.push(match is_admitted {
            true => Expr {
                kind,
                span,
                depth: depth + 1,
                links,
            },
            false => Expr {
                kind: ExprKind::Error,
                span,
                depth: 1,
                links: 0,
            },
        })
    }

    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        let of = |stmt: StmtId| self.ast[stmt].depth;
        let depth = 1 + match kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.ast[body]
                .iter()
                .map(|&stmt| of(stmt))
                .max()
                .unwrap_or(0),
            StmtKind::If {
                then,
                otherwise: Some(rest),
                ..
            } => {
                let is_ladder = matches!(self.ast[rest].kind, StmtKind::If { .. });
                of(then).max(of(rest) - u16::from(is_ladder))
            }
            StmtKind::If { then: body, .. }
            | StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::For { body, .. } => of(body),
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.ast[expr].depth - 1,
            _ => 0,
        };
        let (kind, depth) = if self.admits(depth, span) {
            (kind, depth)
        } else {
            (StmtKind::Empty, 1)
        };
        self.ast.stmts.push(Stmt {
            kind,
            span,
            attributes: List::EMPTY,
            depth,
        })
    }

    pub fn attributed(&mut self, stmt: StmtId, attributes: List<Attribute>) -> StmtId {
        let later = std::mem::replace(&mut self.ast.stmts[stmt].attributes, attributes);
        if let Some(attribute) = self.ast[later].first() {
            self.diagnostics.error(
                attribute.name.span,
                "a statement's attributes must be in one list",
            );
        }
        stmt
    }

    pub fn ty(&mut self, kind: TypeKind, arguments: Option<List<ExprId>>, span: Span) -> TypeId {
        self.ast.types.push(Type {
            kind,
            arguments,
            dimensions: List::EMPTY,
            span,
        })
    }

    pub fn declaration(
        &mut self,
        qualifiers: List<Qualifier>,
        kind: DeclarationKind,
        span: Span,
    ) -> DeclarationId {
        self.ast.declarations.push(Declaration {
            kind,
            attributes: List::EMPTY,
            qualifiers,
            span,
        })
    }

    /// `T name = value` in the parentheses of an `if` or a loop.
    pub fn declared_condition(
        &mut self,
        qualifiers: List<Qualifier>,
        ty: TypeId,
        declarator: Declarator,
    ) -> Condition {
        let declarators = self.one(declarator);
        Condition::Declaration(self.declaration(
            qualifiers,
            DeclarationKind::Variables { ty, declarators },
            declarator.name.span,
        ))
    }

    pub fn start_run(&mut self, first: ExprId, operator: Punct, span: Span, second: ExprId) -> Run {
        let start = self.waiting.len() as u32;
        self.waiting.push((first, operator, span));
        Run {
            start,
            last: second,
        }
    }

    pub fn extend_run(&mut self, run: Run, operator: Punct, span: Span, operand: ExprId) -> Run {
        let left = self.reduce_run(run, precedence(operator));
        self.waiting.push((left, operator, span));
        Run {
            last: operand,
            ..run
        }
    }

    pub fn finish_run(&mut self, run: Run) -> ExprId {
        self.reduce_run(run, 0)
    }

    /// Joins the waiting operands whose operators bind at least as tightly as `level`.
    fn reduce_run(&mut self, Run { start, mut last }: Run, level: u8) -> ExprId {
        while self.waiting.len() > start as usize
            && let Some((left, operator, span)) = self
                .waiting
                .pop_if(|&mut (_, operator, _)| precedence(operator) >= level)
        {
            last = self.expr(ExprKind::Binary(operator, left, last), span);
        }
        last
    }
}

fn precedence(operator: Punct) -> u8 {
    use Punct::*;
    match operator {
        Star | Slash | Percent => 11,
        Plus | Minus => 10,
        ShiftLeft | ShiftRight => 9,
        Less | Greater | LessEqual | GreaterEqual => 8,
        EqualEqual | BangEqual => 7,
        Amp => 6,
        Caret => 5,
        Pipe => 4,
        AmpAmp => 3,
        CaretCaret => 2,
        _ => 1,
    }
}

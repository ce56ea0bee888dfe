//! Typed statements.

use super::{ExprId, VariableId};
use crate::source::{Handle, List, Span};

pub type StmtId = Handle<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    Declare(List<Local>),
    Block(List<StmtId>),
    /// An `else if` ladder can be long: loop down `otherwise`.
    If {
        condition: ExprId,
        then: Option<StmtId>,
        otherwise: Option<StmtId>,
        control: Control,
    },
    Loop(Box<Loop>),
    Switch {
        selector: ExprId,
        cases: List<Case>,
        control: Control,
    },
    Return(Option<ExprId>),
    Jump(Jump),
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub variable: VariableId,
    /// An assignment to the variable.
    pub initialiser: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// Whether it was written as `for`, and so has a scope of its own.
    pub is_for: bool,
    pub tests_first: bool,
    pub start: Option<StmtId>,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Option<StmtId>,
    /// Bits of SPIR-V's loop control mask, each with its parameter if it takes one.
    pub hints: Vec<(u32, Option<u32>)>,
}

impl Loop {
    pub const UNROLL: u32 = 1;
    pub const DONT_UNROLL: u32 = 2;
}

/// One label, and the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// A constant of the selector's type; none for `default`.
    pub value: Option<ExprId>,
    pub body: List<StmtId>,
    pub span: Span,
}

/// With the values of SPIR-V's selection control mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    #[default]
    None = 0,
    Flatten = 1,
    DontFlatten = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    /// Ends the invocation, by the instruction that the target prefers.
    Discard,
    /// Makes the invocation a helper, and goes on.
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
}

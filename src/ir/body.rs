//! A function's body is a tree of regions, so every pass keeps SPIR-V's structure rules.
//!
//! A value is visible in the rest of its region and in the regions nested there. Any other flow
//! of values is explicit: an exit passes values to the `params` of the region that it enters, or
//! to the `results` of the construct that it leaves. Each of those is an `OpPhi` without operands.

use smallvec::SmallVec;

use super::{Id, Module, Operand};

pub type Values = SmallVec<[Id; 2]>;

pub struct Function {
    /// The `OpFunction`, which calls name.
    pub id: Id,
    pub parameters: Vec<Id>,
    /// The `OpVariable`s of class `Function`, without initialisers.
    pub variables: Vec<Id>,
    pub body: Region,
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub params: Values,
    pub nodes: Vec<Node>,
    pub exit: Exit,
}

impl Region {
    /// Whether it does nothing but yield.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && matches!(self.exit, Exit::Yield(_))
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    Inst(Id),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
}

#[derive(Clone, Debug)]
pub enum Exit {
    /// Goes on to what follows this region: the end of its `if`; the next case of its `switch`, or
    /// the end after the last; `continuing` after a loop's body; the body after `continuing`.
    Yield(Values),
    /// Leaves the innermost loop or `switch`.
    Break(Values),
    /// Goes to `continuing` of the innermost loop.
    Continue(Values),
    /// Ends `continuing` only: yields `carried` while the condition holds, else breaks with
    /// `results`.
    RepeatIf {
        condition: Id,
        carried: Values,
        results: Values,
    },
    Return(Option<Id>),
    /// An instruction that ends the invocation, such as `OpKill`.
    Terminate(Id),
    Unreachable,
}

impl Default for Exit {
    fn default() -> Self {
        Self::Yield(Values::new())
    }
}

#[derive(Clone, Debug)]
pub struct If {
    pub condition: Id,
    /// SPIR-V's selection control mask.
    pub control: u32,
    pub then: Region,
    pub otherwise: Region,
    pub results: Values,
}

/// A `while` or `for` loop starts its body with `if (condition) {} else { break }`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// SPIR-V's loop control mask, and its parameters.
    pub control: SmallVec<[Operand; 1]>,
    /// The first values of the body's `params`.
    pub initial: Values,
    pub body: Region,
    /// Holds no exit but its own last one. Of the body's values, it sees only the `params`.
    pub continuing: Region,
    pub results: Values,
}

impl Loop {
    /// What the body's `params` are on the next trip.
    pub fn carried(&self) -> &[Id] {
        match &self.continuing.exit {
            Exit::Yield(carried) | Exit::RepeatIf { carried, .. } => carried,
            _ => &[],
        }
    }

    /// The condition that is tested after each trip, if there is one.
    pub fn repeats_if(&self) -> Option<Id> {
        match self.continuing.exit {
            Exit::RepeatIf { condition, .. } => Some(condition),
            _ => None,
        }
    }

    /// Whether it plainly never goes back to its start.
    pub fn runs_once(&self, module: &Module) -> bool {
        self.repeats_if()
            .is_some_and(|condition| module.constant_bits(condition) == Some(0))
    }
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub selector: Id,
    pub control: u32,
    /// The values of `results` when no case is chosen.
    pub initial: Values,
    pub cases: Vec<Case>,
    pub results: Values,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub values: SmallVec<[u64; 1]>,
    pub is_default: bool,
    /// The values of the body's `params` when the case is chosen, and not fallen into.
    pub initial: Values,
    pub body: Region,
}

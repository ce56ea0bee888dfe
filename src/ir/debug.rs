//! What the writer needs to say `NonSemantic.Shader.DebugInfo.100` about code.
//!
//! No debug instruction stands in a function's body, so no pass has to step around one. Lines and
//! scopes follow from spans. The rest are descriptions: annotations that tie a function, a variable
//! or a value to the instruction that describes it, and that are written if their target is.

use super::{Id, Module};
use crate::codes::Op;

pub struct Debug {
    /// The `OpExtInstImport`, and the types that its instructions and operands have.
    pub set: Id,
    pub void: Id,
    pub uint: Id,
    /// The empty `DebugExpression`.
    pub expression: Id,
    /// For each file, its `DebugSource` and then any `DebugSourceContinued`.
    pub sources: Vec<Vec<Id>>,
    /// Sorted by their starts.
    pub scopes: Vec<ScopeStart>,
}

/// From this offset in the source on, code is in a scope of a function.
#[derive(Clone, Copy)]
pub struct ScopeStart {
    pub offset: u32,
    /// The `OpFunction` and the scope. The initialiser of a global is in whichever function runs
    /// it.
    pub within: Option<(Id, Id)>,
}

impl Module {
    pub fn describe(&mut self, target: Id, description: Id) {
        self.annotate(Op::ExtInst, &[target.into(), description.into()]);
    }

    /// Each target with a description of it.
    pub fn descriptions(&self) -> impl Iterator<Item = (Id, Id)> {
        let found = self
            .debug
            .iter()
            .flat_map(|_| &self.annotations)
            .filter(|&&id| self[id].op == Op::ExtInst);
        found.map(|&id| (self.operand(id, 0), self.operand(id, 1)))
    }
}

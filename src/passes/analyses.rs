//! How far the passes are to go, and the analyses that they share.

use super::{effects::Effects, place::OpaqueTypes};
use crate::ir::{Id, Module};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Promote the variables that Vulkan forbids, fold constants and mend types. All that the
    /// source computes stays.
    Handles,
    /// The same, for every variable.
    Values,
    /// Also share equal values, forward stores, flatten small branches, and keep only what has an
    /// effect.
    Optimise,
}

/// Valid until code is cloned.
pub struct Analyses {
    pub effort: Effort,
    pub opaque: OpaqueTypes,
    pub effects: Effects,
}

impl Analyses {
    pub fn new(module: &Module, effort: Effort) -> Self {
        Self {
            effort,
            opaque: OpaqueTypes::new(module),
            effects: Effects::new(module),
        }
    }

    /// Whether the passes are to work on this variable.
    pub fn selects(&self, module: &Module, variable: Id) -> bool {
        self.effort > Effort::Handles || self.opaque.is_unstorable(module, module.pointee(variable))
    }
}

//! The verifier: the one part that decides whether a module is valid for its target.
//!
//! It checks what the writer will write, which is what the entry points and [`Module::globals`]
//! reach. Regions guarantee SPIR-V's rules of structure, and the writer derives capabilities, so
//! neither is checked here.
//!
//! | Part | Checks |
//! |---|---|
//! | [`grammar`] | That inline SPIR-V has the operands that its opcodes take |
//! | [`annotations`] | That its decorations suit their targets |
//! | [`walk`] | That values are defined where they are used. It also sums up each function. |
//! | [`hints`] | The hints on branches and loops |
//! | [`instruction`] | The types and the scopes of each instruction |
//! | [`declarations`], [`variables`], [`layout`] | Types, constants, globals and their blocks |
//! | [`entry`] | What a stage may do, its execution modes and its interface |

mod annotations;
mod context;
mod declarations;
mod decorations;
mod entry;
mod facts;
mod grammar;
mod hints;
mod instruction;
mod layout;
mod variables;
mod violation;
mod walk;

pub use instruction::breaks_mendable_rule;
pub use layout::BlockRules;

use rustc_hash::FxHashSet;

use crate::{
    ir::{Function, Module},
    source::{Diagnostics, Span},
};
use context::Context;
use violation::{Rule, Violation, Violations};

/// A bug of ours, which the verifier has caught.
pub struct InternalError {
    pub message: String,
    pub span: Span,
}

/// Checks a module as it was lowered, for what the passes rely on. Only inline SPIR-V can break
/// that.
pub fn before_passes(module: &Module, diagnostics: &mut Diagnostics) -> Result<(), InternalError> {
    report(module, grammar::check(module), diagnostics)
}

/// In a debug build, panics if `pass` has left the module ill-formed.
pub fn after_pass(module: &Module, functions: &[Function], pass: &str) {
    if !cfg!(debug_assertions) || module.has_inline_spirv {
        return;
    }
    let mut violations = Violations::default();
    walk::run(Context::new(module, true), functions, &mut violations);
    if let Some(violation) = violations.0.iter().find(|it| it.rule == Rule::WellFormed) {
        let text = module.display(functions);
        panic!("after {pass}: {}\n{text}", violation.message);
    }
}

/// Checks a module that is about to be written.
pub fn run(
    module: &Module,
    block_rules: BlockRules,
    diagnostics: &mut Diagnostics,
) -> Result<(), InternalError> {
    let context = Context::new(module, false);
    let mut violations = Violations::default();
    let (context, reached) = walk::run(context, &module.functions, &mut violations);
    // The other rules take the types for granted.
    if violations.is_well_formed() {
        variables::check(&context, &reached.globals, &mut violations);
        layout::check(&context, &reached, block_rules, &mut violations);
        entry::check(&context, &reached, &mut violations);
    }
    report(module, violations, diagnostics)
}

/// Reports one violation for each place. A bug of ours is reported only if the source has no fault
/// that may have caused it.
fn report(
    module: &Module,
    Violations(mut violations): Violations,
    diagnostics: &mut Diagnostics,
) -> Result<(), InternalError> {
    let mut places = FxHashSet::default();
    violations.retain(|it| module.target.is_vulkan() || !it.rule.is_vulkans());
    let is_ours = |it: &Violation| it.rule == Rule::WellFormed && !module.has_inline_spirv;
    if !violations.is_empty() && violations.iter().all(is_ours) {
        let Violation { message, span, .. } = violations.swap_remove(0);
        return Err(InternalError { message, span });
    }
    for violation in violations {
        if !is_ours(&violation) && places.insert(violation.span) {
            let message = match violation.rule.vuid() {
                Some(vuid) => format!("{} [{vuid}]", violation.message),
                None => violation.message,
            };
            diagnostics.error(violation.span, message);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;

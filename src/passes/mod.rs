//! Legalisation and optimisation: functions from the IR to the IR, a file for each.
//!
//! Each pass takes time in proportion to the code, and leaves a module that means the same. A
//! module that needs no legalisation and is not optimised keeps its code as it was lowered.

mod calls;
mod choices;
mod constants;
mod context;
mod copy;
mod dead;
mod dispatch;
mod effects;
mod faults;
mod globals;
mod graph;
mod inline;
mod legalise;
mod members;
mod narrow;
mod non_uniform;
mod originals;
mod place;
mod privates;
mod promote;
mod returns;
mod simplify;
mod split;
mod table;
mod trips;
mod unroll;

use context::{Context, Effort};
use inline::Policy;

use crate::{
    ir::{Function, Module},
    options::{CodegenOptions, Optimisation},
    source::Diagnostics,
};

/// Most modules settle in one round. The bound keeps the time linear for those that do not.
const MOST_ROUNDS: usize = 12;

pub fn run(module: &mut Module, options: &CodegenOptions, diagnostics: &mut Diagnostics) {
    let mut functions = std::mem::take(&mut module.functions);
    if options.keep_uncalled {
        keep_uncalled(module, &functions);
    }
    let (policy, effort) = match options.optimisation {
        Optimisation::None => (Policy::NoOthers, Effort::Handles),
        // Applications bind the resources that survive, and inlining decides which do, so size inlines too.
        Optimisation::Size | Optimisation::Speed => (Policy::WithinBudget, Effort::Improve),
    };
    if module.needs_legalisation {
        legalise::run(module, &mut functions, policy, effort, diagnostics);
    } else if effort == Effort::Improve {
        inline_and_settle(module, &mut functions, policy, effort);
    }
    if effort == Effort::Improve && !diagnostics.has_errors() {
        trim(module, &mut functions, options);
    }
    narrow::run(module, &mut functions);
    module.functions = functions;
}

/// Lists the functions that nothing calls, but for those that could only be legal once inlined.
fn keep_uncalled(module: &mut Module, functions: &[Function]) {
    let graph = calls::CallGraph::new(module, functions);
    let mut is_dropped = inline::uses_handles(module, functions, &graph);
    for &(_, callee) in graph.calls.iter().flatten() {
        is_dropped[callee] = true;
    }
    let kept = functions
        .iter()
        .zip(is_dropped)
        .filter(|&(_, is_dropped)| !is_dropped);
    module.globals.extend(kept.map(|(function, _)| function.id));
}

fn inline_and_settle(
    module: &mut Module,
    functions: &mut Vec<Function>,
    policy: Policy,
    effort: Effort,
) -> Context {
    inline::run(module, functions, policy);
    let context = Context::new(module, effort);
    privates::run(module, functions, &context);
    settle(module, functions, &context);
    context
}

/// Moves variables into values and simplifies, for as long as one makes work for the other.
fn settle(module: &mut Module, functions: &mut [Function], context: &Context) {
    let mut is_unsettled = true;
    for _ in 0..MOST_ROUNDS {
        is_unsettled |= split::run(module, functions, context);
        is_unsettled |= promote::run(module, functions, context);
        if !is_unsettled {
            break;
        }
        is_unsettled = simplify::run(module, functions, context);
        dead::run(module, functions, context);
    }
}

/// Drops the copies, globals and members that optimised code can do without.
fn trim(module: &mut Module, functions: &mut [Function], options: &CodegenOptions) {
    if originals::run(module, functions) {
        settle(module, functions, &Context::new(module, Effort::Improve));
    }
    globals::run(module, options);
    if options.optimisation == Optimisation::Size {
        members::run(module, functions);
    }
}

//! Legalisation and optimisation: functions from the IR to the IR, a file for each.
//!
//! Each pass takes time in proportion to the code, and leaves a module that means the same. A
//! module that needs no legalisation and is not optimised keeps its code as it was lowered.

mod calls;
mod choices;
mod constants;
mod copy;
mod dead;
mod dispatch;
mod effects;
mod faults;
mod globals;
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
mod unroll;

use dead::Keep;
use inline::Policy;
use place::OpaqueTypes;
use simplify::Effort;

use crate::{
    ir::{Function, Id, Module},
    options::{CodegenOptions, Optimisation},
    source::Diagnostics,
};

/// Most modules settle in three rounds. The bound keeps the time linear for those that do not.
const MOST_ROUNDS: usize = 12;

/// The instructions, before optimisation, of the largest function that is copied when size matters most.
const SMALL_FUNCTION: usize = 40;

pub fn run(module: &mut Module, options: &CodegenOptions, diagnostics: &mut Diagnostics) {
    let mut functions = std::mem::take(&mut module.functions);
    if options.keep_uncalled {
        keep_uncalled(module, &functions);
    }
    if module.needs_legalisation {
        legalise::run(module, &mut functions, diagnostics);
    }
    if options.optimisation != Optimisation::None && !diagnostics.has_errors() {
        optimise(module, &mut functions, options);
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

fn optimise(module: &mut Module, functions: &mut Vec<Function>, options: &CodegenOptions) {
    let largest = if options.optimisation == Optimisation::Size {
        SMALL_FUNCTION
    } else {
        usize::MAX
    };
    let selection = Selection::new(module, true);
    inline::run(module, functions, Policy::UpTo(largest));
    privates::run(module, functions, &selection);
    settle(
        module,
        functions,
        &selection,
        Effort::Improve,
        Keep::Effects,
    );
    if originals::run(module, functions) {
        simplify::run(module, functions, &selection.opaque, Effort::Improve);
        dead::run(module, functions, Keep::Effects);
    }
    globals::run(module, options);
    if options.optimisation == Optimisation::Size {
        members::run(module, functions);
    }
}

/// Moves variables into values and simplifies, until that shows nothing new.
fn settle(
    module: &mut Module,
    functions: &mut [Function],
    selection: &Selection,
    effort: Effort,
    keep: Keep,
) {
    for _ in 0..MOST_ROUNDS {
        let split = split::run(module, functions, selection);
        let promoted = promote::run(module, functions, selection);
        let simplified = simplify::run(module, functions, &selection.opaque, effort);
        dead::run(module, functions, keep);
        if !split && !promoted && !simplified {
            break;
        }
    }
}

/// The variables that the passes work on: all, or those that Vulkan forbids.
struct Selection {
    opaque: OpaqueTypes,
    is_everything: bool,
}

impl Selection {
    fn new(module: &Module, is_everything: bool) -> Self {
        Self {
            opaque: OpaqueTypes::new(module),
            is_everything,
        }
    }

    fn includes(&self, module: &Module, variable: Id) -> bool {
        self.is_everything || self.opaque.is_unstorable(module, module.pointee(variable))
    }
}

//! Legalisation and optimisation: functions from the IR to the IR, a file for each.
//!
//! Each pass takes time in proportion to the code, and leaves a module that means the same. A
//! module that needs no legalisation and is not optimised keeps its code as it was lowered.

mod analyses;
mod array_copy_prop;
mod atomic_formats;
mod atomic_scope;
mod call_graph;
mod choices;
mod clone;
mod constants;
mod dce;
mod dead_members;
mod dispatch;
mod divergence;
mod effects;
mod faults;
mod flatten_arrays;
mod global_dce;
mod gradients;
mod graph;
mod inline;
mod legalise;
mod mem2reg;
mod merge_returns;
mod motion;
mod narrow;
mod node_payloads;
mod per_vertex;
mod place;
mod private_to_local;
mod qualifiers;
mod simplify;
mod speculation;
mod split_phis;
mod sroa;
mod survey;
mod table;
mod trip_count;
mod unroll;
mod vector_dce;
mod write_through;

use analyses::{Analyses, Effort};
use inline::{Optional, Policy};
use survey::Survey;

use crate::{
    ir::{Flags, Function, Module},
    options::{CodegenOptions, Optimisation},
    source::Diagnostics,
};

/// Most modules reach the fixed point in one round. The bound keeps the time linear for the rest.
const MAX_ROUNDS: usize = 12;

/// Runs a pass. A debug build then checks that the module is still well-formed.
macro_rules! verified {
    ($($pass:ident)::+($module:ident, $functions:ident $(, $argument:expr)*)) => {{
        let outcome = $($pass)::+($module, $functions $(, $argument)*);
        crate::verify::after_pass($module, $functions, stringify!($($pass)::+));
        outcome
    }};
}

pub fn run(module: &mut Module, options: &CodegenOptions, diagnostics: &mut Diagnostics) {
    let functions = &mut std::mem::take(&mut module.functions);
    let mut survey = Survey::new(module);
    if !survey.nested_arrays.is_empty() {
        let variables = &survey.nested_arrays;
        verified!(flatten_arrays::run(
            module,
            functions,
            variables,
            diagnostics
        ));
        survey = Survey::new(module);
    }
    let restores_formats =
        survey.has_atomics && options.unknown_image_format && atomic_formats::is_needed(module);
    let has_setters = !module.setters.is_empty();
    let legalises = restores_formats || has_setters || survey.needs_legalisation;
    if options.keep_uncalled {
        keep_uncalled(module, functions, legalises);
    }
    if has_setters {
        verified!(write_through::run(module, functions, diagnostics));
    }
    let (optional, effort) = match options.optimisation {
        Optimisation::None => (Optional::None, Effort::Handles),
        // Size inlines too: applications bind the resources that survive, which inlining decides.
        Optimisation::Size | Optimisation::Speed => (Optional::WithinBudget, Effort::Optimise),
    };
    let policy = Policy {
        optional,
        legalises,
    };
    if legalises && survey.has_misplaced_addresses {
        legalise::load_addressed_operands(module, functions);
    }
    if survey.flags.contains(Flags::COHERENT) {
        spread_coherence(module, functions, legalises);
    }
    if legalises {
        verified!(legalise::run(
            module,
            functions,
            policy,
            effort,
            diagnostics
        ));
    } else if effort == Effort::Optimise {
        inline_and_simplify(module, functions, policy, effort);
    }
    if !diagnostics.has_errors() {
        if legalises && verified!(per_vertex::run(module, functions, diagnostics)) {
            dce::run(module, functions, &Analyses::new(module, effort));
        }
        node_payloads::run(module, functions);
        if restores_formats {
            verified!(atomic_formats::run(module, functions));
        }
    }
    let has_precise = survey.flags.contains(Flags::PRECISE);
    if has_precise {
        verified!(qualifiers::precise::run(module, functions));
    }
    if effort == Effort::Optimise && !diagnostics.has_errors() {
        trim(module, functions, options, has_precise);
    }
    // Legalisation marks the choices that may diverge.
    if legalises || survey.flags.contains(Flags::NON_UNIFORM) {
        verified!(qualifiers::non_uniform::run(module, functions));
    }
    if survey.has_atomics {
        atomic_scope::run(module);
    }
    if survey.has_narrow_types {
        verified!(narrow::run(module, functions));
    }
    module.functions = std::mem::take(functions);
}

fn spread_coherence(module: &mut Module, functions: &mut Vec<Function>, legalises: bool) {
    // Once handles are values, one coherent member or argument does not taint the others.
    if legalises {
        let policy = Policy {
            optional: Optional::None,
            legalises,
        };
        inline_and_simplify(module, functions, policy, Effort::Handles);
    }
    verified!(qualifiers::coherent::run(module, functions));
}

/// Lists the functions that nothing calls, but for those that could only be legal once inlined.
fn keep_uncalled(module: &mut Module, functions: &[Function], legalises: bool) {
    let graph = call_graph::CallGraph::new(module, functions);
    let mut is_dropped = inline::uses_handles(module, functions, &graph, legalises);
    for &(_, callee) in graph.calls.iter().flatten() {
        is_dropped[callee] = true;
    }
    let kept = functions
        .iter()
        .zip(is_dropped)
        .filter(|&(_, is_dropped)| !is_dropped);
    module.globals.extend(kept.map(|(function, _)| function.id));
}

fn inline_and_simplify(
    module: &mut Module,
    functions: &mut Vec<Function>,
    policy: Policy,
    effort: Effort,
) -> Analyses {
    verified!(inline::run(module, functions, policy));
    let analyses = Analyses::new(module, effort);
    verified!(private_to_local::run(module, functions, &analyses));
    run_to_fixed_point(module, functions, &analyses);
    analyses
}

fn run_to_fixed_point(module: &mut Module, functions: &mut [Function], analyses: &Analyses) {
    promote_variables(module, functions, analyses);
    simplify_to_fixed_point(module, functions, analyses);
}

/// Returns whether anything changed.
fn promote_variables(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    verified!(sroa::run(module, functions, analyses))
        | verified!(mem2reg::run(module, functions, analyses))
}

/// Repeats simplification, DCE and promotion for as long as one makes work for another.
fn simplify_to_fixed_point(module: &mut Module, functions: &mut [Function], analyses: &Analyses) {
    for round in 1..=MAX_ROUNDS {
        let mut needs_another_round = verified!(simplify::run(module, functions, analyses));
        verified!(dce::run(module, functions, analyses));
        needs_another_round |= verified!(split_phis::run(module, functions, analyses));
        if round == MAX_ROUNDS
            || !(promote_variables(module, functions, analyses) | needs_another_round)
        {
            break;
        }
    }
}

/// Drops the copies, globals and members that optimised code can do without.
fn trim(
    module: &mut Module,
    functions: &mut [Function],
    options: &CodegenOptions,
    mut has_changed: bool,
) {
    let analyses = Analyses::new(module, Effort::Optimise);
    // Each round may show that a copy of a copy is one of the original.
    for _ in 0..MAX_ROUNDS {
        has_changed |= verified!(array_copy_prop::run(module, functions, &analyses.effects));
        if !std::mem::take(&mut has_changed) {
            break;
        }
        simplify_to_fixed_point(module, functions, &analyses);
    }
    if verified!(vector_dce::run(module, functions, &analyses.effects)) {
        verified!(dce::run(module, functions, &analyses));
    }
    verified!(motion::run(module, functions, &analyses.effects));
    global_dce::run(module, options);
    if options.optimisation == Optimisation::Size {
        verified!(dead_members::run(module, functions));
    }
}

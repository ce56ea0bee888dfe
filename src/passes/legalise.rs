//! Makes a module legal for Vulkan, changing no more than it must.
//!
//! HLSL lets a resource be a local, a member, a parameter or a result, and lets a value stand where
//! SPIR-V wants a constant. Each step here goes further than the last, and runs only if faults
//! remain.

use rustc_hash::FxHashSet;

use super::{
    analyses::{Analyses, Effort},
    array_copy_prop,
    call_graph::CallGraph,
    choices::{self, Among},
    dce, dispatch,
    faults::{self, Fault},
    inline::{Optional, Policy},
    inline_and_simplify,
    place::{self, OpaqueTypes},
    run_to_fixed_point, unroll,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Function, Id, Module},
    source::{Diagnostics, limits},
};

/// The instructions that may be added in the mere hope of mending a fault.
const SPECULATIVE_GROWTH: usize = 100_000;

/// Whether only legalisation can make an instruction valid, as it was lowered.
#[inline]
pub fn is_needed_for(module: &Module, id: Id, opaque: &OpaqueTypes) -> bool {
    let local_pointee = |value: Id| match module.pointer(module[value].ty?)? {
        (StorageClass::Function | StorageClass::Private, pointee) => Some(pointee),
        _ => None,
    };
    match module[id].op {
        Op::Variable | Op::FunctionParameter => {
            local_pointee(id).is_some_and(|ty| opaque.is_unstorable(module, ty))
        }
        Op::Function | Op::Phi | Op::Select | Op::CompositeConstruct | Op::CompositeExtract => {
            opaque.is_handle(module, id)
        }
        // A conversion between two types of handle.
        Op::CopyObject => module[id].ty != module[module.operand(id, 0)].ty,
        Op::FunctionCall => {
            let signature = module.operand(module.operand(id, 0), 1);
            let mut pairs = module
                .id_operands(id)
                .zip(module.id_operands(signature))
                .skip(1);
            pairs.any(|(argument, ty)| !is_passable(module, argument, ty))
        }
        Op::ExtInst => misplaced_address(module, id).is_some(),
        op if op.is_atomic() || op.has_image_operands() => {
            crate::verify::breaks_mendable_rule(module, id)
        }
        _ => false,
    }
}

/// A pointer must be to a whole variable, or to one of an array of descriptors.
fn is_passable(module: &Module, argument: Id, ty: Id) -> bool {
    module[argument].ty == Some(ty)
        && (module[argument].op != Op::AccessChain
            || matches!(
                module.pointer(ty),
                Some((
                    StorageClass::UniformConstant | StorageClass::AtomicCounter,
                    _
                ))
            ))
}

/// The first step takes `policy` and `effort`, so that optimisation need not repeat it.
pub fn run(
    module: &mut Module,
    functions: &mut Vec<Function>,
    policy: Policy,
    effort: Effort,
    diagnostics: &mut Diagnostics,
) {
    let mut analyses = inline_and_simplify(module, functions, policy, effort);
    let mut faults = choose(module, functions, &analyses);
    if !faults.is_empty() {
        analyses = inline_and_simplify(
            module,
            functions,
            Policy {
                optional: Optional::All,
                ..policy
            },
            effort.max(Effort::Values),
        );
        faults = choose(module, functions, &analyses);
    }
    let hopeful_bound = module.bound() + SPECULATIVE_GROWTH;
    while !faults.is_empty() && expand(module, functions, &analyses, &faults, hopeful_bound) {
        analyses = Analyses::new(module, analyses.effort);
        run_to_fixed_point(module, functions, &analyses);
        faults = choose(module, functions, &analyses);
    }
    if !faults.is_empty() {
        // A fault in what has no effect is no reason to refuse the shader.
        analyses.effort = Effort::Optimise;
        dce::run(module, functions, &analyses);
        faults = faults::find(module, functions, &analyses.opaque);
    }
    if !faults.is_empty() {
        // Everything has been inlined by now, unless there was no room.
        let graph = CallGraph::new(module, functions);
        let is_out_of_room = graph.order.iter().any(|&index| !graph.is_root[index]);
        report(module, &faults, is_out_of_room, diagnostics);
    }
}

/// An atomic takes the address of an image, and an interpolation that of an input. The address of a
/// copy is no use, so its value is followed, until the simplifier finds where it was loaded from.
pub fn load_addressed_operands(module: &mut Module, functions: &mut [Function]) {
    for function in functions {
        function.body.insert_before(|id| {
            let pointer = misplaced_address(module, id)?;
            let (_, pointee) = module.pointer(module.type_of(pointer))?;
            let load = module.add(Op::Load, Some(pointee), &[pointer.into()], module[id].span);
            module.map_operands(
                id,
                |operand| if operand == pointer { load } else { operand },
            );
            Some(load)
        });
    }
}

/// An operand that must point into the interface, and may point to a copy.
#[inline]
pub fn misplaced_address(module: &Module, id: Id) -> Option<Id> {
    match module[id].op {
        Op::ImageTexelPointer => Some(module.operand(id, 0))
            .filter(|&image| !module.is_descriptor(place::root(module, image))),
        _ => module
            .interpolant(id)
            .filter(|&input| module.class_of(input) != Some(StorageClass::Input)),
    }
}

/// Resolves what choices it can, and returns the faults that remain.
fn choose(
    module: &mut Module,
    functions: &mut [Function],
    analyses: &Analyses,
) -> Vec<(Fault, Id)> {
    if choices::run(module, functions, &analyses.opaque, Among::OneVariable) {
        run_to_fixed_point(module, functions, analyses);
    }
    faults::find(module, functions, &analyses.opaque)
}

/// Grows the code in the first way that may mend a fault. Returns whether there was one.
fn expand(
    module: &mut Module,
    functions: &mut [Function],
    analyses: &Analyses,
    faults: &[(Fault, Id)],
    hopeful_bound: usize,
) -> bool {
    if dispatch::run(module, functions, analyses) {
        dce::run(module, functions, &Analyses::new(module, analyses.effort));
        return true;
    }
    let mut handle_phis = FxHashSet::default();
    for function in &*functions {
        function.body.for_each_phi(&mut |phi| {
            handle_phis.extend(analyses.opaque.is_handle(module, phi).then_some(phi))
        });
    }
    let faulty: FxHashSet<Id> = faults.iter().map(|&(_, id)| id).collect();
    let is_faulty = |id| faulty.contains(&id);
    let interpolates = faults.iter().any(|&(fault, _)| fault == Fault::Interpolant);
    // Loops that make a choice are unrolled first: that may show that a resource is never chosen,
    // and applications do not bind those. Loops without faults come last, since they may only fill
    // in what a later one reads.
    unroll::run(module, functions, hopeful_bound, |id| {
        handle_phis.contains(&id)
    }) || choices::run(module, functions, &analyses.opaque, Among::AnyVariables)
        || interpolates && array_copy_prop::run(module, functions, &analyses.effects)
        || unroll::run(module, functions, limits::EXPANDED_INSTRUCTIONS, is_faulty)
        || unroll::run(module, functions, hopeful_bound, |_| true)
}

fn report(
    module: &Module,
    faults: &[(Fault, Id)],
    is_out_of_room: bool,
    diagnostics: &mut Diagnostics,
) {
    let has_users = faults.iter().any(|&(fault, _)| fault != Fault::Carries);
    let mut places = FxHashSet::default();
    for &(fault, id) in faults {
        let span = module[id].span;
        if has_users && fault == Fault::Carries || !places.insert(span) {
            continue;
        }
        match fault {
            Fault::Unassigned => {
                diagnostics.error(span, "this uses a resource that has not been assigned")
            }
            Fault::Unverifiable => continue,
            Fault::Interpolant => diagnostics.error(
                span,
                "this must be an input of the shader, and not a system value or a computed value",
            ),
            Fault::Undetermined | Fault::Carries if is_out_of_room => diagnostics.error(
                span,
                format!("inlining the calls that pass this resource would add more than {} instructions", limits::EXPANDED_INSTRUCTIONS),
            ),
            Fault::Undetermined | Fault::Carries => diagnostics
                .error(
                    span,
                    "which resource this uses is not known when the shader is compiled",
                )
                .help("put the resources in one array, and choose its index"),
        };
    }
}

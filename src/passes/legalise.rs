//! Makes a module legal for Vulkan, changing no more than it must.
//!
//! HLSL lets a resource be a local, a member, a parameter or a result, and lets a value stand where
//! SPIR-V wants a constant. Each step here goes further than the last, and runs only if faults remain.

use rustc_hash::FxHashSet;

use super::{
    Selection, choices,
    dead::Keep,
    dispatch,
    faults::{self, Fault},
    inline::{self, Policy},
    non_uniform, place, privates, settle,
    simplify::Effort,
    unroll,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Function, Id, Module},
    source::Diagnostics,
};

pub fn run(module: &mut Module, functions: &mut Vec<Function>, diagnostics: &mut Diagnostics) {
    let mut selection = Selection::new(module, false);
    load_images_of_texel_pointers(module, functions);
    inline::run(module, functions, Policy::NoOthers);
    privates::run(module, functions, &selection);
    let mut faults = resolve(module, functions, &selection, Keep::Computations);
    if !faults.is_empty() {
        selection.is_everything = true;
        inline::run(module, functions, Policy::All);
        privates::run(module, functions, &selection);
        faults = resolve(module, functions, &selection, Keep::Computations);
    }
    while !faults.is_empty() {
        let faulty: FxHashSet<Id> = faults.iter().map(|&(_, id)| id).collect();
        // A loop without faults may still fill in what a later one reads.
        let changed = dispatch::run(module, functions, &selection.opaque)
            || unroll::run(module, functions, |id| faulty.contains(&id))
            || unroll::run(module, functions, |_| true);
        faults = resolve(
            module,
            functions,
            &selection,
            if changed {
                Keep::Computations
            } else {
                Keep::Effects
            },
        );
        if !changed {
            break;
        }
    }
    report(module, &faults, diagnostics);
    non_uniform::run(module, functions);
    module.needs_legalisation = false;
}

/// An atomic takes the address of an image. That of a copy is no use, so the image is followed as a
/// value, until the simplifier finds the address that it was loaded from.
fn load_images_of_texel_pointers(module: &mut Module, functions: &mut [Function]) {
    if module
        .ids()
        .all(|id| module[id].op != Op::ImageTexelPointer)
    {
        return;
    }
    for function in functions {
        function.body.insert_before(|id| {
            let pointer =
                (module[id].op == Op::ImageTexelPointer).then(|| module.operand(id, 0))?;
            let is_descriptor = module
                .global_class(place::root(module, pointer))
                .is_some_and(StorageClass::holds_descriptors);
            let (_, image) = module
                .pointer(module.type_of(pointer))
                .filter(|_| !is_descriptor)?;
            let load = module.add(Op::Load, Some(image), &[pointer.into()], module[id].span);
            module.operands_mut(id)[0] = load.into();
            Some(load)
        });
    }
}

fn resolve(
    module: &mut Module,
    functions: &mut [Function],
    selection: &Selection,
    keep: Keep,
) -> Vec<(Fault, Id)> {
    settle(module, functions, selection, Effort::Resolve, keep);
    if choices::run(module, functions, &selection.opaque) {
        settle(module, functions, selection, Effort::Resolve, keep);
    }
    faults::find(module, functions, &selection.opaque)
}

fn report(module: &Module, faults: &[(Fault, Id)], diagnostics: &mut Diagnostics) {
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
            Fault::Derivative => diagnostics
                .error(
                    span,
                    "this needs derivatives, which the shader's stage does not have",
                )
                .help("to sample a texture here, state the level with `SampleLevel`"),
            Fault::NotConstant(what) => {
                diagnostics.error(span, format!("{what} must be a constant"))
            }
            Fault::Undetermined | Fault::Carries => diagnostics
                .error(
                    span,
                    "which resource this uses is not known when the shader is compiled",
                )
                .help("Vulkan can choose only among the elements of one array of resources"),
        };
    }
}

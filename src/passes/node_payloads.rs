//! Gives the payloads of a work graph's nodes the types of SPV_AMDX_shader_enqueue.
//!
//! The extension says which node an output is for by decorating the type of its payloads. A function
//! that takes an output does not know that type, so lowering makes each input and output a decorated
//! variable of a run-time array, and an allocation names its variable as a last operand.
//!
//! Runs after legalisation. Afterwards each has an `OpTypeNodePayloadArrayAMDX` with those
//! decorations, and only the inputs are still variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::place;
use crate::{
    codes::{Decoration, ExecutionMode, Op, StorageClass},
    ir::{Function, Id, Module, Operand},
};

const CLASS: StorageClass = StorageClass::NodePayloadAMDX;

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let mut modes = module.entry_points.iter().flat_map(|entry| &entry.modes);
    if !modes.any(|&mode| module.operands(mode)[1] == ExecutionMode::ShaderIndexAMDX.0.into()) {
        return;
    }
    let arrays = retype_variables(module);
    move_decorations(module, &arrays);
    for function in functions {
        function
            .body
            .for_each_inst(&mut |id| retype_use(module, id, &arrays));
    }
}

/// Gives the payload array of each variable.
fn retype_variables(module: &mut Module) -> FxHashMap<Id, Id> {
    let variables: Vec<Id> = module
        .ids()
        .filter(|&id| module.global_class(id) == Some(CLASS))
        .collect();
    let retype = |variable: Id| {
        let record = module.operands(module.pointee(variable))[0];
        let array = module.add(
            Op::TypeNodePayloadArrayAMDX,
            None,
            &[record],
            module[variable].span,
        );
        module[variable].ty = Some(module.pointer_type(CLASS, array));
        (variable, array)
    };
    variables.into_iter().map(retype).collect()
}

fn move_decorations(module: &mut Module, arrays: &FxHashMap<Id, Id>) {
    let moved: Vec<_> = (module.decorations())
        .filter_map(|it| Some((*arrays.get(&it.target)?, it.decoration, it.values.to_vec())))
        .collect();
    let mut annotations = std::mem::take(&mut module.annotations);
    annotations
        .retain(|&id| module[id].op == Op::Name || !arrays.contains_key(&module.operand(id, 0)));
    module.annotations = annotations;
    // Several payloads may be of one struct, which takes its decoration once.
    let mut tracked = FxHashSet::default();
    for (array, decoration, mut values) in moved {
        if decoration == Decoration::TrackFinishWritingAMDX {
            let record = module.operand(array, 0);
            if tracked.insert(record) {
                module.decorate(record, None, decoration, &[]);
            }
            continue;
        }
        if let [Operand::Id(other)] = &mut values[..] {
            *other = arrays.get(other).copied().unwrap_or(*other);
        }
        module.decorate(array, None, decoration, &values);
    }
}

fn retype_use(module: &mut Module, id: Id, arrays: &FxHashMap<Id, Id>) {
    let variable = |module: &Module, index| place::root(module, module.operand(id, index));
    match module[id].op {
        Op::AllocateNodePayloadsAMDX if module.operands(id).len() == 4 => {
            module[id].ty = module[variable(module, 3)].ty;
            let operands = module.operands(id)[..3].to_vec();
            module.set_operands(id, &operands);
        }
        // The extension asks for the type itself, but `spirv-val` refuses that, and DXC gives a value.
        Op::IsNodePayloadValidAMDX if let Some(&array) = arrays.get(&variable(module, 0)) => {
            module.operands_mut(id)[0] = module.undef(array).into();
        }
        Op::CopyObject if module.class_of(id) == Some(CLASS) => {
            module[id].ty = module[module.operand(id, 0)].ty;
        }
        _ => {}
    }
}

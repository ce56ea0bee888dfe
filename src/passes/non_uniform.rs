//! Marks the accesses to descriptors whose index is not uniform, as Vulkan requires.
//!
//! HLSL marks only the index. What is computed from it, or stored and loaded again, is not uniform either.

use rustc_hash::FxHashMap;

use super::{place, table::Table};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Flags, Function, Id, Joins, Module},
};

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let mut pending: Vec<Id> = module
        .ids()
        .filter(|&id| module[id].flags.contains(Flags::NON_UNIFORM))
        .collect();
    if pending.is_empty() {
        return;
    }
    let flows = flows(module, functions);
    let mut varies = Table::default();
    while let Some(value) = pending.pop() {
        if !varies.set(value, true) {
            let first = flows.partition_point(|flow| flow.0 < value);
            pending.extend(
                flows[first..]
                    .iter()
                    .take_while(|flow| flow.0 == value)
                    .map(|flow| flow.1),
            );
        }
    }
    for function in functions {
        function.body.for_each_inst(&mut |id| {
            if varies.get(id) && names_varying_descriptor(module, id, &varies) {
                module[id].flags |= Flags::NON_UNIFORM;
            }
        });
    }
}

/// Each value with one that is made from it, sorted.
fn flows(module: &Module, functions: &mut [Function]) -> Vec<(Id, Id)> {
    let mut flows = Vec::new();
    let parameters: FxHashMap<_, _> = functions
        .iter()
        .map(|function| (function.id, function.parameters.clone()))
        .collect();
    for function in functions {
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                flows.extend(values.iter().copied().zip(phis.iter().copied()))
            });
        function.body.for_each_region(&mut |region| {
            if let Exit::Return(Some(value)) = region.exit {
                flows.push((value, function.id));
            }
        });
        function.body.for_each_inst(&mut |id| match module[id].op {
            Op::Store => {
                let root = place::root(module, module.operand(id, 0));
                if matches!(
                    module.global_class(root),
                    None | Some(StorageClass::Private)
                ) {
                    flows.push((module.operand(id, 1), root));
                }
            }
            op => {
                flows.extend(module.id_operands(id).map(|operand| (operand, id)));
                if op == Op::FunctionCall
                    && let Some(parameters) = parameters.get(&module.operand(id, 0))
                {
                    flows.extend(
                        module
                            .id_operands(id)
                            .skip(1)
                            .zip(parameters.iter().copied()),
                    );
                }
            }
        });
    }
    flows.sort_unstable();
    flows
}

/// Operands are marked before their users.
fn names_varying_descriptor(module: &Module, id: Id, varies: &Table<bool>) -> bool {
    let is_marked = |value: Id| module[value].flags.contains(Flags::NON_UNIFORM);
    let is_descriptor = |value: Id| {
        module
            .global_class(place::root(module, value))
            .is_some_and(StorageClass::holds_descriptors)
    };
    match module[id].op {
        Op::AccessChain | Op::InBoundsAccessChain if is_descriptor(id) => {
            let base = module.operand(id, 0);
            let picks_one =
                module[base].op == Op::Variable && module.is_array(module.pointee(base));
            is_marked(base)
                || picks_one
                    && module
                        .id_operands(id)
                        .nth(1)
                        .is_some_and(|index| varies.get(index))
        }
        Op::Load => {
            let pointer = module.operand(id, 0);
            is_marked(pointer)
                && module.global_class(place::root(module, pointer))
                    == Some(StorageClass::UniformConstant)
        }
        Op::Image | Op::ImageTexelPointer => is_marked(module.operand(id, 0)),
        Op::SampledImage => module.id_operands(id).any(is_marked),
        _ => false,
    }
}

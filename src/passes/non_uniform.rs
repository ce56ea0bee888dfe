//! Marks the accesses to descriptors whose index is not uniform, as Vulkan requires.
//!
//! HLSL marks only the index. What is computed from it, or stored and loaded again, is not uniform
//! either.

use rustc_hash::FxHashMap;

use super::{graph::Graph, place};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Flags, Function, Id, Joins, Module},
};

pub fn run(module: &mut Module, functions: &mut [Function]) {
    let mut marked = module
        .ids()
        .filter(|&id| module[id].flags.contains(Flags::NON_UNIFORM))
        .peekable();
    if marked.peek().is_none() {
        return;
    }
    let mut varies = flows(module, functions);
    marked.for_each(|id| varies.reach(id));
    varies.spread(|_, _| {});
    for function in functions {
        function.body.for_each_inst(&mut |id| {
            if varies.is_reached(id) && names_varying_descriptor(module, id, &varies) {
                module[id].flags |= Flags::NON_UNIFORM;
            }
        });
    }
}

/// From each value to those that are made from it.
fn flows(module: &Module, functions: &mut [Function]) -> Graph {
    let mut flows = Graph::new(module.bound());
    let parameters: FxHashMap<_, _> = functions
        .iter()
        .map(|function| (function.id, function.parameters.clone()))
        .collect();
    for function in functions {
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                values
                    .iter()
                    .zip(phis)
                    .for_each(|(&value, &phi)| flows.link(value, phi))
            });
        function.body.for_each_region(&mut |region| {
            if let Exit::Return(Some(value)) = region.exit {
                flows.link(value, function.id);
            }
        });
        function.body.for_each_inst(&mut |id| match module[id].op {
            Op::Store => {
                let root = place::root(module, module.operand(id, 0));
                if matches!(
                    module.global_class(root),
                    None | Some(StorageClass::Private)
                ) {
                    flows.link(module.operand(id, 1), root);
                }
            }
            op => {
                module
                    .id_operands(id)
                    .for_each(|operand| flows.link(operand, id));
                if op == Op::FunctionCall
                    && let Some(parameters) = parameters.get(&module.operand(id, 0))
                {
                    for (argument, &parameter) in module.id_operands(id).skip(1).zip(parameters) {
                        flows.link(argument, parameter);
                    }
                }
            }
        });
    }
    flows
}

/// Operands are marked before their users.
fn names_varying_descriptor(module: &Module, id: Id, varies: &Graph) -> bool {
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
                        .is_some_and(|index| varies.is_reached(index))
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

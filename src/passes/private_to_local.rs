//! Turns `Private` variables that only entry points use into `Function` variables, which can be
//! promoted.
//!
//! An invocation runs one entry point, so each that uses a variable gets one of its own.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{analyses::Analyses, call_graph::CallGraph, place, table::Table};
use crate::{
    codes::{Op, StorageClass},
    ir::{Function, Id, Module, Node},
};

pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) {
    let is_private = |module: &Module, id| module.global_class(id) == Some(StorageClass::Private);
    let mut moves = Table::default();
    let mut candidates = module
        .ids()
        .filter(|&id| is_private(module, id) && analyses.selects(module, id))
        .peekable();
    if candidates.peek().is_none() {
        return;
    }
    candidates.for_each(|id| _ = moves.set(id, true));
    let mut runs_once = Table::default();
    for entry_point in &module.entry_points {
        runs_once.set(entry_point.function, true);
    }
    let calls = CallGraph::new(module, functions).calls.concat();
    let mut pin_operands = |id| {
        let roots = module.id_operands(id).map(|it| place::root(module, it));
        for root in roots.filter(|&root| is_private(module, root)) {
            moves.set(root, false);
        }
    };
    for (call, callee) in calls {
        runs_once.set(functions[callee].id, false);
        pin_operands(call);
    }
    for function in functions.iter().filter(|it| !runs_once.get(it.id)) {
        function.body.for_each_inst(&mut pin_operands);
    }
    for function in functions
        .iter_mut()
        .filter(|function| runs_once.get(function.id))
    {
        localise(module, function, &moves);
    }
    module.retain_listed(|_, id| !moves.get(id));
}

fn localise(module: &mut Module, function: &mut Function, moves: &Table<bool>) {
    let mut locals = IndexMap::<Id, Id, FxBuildHasher>::default();
    function.body.for_each_inst(&mut |id| {
        if !module.id_operands(id).any(|operand| moves.get(operand)) {
            return;
        }
        for index in 0..module.operands(id).len() {
            if let Some(private) = module.operands(id)[index]
                .id()
                .filter(|&operand| moves.get(operand))
            {
                let local = locals
                    .entry(private)
                    .or_insert_with(|| module.local_like(private, module.pointee(private)));
                module.operands_mut(id)[index] = (*local).into();
            }
        }
    });
    let initialisers = locals.iter().filter_map(|(&private, &local)| {
        let value = module.id_operands(private).next()?;
        Some(Node::Inst(module.add(
            Op::Store,
            None,
            &[local.into(), value.into()],
            module[private].span,
        )))
    });
    function.body.nodes.splice(..0, initialisers);
    function.variables.extend(locals.values());
}

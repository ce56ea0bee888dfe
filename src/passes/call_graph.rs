//! The call graph, which has no cycles.

use rustc_hash::FxHashMap;

use crate::{
    codes::Op,
    ir::{Function, Id, Module},
};

/// Functions are named by their place in the module's list.
pub struct CallGraph {
    index: FxHashMap<Id, usize>,
    /// The calls in each function, with their callees.
    pub calls: Vec<Vec<(Id, usize)>>,
    /// The functions that are entered or named other than by a call, and so must stay.
    pub is_root: Vec<bool>,
    /// The functions that the roots reach, each before those that it calls.
    pub order: Vec<usize>,
}

impl CallGraph {
    pub fn new(module: &Module, functions: &[Function]) -> Self {
        let index: FxHashMap<_, _> = functions
            .iter()
            .map(|function| function.id)
            .zip(0..)
            .collect();
        let mut is_root = vec![false; functions.len()];
        let mut name = |id: Id| {
            if module[id].op == Op::Function
                && let Some(&named) = index.get(&id)
            {
                is_root[named] = true;
            }
        };
        module
            .entry_points
            .iter()
            .for_each(|entry_point| name(entry_point.function));
        module.globals.iter().copied().for_each(&mut name);
        let mut calls = vec![Vec::new(); functions.len()];
        for (function, calls) in functions.iter().zip(&mut calls) {
            function.body.for_each_inst(&mut |id| match module[id].op {
                Op::FunctionCall => calls.extend(
                    index
                        .get(&module.operand(id, 0))
                        .map(|&callee| (id, callee)),
                ),
                // Only extensions take functions as operands.
                op if op > Op::PtrDiff => module.id_operands(id).for_each(&mut name),
                _ => {}
            });
        }
        let order = callers_first(&calls, &is_root);
        Self {
            index,
            calls,
            is_root,
            order,
        }
    }

    pub fn callee(&self, module: &Module, id: Id) -> Option<usize> {
        (module[id].op == Op::FunctionCall)
            .then(|| self.index.get(&module.operand(id, 0)).copied())?
    }
}

fn callers_first(calls: &[Vec<(Id, usize)>], is_root: &[bool]) -> Vec<usize> {
    let mut seen = vec![false; calls.len()];
    let mut stack: Vec<_> = (0..calls.len())
        .filter(|&function| is_root[function])
        .map(|root| (root, false))
        .collect();
    let mut order = Vec::new();
    while let Some((function, is_done)) = stack.pop() {
        if is_done {
            order.push(function);
        } else if !std::mem::replace(&mut seen[function], true) {
            stack.push((function, true));
            stack.extend(calls[function].iter().map(|&(_, callee)| (callee, false)));
        }
    }
    order.reverse();
    order
}

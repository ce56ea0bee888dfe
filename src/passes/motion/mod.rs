//! Code motion: runs pure instructions less often, by moving them before, out of or into constructs.
//!
//! A move can make values wait in registers, and a GPU runs fewer waves of a shader that needs more
//! of those. So each kind of move is tried on a copy, and kept only if the function needs no more.

mod hoist;
mod licm;
mod pressure;
mod sink;

use super::{effects::Effects, table::Replacements};
use crate::ir::{Function, Module, Node, Region};

/// The registers that an invocation can have on today's GPUs before fewer waves fit.
const FREE_REGISTERS: usize = 32;

pub fn run(module: &mut Module, functions: &mut [Function], effects: &Effects) {
    for Function { body, .. } in functions {
        if !body.nodes.iter().all(|node| matches!(node, Node::Inst(_))) {
            improve(module, body, effects);
        }
    }
}

fn improve(module: &mut Module, body: &mut Region, effects: &Effects) {
    let none = Replacements::default();
    let budget = pressure::peak(module, body, &none).max(FREE_REGISTERS);
    let mut trial = body.clone();
    if let Some(replaced) = hoist::run(module, &mut trial, effects)
        && pressure::peak(module, &mut trial, &replaced) <= budget
    {
        trial.map_uses(module, |_, value| replaced.resolve(value));
        *body = trial;
    }
    for pass in [licm::run, sink::run] {
        let mut trial = body.clone();
        if pass(module, &mut trial, effects) && pressure::peak(module, &mut trial, &none) <= budget
        {
            *body = trial;
        }
    }
}

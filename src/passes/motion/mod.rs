//! Code motion: runs pure instructions less often, by moving them before, out of or into constructs.
//!
//! A move can make values wait in registers, and a GPU runs fewer waves of a shader that needs more
//! of those. So each kind of move is tried on a copy, and kept only if the shader needs no more.

mod hoist;
mod licm;
mod pressure;
mod sink;

use std::mem::take;

use super::{effects::Effects, table::Replacements};
use crate::ir::{Function, Module, Node, Region};
use pressure::Pressure;

pub fn run(module: &mut Module, functions: &mut [Function], effects: &Effects) {
    let mut bodies: Vec<Region> = functions.iter_mut().map(|it| take(&mut it.body)).collect();
    let (mut has_branches, mut has_loops) = (false, false);
    for body in &bodies {
        body.for_each_region(&mut |region| {
            for node in region.constructs() {
                has_branches |= matches!(node, Node::If(_));
                has_loops |= matches!(node, Node::Loop(_));
            }
        });
    }
    let mut pressure = Pressure::default();
    if has_branches {
        let mut trial = bodies.clone();
        if let Some(replaced) = hoist::run(module, &mut trial, effects)
            && pressure.allows(module, &mut bodies, &mut trial, &replaced)
        {
            bodies = trial;
            for body in &mut bodies {
                body.map_uses(module, |_, value| replaced.resolve(value));
            }
        }
    }
    for (pass, applies) in [licm::run, sink::run]
        .into_iter()
        .zip([has_loops, has_branches])
    {
        if let Some(mut trial) = applies.then(|| bodies.clone())
            && pass(module, &mut trial, effects)
            && pressure.allows(module, &mut bodies, &mut trial, &Replacements::default())
        {
            bodies = trial;
        }
    }
    for (function, body) in functions.iter_mut().zip(bodies) {
        function.body = body;
    }
}

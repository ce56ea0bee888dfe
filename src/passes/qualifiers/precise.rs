//! Decorates all float arithmetic that feeds a `precise` value with `NoContraction`.
//!
//! Runs after optimisation, which is exact anyway, so that a function's other calls stay free.

use super::{find, flow::Flow, is_mark, remove_marks};
use crate::ir::{Flags, Function, Module};

/// Afterwards there are no marks.
pub fn run(module: &mut Module, functions: &mut [Function]) {
    let marks = find(functions, |id| is_mark(module, id, Flags::PRECISE));
    let feeds = Flow::new(module, functions).backwards(&marks, |_| true);
    for id in find(functions, |id| {
        feeds.is_reached(id) && module.is_contractible(id)
    }) {
        module[id].flags |= Flags::NO_CONTRACTION;
    }
    remove_marks(module, functions, Flags::PRECISE);
}

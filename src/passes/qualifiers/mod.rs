//! Makes qualifiers follow values, through variables, members, arguments and results.
//!
//! Lowering puts a *mark* where the source states a qualifier: an `OpCopyObject` with one of
//! [`Flags::MARKS`], which the other passes keep and do not look through. Each pass here spreads
//! one kind of mark along the [`flow::Flow`] of values, and decorates what SPIR-V wants decorated.
//!
//! | Mark | Spreads | Decorates |
//! |---|---|---|
//! | `NON_UNIFORM` | Forwards | Accesses to the descriptors that it indexes |
//! | `PRECISE` | Backwards | Float arithmetic |
//! | `COHERENT` | Backwards, then forwards | The memory, then each access to it |

pub mod coherent;
mod flow;
pub mod non_uniform;
pub mod precise;

use crate::{
    codes::Op,
    ir::{Flags, Function, Id, Module, Node},
};

fn is_mark(module: &Module, id: Id, mark: Flags) -> bool {
    module[id].op == Op::CopyObject && module[id].flags.contains(mark)
}

/// The instructions of the functions' bodies that pass a test.
fn find(functions: &[Function], test: impl Fn(Id) -> bool) -> Vec<Id> {
    let mut found = Vec::new();
    for function in functions {
        function
            .body
            .for_each_inst(&mut |id| found.extend(Some(id).filter(|&id| test(id))));
    }
    found
}

/// Replaces each mark of one kind with the value that it marks.
fn remove_marks(module: &mut Module, functions: &mut [Function], mark: Flags) {
    let unmarked = |module: &Module, mut value: Id| {
        while is_mark(module, value, mark) {
            value = module.operand(value, 0);
        }
        value
    };
    for Function { body, .. } in functions {
        body.map_uses(module, unmarked);
        body.for_each_region_mut(&mut |region| {
            region
                .nodes
                .retain(|node| !matches!(*node, Node::Inst(id) if is_mark(module, id, mark)))
        });
    }
}

//! Forwards loads from a local copy of a constant or read-only array to the array itself.
//!
//! An array that is indexed by a value cannot be promoted. But if it is written only once, with a
//! constant or with a read-only variable, no invocation needs a copy of its own.

use rustc_hash::FxHashMap;

use super::{
    effects::{Effects, Memory},
    place::{self, Place},
    table::Table,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Function, Id, Module, Node, Operand},
};

#[derive(Clone, Copy, Default)]
enum Written {
    #[default]
    Never,
    Once(Id),
    Otherwise,
}

/// Returns whether any variable was replaced.
pub fn run(module: &mut Module, functions: &mut [Function]) -> bool {
    let effects = Effects::new(module);
    let (mut written, mut tables) = (Table::default(), FxHashMap::default());
    let mut originals = FxHashMap::default();
    for function in functions
        .iter_mut()
        .filter(|function| !function.variables.is_empty())
    {
        function
            .body
            .for_each_inst(&mut |id| note_writes(module, id, &mut written));
        let (known, mut prologue) = (originals.len(), Vec::new());
        for &variable in &function.variables {
            let Written::Once(value) = written.get(variable) else {
                continue;
            };
            let original = match module.is_constant(value) {
                true => Some(*tables.entry(value).or_insert_with(|| table(module, value))),
                false => read_only_source(module, &effects, value, &mut prologue),
            };
            originals.extend(original.map(|original| (variable, original)));
        }
        if originals.len() == known {
            continue;
        }
        // The store is left to the dead-code pass, and the types of pointers to the simplifier.
        function.body.for_each_inst(&mut |id| {
            if module[id].op != Op::Store {
                module.map_operands(id, |operand| {
                    originals.get(&operand).copied().unwrap_or(operand)
                });
            }
        });
        function.body.nodes.splice(..0, prologue);
    }
    !originals.is_empty()
}

fn note_writes(module: &Module, id: Id, written: &mut Table<Written>) {
    let op = module[id].op;
    if op == Op::Load || place::derives_pointer(module, id) {
        return;
    }
    for (operand, position) in module.id_operands(id).zip(0..) {
        let root = place::root(module, operand);
        if module[root].op == Op::Variable {
            let is_first = matches!(written.get(root), Written::Never)
                && (op, position, operand) == (Op::Store, 0, root);
            written.set(
                root,
                if is_first {
                    Written::Once(module.operand(id, 1))
                } else {
                    Written::Otherwise
                },
            );
        }
    }
}

fn table(module: &mut Module, constant: Id) -> Id {
    let class = StorageClass::Private;
    let variable = module.variable(class, module.type_of(constant), Default::default());
    module.set_operands(variable, &[class.0.into(), constant.into()]);
    variable
}

/// A pointer to what `value` was loaded from, which holds anywhere in the function.
fn read_only_source(
    module: &mut Module,
    effects: &Effects,
    mut value: Id,
    prologue: &mut Vec<Node>,
) -> Option<Id> {
    // The simplifier converts what is read through the pointer, if its layout is another.
    let mut path = Vec::new();
    while matches!(module[value].op, Op::CopyLogical | Op::CompositeExtract) {
        path.extend(
            module
                .operands(value)
                .iter()
                .rev()
                .filter_map(|index| index.literal()),
        );
        value = module.operand(value, 0);
    }
    if module[value].op != Op::Load || effects.accessed(module, value) != Memory::ReadOnly {
        return None;
    }
    let pointer = module.operand(value, 0);
    let Place { root, mut indices } = Place::of(module, pointer);
    indices.extend(path.into_iter().rev().map(|index| module.uint(index)));
    if module.global_class(root).is_none()
        || !indices.iter().all(|&index| module.is_constant(index))
    {
        return None;
    }
    if indices.is_empty() {
        return Some(root);
    }
    let operands: Vec<_> = [root].into_iter().chain(indices).map(Operand::Id).collect();
    let chain = module.add(
        Op::AccessChain,
        module[pointer].ty,
        &operands,
        module[pointer].span,
    );
    prologue.push(Node::Inst(chain));
    Some(chain)
}

//! Follows each store to a local that has setters with a call of the setter for that part.
//!
//! The local stands for a mesh shader's outputs, which are a variable for each member. Runs first,
//! while the stores are those of the source. Afterwards the local is like any other.

use rustc_hash::FxHashSet;

use super::{
    inline::{self, Optional, Policy},
    place::{self, Place},
};
use crate::{
    codes::Op,
    ir::{Function, Id, Module, Node, Operand, Setter},
    source::Diagnostics,
};

pub fn run(module: &mut Module, functions: &mut Vec<Function>, diagnostics: &mut Diagnostics) {
    let policy = Policy {
        optional: Optional::None,
        legalises: true,
    };
    inline::run(module, functions, policy);
    let setters = std::mem::take(&mut module.setters);
    let is_setter = |id: Id| setters.iter().any(|setter| setter.function == id);
    module.globals.retain(|&id| !is_setter(id));
    let variables: FxHashSet<Id> = setters.iter().map(|setter| setter.variable).collect();
    let mut refused = Vec::new();
    for function in functions {
        function.body.for_each_region_mut(&mut |region| {
            for node in std::mem::take(&mut region.nodes) {
                if let Node::Inst(id) = node
                    && may_write(module, id, &variables)
                    && call_setter(module, id, &setters, &mut region.nodes).is_none()
                {
                    refused.push(module[id].span);
                }
                region.nodes.push(node);
            }
        });
    }
    refused.dedup();
    for span in refused {
        diagnostics.error(
            span,
            "a mesh's outputs are written one vertex or primitive at a time, \
             and arrays of structs in them at constant indices",
        );
    }
}

/// Whether a function may be given a local that has setters, so that it must be inlined.
pub fn may_receive(module: &Module, function: &Function) -> bool {
    let is_like = |&parameter: &Id| {
        let mut setters = module.setters.iter();
        setters.any(|setter| module[setter.variable].ty == module[parameter].ty)
    };
    function.parameters.iter().any(is_like)
}

fn may_write(module: &Module, id: Id, variables: &FxHashSet<Id>) -> bool {
    let mut roots = module.id_operands(id).map(|it| place::root(module, it));
    module[id].op != Op::Load
        && !place::derives_pointer(module, id)
        && roots.any(|root| variables.contains(&root))
}

/// None if `store` is something else than a store, or if its part has no setter.
fn call_setter(
    module: &mut Module,
    store: Id,
    setters: &[Setter],
    nodes: &mut Vec<Node>,
) -> Option<()> {
    if module[store].op != Op::Store {
        return None;
    }
    let Place { root, indices } = Place::of(module, module.operand(store, 0));
    let fits = |(&due, &index): (&Option<u32>, &Id)| {
        due.is_none_or(|due| module.constant_bits(index) == Some(due.into()))
    };
    let setter = setters.iter().find(|setter| {
        setter.variable == root
            && setter.path.len() == indices.len()
            && setter.path.iter().zip(&indices).all(fits)
    })?;
    let (span, uint) = (module[store].span, module.int_type(32, false));
    let mut operands: Vec<Operand> = vec![setter.function.into()];
    for (_, &index) in (setter.path.iter().zip(&indices)).filter(|(due, _)| due.is_none()) {
        let conversion = match module.integer(module.type_of(index))? {
            (32, false) => None,
            (32, true) => Some(Op::Bitcast),
            _ => Some(Op::UConvert),
        };
        let convert = |op| module.append(nodes, op, Some(uint), &[index.into()], span);
        operands.push(conversion.map_or(index, convert).into());
    }
    operands.push(module.operands(store)[1]);
    let void = module.void_type();
    module.append(nodes, Op::FunctionCall, Some(void), &operands, span);
    Some(())
}

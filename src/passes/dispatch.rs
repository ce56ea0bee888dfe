//! Turns a use of one of a list of different resources into a switch with a use of each.
//!
//! Vulkan can index only one array of descriptors, and HLSL any array that holds resources.

use smallvec::{SmallVec, smallvec};

use super::{place::OpaqueTypes, table::Table};
use crate::{
    codes::Op,
    ir::{Case, Exit, Function, Id, Module, Node, Operand, Region, Switch, Values},
    source::limits,
};

struct Dispatcher<'a> {
    module: &'a mut Module,
    opaque: &'a OpaqueTypes,
    /// For each handle that is made from an element of a list, the instruction that picks the
    /// element.
    picks: Table<Option<Id>>,
    changed: bool,
}

/// Returns whether anything changed. A use of two such lists takes two runs.
pub fn run(module: &mut Module, functions: &mut [Function], opaque: &OpaqueTypes) -> bool {
    let mut dispatcher = Dispatcher {
        module,
        opaque,
        picks: Table::default(),
        changed: false,
    };
    for function in functions {
        dispatcher.region(&mut function.body);
    }
    dispatcher.changed
}

impl Dispatcher<'_> {
    fn region(&mut self, region: &mut Region) {
        for node in &mut region.nodes {
            match *node {
                Node::Inst(id) => {
                    if let Some(switch) = self.inst(id) {
                        *node = Node::Switch(Box::new(switch));
                        self.changed = true;
                    }
                }
                _ => {
                    for inner in node.regions_mut() {
                        self.region(inner);
                    }
                }
            }
        }
    }

    fn inst(&mut self, id: Id) -> Option<Switch> {
        let module = &*self.module;
        let mut pick = module
            .id_operands(id)
            .find_map(|operand| self.picks.get(operand));
        if module[id]
            .ty
            .is_some_and(|ty| self.opaque.holds_handle(module, ty))
        {
            if module[id].op == Op::VectorExtractDynamic {
                pick = pick.or(Some(id));
            }
            self.picks.set(id, pick);
            return None;
        }
        self.switch(id, pick?)
    }

    /// The last element also serves an index that is out of range.
    fn switch(&mut self, user: Id, pick: Id) -> Option<Switch> {
        let count = self
            .module
            .part_count(self.module.type_of(self.module.operand(pick, 0)))?;
        if self.module.bound() + count as usize > limits::EXPANDED_INSTRUCTIONS {
            return None;
        }
        let has_value = self.module[user]
            .ty
            .is_some_and(|ty| self.module[ty].op != Op::TypeVoid);
        let cases = (0..count).map(|element| {
            let mut body = Region::default();
            let value = self.specialise(user, pick, element, &mut body.nodes);
            body.exit = Exit::Break(has_value.then_some(value).into_iter().collect());
            Case {
                values: smallvec![element.into()],
                is_default: element + 1 == count,
                body,
                ..Case::default()
            }
        });
        let cases = cases.collect();
        self.module.rewrite(user, Op::Phi, &[]);
        let results: Values = has_value.then_some(user).into_iter().collect();
        Some(Switch {
            selector: self.module.operand(pick, 1),
            control: 0,
            initial: self.module.undefs(&results),
            cases,
            results,
        })
    }

    /// Appends a copy of `id`, and of what leads to it from `pick`, for one element.
    fn specialise(&mut self, id: Id, pick: Id, element: u32, nodes: &mut Vec<Node>) -> Id {
        let mut operands: SmallVec<[Operand; 8]> = self.module.operands(id).into();
        for operand in &mut operands {
            if let Operand::Id(value) = operand
                && self.picks.get(*value) == Some(pick)
            {
                *value = self.specialise(*value, pick, element, nodes);
            }
        }
        let copy = self.module.add_like(id, &operands);
        if id == pick {
            self.module
                .rewrite(copy, Op::CompositeExtract, &[operands[0], element.into()]);
        }
        nodes.push(Node::Inst(copy));
        copy
    }
}

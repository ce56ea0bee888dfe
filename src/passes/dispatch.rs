//! Turns a use of one of a list of different resources into a switch with a use of each.
//!
//! Vulkan can index only one array of descriptors, and HLSL any array that holds resources.
//! Derivatives are undefined in a divergent branch, so there they are taken before the switch.

use smallvec::{SmallVec, smallvec};

use super::{
    analyses::Analyses,
    divergence::Divergence,
    gradients,
    place::{self, OpaqueTypes},
    table::Table,
};
use crate::{
    codes::Op,
    ir::{Case, Exit, Function, Id, Joins, Module, Node, Operand, Region, Switch, Values},
    source::limits,
};

struct Dispatcher<'a> {
    module: &'a mut Module,
    opaque: &'a OpaqueTypes,
    divergence: Divergence,
    /// For each handle that is made from an element of a list, the instruction that picks the
    /// element.
    picks: Table<Option<Id>>,
    /// The values that are passed to phis.
    passed: Table<bool>,
    changed: bool,
}

/// Returns whether anything changed. A use of two such lists takes two runs.
///
/// Each case takes its own handle from the descriptor. DCE must remove the list's before GVN can
/// put them in their place.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let mut dispatcher = Dispatcher {
        divergence: Divergence::new(module, functions, &analyses.effects),
        module,
        opaque: &analyses.opaque,
        picks: Table::default(),
        passed: Table::default(),
        changed: false,
    };
    for function in functions {
        function
            .body
            .for_each_edge(Joins::default(), &mut |_, values| {
                values
                    .iter()
                    .for_each(|&value| _ = dispatcher.passed.set(value, true))
            });
        dispatcher.region(&mut function.body);
    }
    dispatcher.changed
}

impl Dispatcher<'_> {
    fn region(&mut self, region: &mut Region) {
        for mut node in std::mem::take(&mut region.nodes) {
            for inner in node.regions_mut() {
                self.region(inner);
            }
            if let Node::Inst(id) = node
                && let Some(pick) = self.used_pick(id)
                && let Some(switch) = self.switch(id, pick, &mut region.nodes)
            {
                node = Node::Switch(Box::new(switch));
                self.changed = true;
            }
            region.nodes.push(node);
        }
    }

    /// The pick that `id` is a final use of. If it only makes another handle, that is noted.
    fn used_pick(&mut self, id: Id) -> Option<Id> {
        let module = &*self.module;
        let pick = module
            .id_operands(id)
            .find_map(|operand| self.picks.get(operand));
        if !self.opaque.is_handle(module, id) {
            return pick;
        }
        let own = (module[id].op == Op::VectorExtractDynamic).then_some(id);
        // A phi can take only a handle or another phi, which the switch makes of it.
        if self.passed.get(id) {
            return pick.or(own);
        }
        self.picks.set(id, pick.or(own));
        None
    }

    /// The last element also serves an index that is out of range.
    fn switch(&mut self, user: Id, pick: Id, before: &mut Vec<Node>) -> Option<Switch> {
        let [list, selector] = [0, 1].map(|index| self.module.operand(pick, index));
        let count = self.module.part_count(self.module.type_of(list))?;
        if self.module.bound() + count as usize > limits::EXPANDED_INSTRUCTIONS {
            return None;
        }
        let is_defined = |&element: &u32| {
            self.listed(pick, element)
                .is_none_or(|handle| self.module[handle].op != Op::Undef)
        };
        let elements: Vec<u32> = (0..count).filter(is_defined).collect();
        let &last = elements.last()?;
        // What cannot take gradients runs for every element, and the switch only picks a result.
        let is_hoisted = self.module[user].op.takes_derivatives()
            && self.divergence.is_divergent(selector)
            && gradients::make_explicit(self.module, user, before).is_none();
        if is_hoisted
            && !elements
                .iter()
                .all(|&element| self.is_always_valid(pick, element))
        {
            return None;
        }
        let has_value = self.module[user]
            .ty
            .is_some_and(|ty| self.module[ty].op != Op::TypeVoid);
        let cases = elements.into_iter().map(|element| {
            let mut body = Region::default();
            let nodes = if is_hoisted {
                &mut *before
            } else {
                &mut body.nodes
            };
            let value = self.specialise(user, pick, element, nodes);
            body.exit = Exit::Break(has_value.then_some(value).into_iter().collect());
            Case {
                values: smallvec![element.into()],
                is_default: element == last,
                body,
                ..Case::default()
            }
        });
        let cases = cases.collect();
        self.module.rewrite(user, Op::Phi, &[]);
        let results: Values = has_value.then_some(user).into_iter().collect();
        Some(Switch {
            selector,
            control: 0,
            initial: self.module.undefs(&results),
            cases,
            results,
        })
    }

    /// An element of a pick's list, if that is spelled out.
    fn listed(&self, pick: Id, element: u32) -> Option<Id> {
        let list = self.module.operand(pick, 0);
        (self.module[list].op == Op::CompositeConstruct)
            .then(|| self.module.operand(list, element as usize))
    }

    /// The pointer that a handle is, or is loaded from.
    fn address(&self, handle: Id) -> Id {
        match self.module[handle].op {
            Op::Load => self.module.operand(handle, 0),
            _ => handle,
        }
    }

    /// A computed index may be in range only where its element is chosen.
    fn is_always_valid(&self, pick: Id, element: u32) -> bool {
        self.listed(pick, element).is_some_and(|handle| {
            let place = place::Place::of(self.module, self.address(handle));
            place
                .indices
                .iter()
                .all(|&index| self.module.is_constant(index))
        })
    }

    /// Appends a copy of `id`, and of what leads to it from `pick`, for one element.
    fn specialise(&mut self, id: Id, pick: Id, element: u32, nodes: &mut Vec<Node>) -> Id {
        if id == pick
            && let Some(handle) = self.listed(pick, element)
            && self
                .module
                .is_descriptor(place::root(self.module, self.address(handle)))
        {
            return self.rematerialise(handle, nodes);
        }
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

    /// Appends a copy of the way from a descriptor variable to a handle.
    fn rematerialise(&mut self, handle: Id, nodes: &mut Vec<Node>) -> Id {
        if self.module.is_descriptor(handle) {
            return handle;
        }
        let mut operands: SmallVec<[Operand; 8]> = self.module.operands(handle).into();
        operands[0] = self
            .rematerialise(self.module.operand(handle, 0), nodes)
            .into();
        let copy = self.module.add_like(handle, &operands);
        nodes.push(Node::Inst(copy));
        copy
    }
}

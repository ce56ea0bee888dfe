//! Turns a choice between resource handles into a choice between indices.
//!
//! Vulkan has no phi of handles. But if all that reach one come from the same variable, the phi can
//! carry the index into it, and the handle can be taken from the variable afterwards.

use rustc_hash::FxHashMap;

use super::place::{OpaqueTypes, Place};
use crate::{
    codes::Op,
    ir::{Function, Id, Joins, Module, Node, Region, Values},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Undefined,
    /// The variable or one element of it, or else what is loaded from that.
    Descriptor {
        variable: Id,
        is_element: bool,
        is_loaded: bool,
    },
    Several,
}

struct Chooser<'a> {
    module: &'a mut Module,
    origins: FxHashMap<Id, Origin>,
    /// The index that stands for each handle: a new phi, or a cast that follows the handle.
    indices: FxHashMap<Id, Id>,
}

/// Returns whether anything changed.
pub fn run(module: &mut Module, functions: &mut [Function], opaque: &OpaqueTypes) -> bool {
    let mut changed = false;
    for function in functions {
        let mut edges = Vec::new();
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                let pairs = phis.iter().copied().zip(values.iter().copied());
                edges.extend(
                    pairs.filter(|&(phi, _)| opaque.holds_handle(module, module.type_of(phi))),
                );
            });
        let mut chooser = Chooser {
            module,
            origins: FxHashMap::default(),
            indices: FxHashMap::default(),
        };
        chooser.find_origins(&edges);
        if edges.iter().any(|&(phi, _)| chooser.is_resolved(phi)) {
            changed = true;
            function
                .body
                .for_each_edge(Joins::default(), &mut |phis, values| {
                    chooser.pass_indices(phis, values)
                });
            function
                .body
                .for_each_region_mut(&mut |region| chooser.rewrite(region));
        }
    }
    changed
}

impl Chooser<'_> {
    fn without_copies(&self, mut value: Id) -> Id {
        while self.module[value].op == Op::CopyObject {
            value = self.module.operand(value, 0);
        }
        value
    }

    /// Where a handle comes from, and its index there.
    fn origin(&self, value: Id) -> (Origin, Option<Id>) {
        let (module, value) = (&*self.module, self.without_copies(value));
        let is_loaded = module[value].op == Op::Load;
        let place = Place::of(
            module,
            if is_loaded {
                module.operand(value, 0)
            } else {
                value
            },
        );
        let origin = match module[value].op {
            Op::Undef | Op::ConstantNull => Origin::Undefined,
            Op::Phi => self
                .origins
                .get(&value)
                .copied()
                .unwrap_or(Origin::Undefined),
            _ if place.indices.len() <= 1
                && module
                    .global_class(place.root)
                    .is_some_and(|class| class.holds_descriptors()) =>
            {
                Origin::Descriptor {
                    variable: place.root,
                    is_element: !place.indices.is_empty(),
                    is_loaded,
                }
            }
            _ => Origin::Several,
        };
        (origin, place.indices.first().copied())
    }

    /// A phi's origin changes at most twice, and only then are the edges from it looked at again.
    fn find_origins(&mut self, edges: &[(Id, Id)]) {
        let mut leaving = FxHashMap::<Id, Vec<(Id, Id)>>::default();
        for &edge in edges {
            leaving
                .entry(self.without_copies(edge.1))
                .or_default()
                .push(edge);
        }
        let mut pending = edges.to_vec();
        while let Some((phi, value)) = pending.pop() {
            let origin = match (self.origin(phi).0, self.origin(value).0) {
                (_, Origin::Undefined) | (Origin::Several, _) => continue,
                (Origin::Undefined, found) => found,
                (known, found) if known == found => continue,
                _ => Origin::Several,
            };
            self.origins.insert(phi, origin);
            pending.extend(leaving.get(&phi).into_iter().flatten());
        }
    }

    fn is_resolved(&self, phi: Id) -> bool {
        matches!(self.origins.get(&phi), Some(Origin::Descriptor { .. }))
    }

    fn pass_indices(&mut self, phis: &[Id], values: &mut Values) {
        for (&phi, value) in phis.iter().zip(values) {
            if self.is_resolved(phi) {
                *value = self.index(self.without_copies(*value));
            }
        }
    }

    fn index(&mut self, handle: Id) -> Id {
        let ty = self.module.int_type(32, false);
        let (is_phi, index) = (self.is_resolved(handle), self.origin(handle).1);
        *self.indices.entry(handle).or_insert_with(|| match index {
            _ if is_phi => self.module.phi(ty),
            None => self.module.undef(ty),
            Some(index) => {
                let op = if self.module.width(self.module.type_of(index)) == 32 {
                    Op::Bitcast
                } else {
                    Op::UConvert
                };
                self.module
                    .add(op, Some(ty), &[index.into()], self.module[handle].span)
            }
        })
    }

    fn rewrite(&mut self, region: &mut Region) {
        let mut nodes = Vec::with_capacity(region.nodes.len());
        self.take_handles(&mut region.params, &mut nodes);
        for mut node in std::mem::take(&mut region.nodes) {
            let mut following = Vec::new();
            if let Node::Inst(id) = node {
                let cast = self
                    .indices
                    .get(&id)
                    .filter(|&&index| self.module[index].op != Op::Undef);
                following.extend(cast.copied().map(Node::Inst));
            }
            if let Some(results) = node.results_mut() {
                self.take_handles(results, &mut following);
            }
            nodes.push(node);
            nodes.append(&mut following);
        }
        region.nodes = nodes;
    }

    /// Puts index phis in the place of handle phis, which become the accesses that follow them.
    fn take_handles(&mut self, phis: &mut Values, nodes: &mut Vec<Node>) {
        for phi in phis {
            let Some(&Origin::Descriptor {
                variable,
                is_element,
                is_loaded,
            }) = self.origins.get(phi)
            else {
                continue;
            };
            let index = self.index(*phi);
            let (handle, mut pointer) = (std::mem::replace(phi, index), variable);
            if is_element {
                // The simplifier gives it its type.
                pointer = self.module.add(
                    Op::AccessChain,
                    self.module[variable].ty,
                    &[variable.into(), index.into()],
                    self.module[handle].span,
                );
                nodes.push(Node::Inst(pointer));
            }
            self.module.rewrite(
                handle,
                if is_loaded { Op::Load } else { Op::CopyObject },
                &[pointer.into()],
            );
            nodes.push(Node::Inst(handle));
        }
    }
}

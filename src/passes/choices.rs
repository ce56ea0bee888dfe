//! Turns a phi of resource handles into phis of integers.
//!
//! Vulkan has no phi of handles. But a phi can carry which descriptor variable was chosen and the
//! index into it, and the handle can be taken from the variable afterwards. If there are several
//! variables, it is taken from a list of them, which is left for [`super::dispatch`].

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{
    divergence::Divergence,
    effects::Effects,
    place::{OpaqueTypes, Place},
};
use crate::{
    codes::Op,
    ir::{Flags, Function, Id, Joins, Module, Node, Operand, Region, Values},
};

/// Which choices to resolve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    OneVariable,
    AnyVariables,
}

/// A variable or one element of it, or else what is loaded from that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Descriptor {
    variable: Id,
    is_element: bool,
    is_loaded: bool,
}

/// What a handle may be: a lattice, from its bottom to its top.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Undefined,
    One(Descriptor),
    Several,
    Unknown,
}

/// What stands for a handle: new phis for a phi, else a constant and a cast after the handle.
#[derive(Clone, Copy)]
struct Choice {
    selector: Id,
    index: Id,
}

struct Chooser<'a> {
    module: &'a mut Module,
    among: Among,
    divergence: &'a Divergence,
    /// The handles that reach each phi.
    incoming: FxHashMap<Id, Vec<Id>>,
    origins: FxHashMap<Id, Origin>,
    choices: FxHashMap<Id, Choice>,
    /// A selector is a position here.
    descriptors: IndexSet<Descriptor, FxBuildHasher>,
    /// The phis that are needed as handles, and not only by the phis that are resolved.
    used: FxHashSet<Id>,
}

/// Returns whether anything changed. It makes new types.
pub fn run(
    module: &mut Module,
    functions: &mut [Function],
    opaque: &OpaqueTypes,
    among: Among,
) -> bool {
    let mut has_choices = false;
    for Function { body, .. } in &*functions {
        body.for_each_phi(&mut |phi| has_choices |= opaque.is_handle(module, phi));
    }
    if !has_choices {
        return false;
    }
    for Function { body, .. } in &mut *functions {
        body.isolate_loop_params(module, |module, phi| opaque.is_handle(module, phi));
    }
    let divergence = &Divergence::new(module, functions, &Effects::new(module));
    let mut changed = false;
    for Function { body, .. } in functions {
        let mut edges = Vec::new();
        body.for_each_edge(Joins::default(), &mut |phis, values| {
            let pairs = phis.iter().copied().zip(values.iter().copied());
            edges.extend(pairs.filter(|&(phi, _)| opaque.is_handle(module, phi)));
        });
        let mut chooser = Chooser {
            module,
            among,
            divergence,
            incoming: Default::default(),
            origins: Default::default(),
            choices: Default::default(),
            descriptors: Default::default(),
            used: Default::default(),
        };
        chooser.find_origins(&edges);
        // A list that fed such a phi would only be turned back into a phi.
        if chooser
            .origins
            .values()
            .any(|&origin| origin == Origin::Unknown)
        {
            chooser.among = Among::OneVariable;
        }
        if edges.iter().any(|&(phi, _)| chooser.is_resolved(phi)) {
            changed = true;
            body.for_each_inst(&mut |id| {
                let operands = chooser.module.id_operands(id);
                chooser
                    .used
                    .extend(operands.filter(|it| chooser.origins.contains_key(it)));
            });
            body.for_each_edge(Joins::default(), &mut |phis, values| {
                chooser.pass_choices(phis, values)
            });
            body.for_each_region_mut(&mut |region| chooser.rewrite(region));
        }
    }
    changed
}

impl Chooser<'_> {
    fn without_copies(&self, mut value: Id) -> Id {
        while self.module[value].op == Op::CopyObject && !self.origins.contains_key(&value) {
            value = self.module.operand(value, 0);
        }
        value
    }

    /// Where a handle comes from, and its index there.
    fn origin(&self, value: Id) -> (Origin, Option<Id>) {
        let (module, value) = (&*self.module, self.without_copies(value));
        if let Some(&origin) = self.origins.get(&value) {
            return (origin, None);
        }
        let is_loaded = module[value].op == Op::Load;
        let pointer = if is_loaded {
            module.operand(value, 0)
        } else {
            value
        };
        let place = Place::of(module, pointer);
        let origin = match module[value].op {
            Op::Undef | Op::ConstantNull | Op::Phi => Origin::Undefined,
            _ if place.indices.len() <= 1 && module.is_descriptor(place.root) => {
                Origin::One(Descriptor {
                    variable: place.root,
                    is_element: !place.indices.is_empty(),
                    is_loaded,
                })
            }
            _ => Origin::Unknown,
        };
        (origin, place.indices.first().copied())
    }

    /// A phi's origin rises at most three times, and only then are the edges from it seen again.
    fn find_origins(&mut self, edges: &[(Id, Id)]) {
        let mut leaving = FxHashMap::<Id, Vec<(Id, Id)>>::default();
        for &(phi, value) in edges {
            let value = self.without_copies(value);
            leaving.entry(value).or_default().push((phi, value));
            self.incoming.entry(phi).or_default().push(value);
        }
        let mut pending = edges.to_vec();
        while let Some((phi, value)) = pending.pop() {
            let known = self.origin(phi).0;
            let joined = match (known, self.origin(value).0) {
                (Origin::Undefined, origin) | (origin, Origin::Undefined) => origin,
                (Origin::Unknown, _) | (_, Origin::Unknown) => Origin::Unknown,
                (_, found) if found == known => known,
                _ => Origin::Several,
            };
            if joined != known {
                self.origins.insert(phi, joined);
                pending.extend(leaving.get(&phi).into_iter().flatten());
            }
        }
    }

    fn is_resolved(&self, phi: Id) -> bool {
        match self.origins.get(&phi) {
            Some(Origin::One(_)) => true,
            Some(Origin::Several) => self.among == Among::AnyVariables,
            _ => false,
        }
    }

    fn pass_choices(&mut self, phis: &[Id], values: &mut Values) {
        for (&phi, value) in phis.iter().zip(std::mem::take(values)) {
            if self.is_resolved(phi) {
                let choice = self.choice(self.without_copies(value));
                values.extend([choice.selector, choice.index]);
            } else {
                self.used.insert(value);
                values.push(value);
            }
        }
    }

    fn choice(&mut self, handle: Id) -> Choice {
        if let Some(&known) = self.choices.get(&handle) {
            return known;
        }
        let ty = self.module.int_type(32, false);
        let undefined = self.module.undef(ty);
        let (selector, index) = match self.origin(handle) {
            _ if self.is_resolved(handle) => (self.module.phi(ty), self.joined_index(handle, ty)),
            (Origin::One(descriptor), index) => {
                let position = self.descriptors.insert_full(descriptor).0;
                let index = index.map_or(undefined, |index| self.cast(index, ty));
                (self.module.uint(position as u32), index)
            }
            _ => (undefined, undefined),
        };
        *self
            .choices
            .entry(handle)
            .or_insert(Choice { selector, index })
    }

    /// A copy of a new phi. It is a mark if neighbours may choose different elements of one array.
    fn joined_index(&mut self, phi: Id, ty: Id) -> Id {
        let joined = self.module.phi(ty);
        let copy = self.module.add(
            Op::CopyObject,
            Some(ty),
            &[joined.into()],
            self.module[phi].span,
        );
        let is_non_uniform = self.divergence.is_divergent_join(phi) && self.joins_elements(phi);
        self.module[copy]
            .flags
            .set(Flags::NON_UNIFORM, is_non_uniform);
        copy
    }

    /// Whether two of the handles that reach a phi may be elements of one array.
    fn joins_elements(&self, phi: Id) -> bool {
        let handles: FxHashSet<Id> = self.incoming[&phi].iter().copied().collect();
        let (mut arrays, mut candidates) = (FxHashSet::default(), 0);
        let mut has_several = false;
        for handle in handles {
            match self.origin(handle).0 {
                Origin::One(descriptor) if descriptor.is_element => _ = arrays.insert(descriptor),
                Origin::Several => has_several = true,
                _ => continue,
            }
            candidates += 1;
        }
        candidates > if has_several { 1 } else { arrays.len() }
    }

    fn cast(&mut self, index: Id, ty: Id) -> Id {
        let op = match self.module.width(self.module.type_of(index)) {
            32 => Op::Bitcast,
            _ => Op::UConvert,
        };
        self.module
            .add(op, Some(ty), &[index.into()], self.module[index].span)
    }

    fn rewrite(&mut self, region: &mut Region) {
        let mut nodes = Vec::with_capacity(region.nodes.len());
        self.take_handles(&mut region.params, &mut nodes);
        for mut node in std::mem::take(&mut region.nodes) {
            let mut following = Vec::new();
            if let Node::Inst(id) = node
                && let Some(choice) = self.choices.get(&id)
                && self.module[choice.index].op != Op::Undef
            {
                following.push(Node::Inst(choice.index));
            }
            if let Some(results) = node.results_mut() {
                self.take_handles(results, &mut following);
            }
            nodes.push(node);
            nodes.append(&mut following);
        }
        region.nodes = nodes;
    }

    /// Puts integer phis in the place of handle phis, which become the accesses that follow them.
    fn take_handles(&mut self, phis: &mut Values, nodes: &mut Vec<Node>) {
        for phi in std::mem::take(phis) {
            if !self.is_resolved(phi) {
                phis.push(phi);
                continue;
            }
            let choice = self.choice(phi);
            phis.extend([choice.selector, self.module.operand(choice.index, 0)]);
            nodes.push(Node::Inst(choice.index));
            let handle = match self.origins[&phi] {
                Origin::One(descriptor) => self.access(descriptor, choice.index, phi, nodes),
                _ if self.used.contains(&phi) => self.pick(phi, choice, nodes),
                _ => self.module.undef(self.module.type_of(phi)),
            };
            self.module.rewrite(phi, Op::CopyObject, &[handle.into()]);
            nodes.push(Node::Inst(phi));
        }
    }

    /// The simplifier gives the new instructions their true types.
    fn access(&mut self, descriptor: Descriptor, index: Id, phi: Id, nodes: &mut Vec<Node>) -> Id {
        let (mut handle, like) = (descriptor.variable, self.module[phi]);
        if descriptor.is_element {
            let (ty, operands) = (self.module[handle].ty, [handle.into(), index.into()]);
            handle = self
                .module
                .append(nodes, Op::AccessChain, ty, &operands, like.span);
        }
        if descriptor.is_loaded {
            handle = self
                .module
                .append(nodes, Op::Load, like.ty, &[handle.into()], like.span);
        }
        handle
    }

    /// Indexes a list of all that `phi` may be, which is undefined at the other selectors.
    fn pick(&mut self, phi: Id, choice: Choice, nodes: &mut Vec<Node>) -> Id {
        let (ty, span) = (self.module.type_of(phi), self.module[phi].span);
        let undefined = Operand::Id(self.module.undef(ty));
        let mut handles = vec![undefined; self.descriptors.len()];
        let (mut pending, mut seen) = (vec![phi], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match self.origin(value).0 {
                _ if !seen.insert(value) => {}
                Origin::One(descriptor) => {
                    let position = self.descriptors.insert_full(descriptor).0;
                    if handles[position] == undefined {
                        handles[position] =
                            self.access(descriptor, choice.index, phi, nodes).into();
                    }
                }
                _ => pending.extend(self.incoming.get(&value).into_iter().flatten()),
            }
        }
        let length = self.module.uint(handles.len() as u32);
        let array = self
            .module
            .intern(Op::TypeArray, None, &[ty.into(), length.into()]);
        let list = self
            .module
            .append(nodes, Op::CompositeConstruct, Some(array), &handles, span);
        let operands = [list.into(), choice.selector.into()];
        self.module
            .append(nodes, Op::VectorExtractDynamic, Some(ty), &operands, span)
    }
}

//! Scalar replacement of aggregates (SROA): replaces local structs and arrays with one variable for
//! each part that is used.
//!
//! An aggregate stays whole if it is indexed by a value, or if its address goes to anything but a
//! load or a store. Its parents may still be split.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{analyses::Analyses, place, table::Table};
use crate::{
    codes::Op,
    ir::{Function, Id, Module, Node, Operand},
    source::{Arena, Handle},
};

/// The most parts into which a copy of a whole aggregate is broken, unless it must be.
const MAX_COPIED_PARTS: u32 = 64;

type PartId = Handle<Part>;

/// A variable, or a part of one that an access names.
struct Part {
    ty: Id,
    parent: Option<PartId>,
    /// The variable that it is a part of.
    whole: Id,
    has_parts: bool,
    is_pinned: bool,
    is_copied: bool,
    is_split: bool,
    variable: Option<Id>,
}

struct Sroa<'a> {
    module: &'a mut Module,
    parts: Arena<Part>,
    /// The part that a variable or a pointer names, if no index on the way is a value.
    named: Table<Option<PartId>>,
    children: FxHashMap<(PartId, u32), PartId>,
    variables: Vec<Id>,
    /// The nodes of the region that is being rewritten.
    nodes: Vec<Node>,
}

/// Returns whether any variable was split.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let (parts, named, children, variables, nodes) = Default::default();
    let mut sroa = Sroa {
        module,
        parts,
        named,
        children,
        variables,
        nodes,
    };
    for function in functions {
        let first = sroa.parts.len();
        for &variable in &function.variables {
            let ty = sroa.module.pointee(variable);
            if sroa.module.is_aggregate(ty) && analyses.selects(sroa.module, variable) {
                let root = sroa.add_part(ty, None, variable);
                sroa.named.set(variable, Some(root));
            }
        }
        if sroa.parts.len() == first {
            continue;
        }
        function.body.for_each_inst(&mut |id| sroa.record_use(id));
        sroa.decide(first, analyses);
        if function
            .variables
            .iter()
            .all(|&variable| sroa.split_part(variable).is_none())
        {
            continue;
        }
        function.body.for_each_region_mut(&mut |region| {
            sroa.nodes.reserve(region.nodes.len());
            for node in std::mem::take(&mut region.nodes) {
                sroa.rewrite(node);
            }
            region.nodes = std::mem::take(&mut sroa.nodes);
        });
        function
            .variables
            .retain(|&variable| sroa.split_part(variable).is_none());
        function.variables.append(&mut sroa.variables);
    }
    sroa.parts.iter().any(|(_, part)| part.is_split)
}

impl Sroa<'_> {
    fn add_part(&mut self, ty: Id, parent: Option<PartId>, whole: Id) -> PartId {
        let (has_parts, is_pinned, is_copied, is_split, variable) = Default::default();
        self.parts.push(Part {
            ty,
            parent,
            whole,
            has_parts,
            is_pinned,
            is_copied,
            is_split,
            variable,
        })
    }

    fn child(&mut self, parent: PartId, index: u32) -> Option<PartId> {
        if let Some(&child) = self.children.get(&(parent, index)) {
            return Some(child);
        }
        let Part { ty, whole, .. } = self.parts[parent];
        let child = self.add_part(
            self.module.part_type(ty, index as usize)?,
            Some(parent),
            whole,
        );
        self.parts[parent].has_parts = true;
        self.children.insert((parent, index), child);
        Some(child)
    }

    fn step(&mut self, part: PartId, index: Id) -> Option<PartId> {
        let ty = self.parts[part].ty;
        let index =
            place::fixed_index(self.module, ty, index).filter(|_| self.module.is_aggregate(ty))?;
        self.child(part, index)
    }

    fn record_use(&mut self, id: Id) {
        if place::derives_pointer(self.module, id) {
            if let Some(base) = self.named.get(self.module.operand(id, 0)) {
                let part = self.follow(base, id);
                self.named.set(id, part);
            }
            return;
        }
        let is_access = matches!(self.module[id].op, Op::Load | Op::Store);
        for (position, operand) in self.module.id_operands(id).enumerate() {
            match self.named.get(operand) {
                Some(part) if is_access && position == 0 => self.parts[part].is_copied = true,
                Some(part) => self.parts[part].is_pinned = true,
                None => {}
            }
        }
    }

    /// The part that a chain leads to. One that it indexes by a value is pinned instead.
    fn follow(&mut self, mut part: PartId, chain: Id) -> Option<PartId> {
        for position in 1..self.module.operands(chain).len() {
            let child = self.step(part, self.module.operand(chain, position));
            self.parts[part].is_pinned |= child.is_none();
            part = child?;
        }
        Some(part)
    }

    /// A part comes after its parent, so one pass decides for all.
    fn decide(&mut self, first: usize, analyses: &Analyses) {
        for id in (first..self.parts.len()).map(PartId::from_index) {
            let parent = self.parts[id].parent.map(|parent| &self.parts[parent]);
            let (is_free, is_copied) =
                parent.map_or((true, false), |parent| (parent.is_split, parent.is_copied));
            let part = &mut self.parts[id];
            part.is_copied |= is_copied;
            let is_cheap =
                !part.is_copied || self.module.part_count(part.ty) <= Some(MAX_COPIED_PARTS);
            let is_struct = self.module[part.ty].op == Op::TypeStruct;
            let must = is_struct && analyses.opaque.is_unstorable(self.module, part.ty);
            part.is_split = is_free && !part.is_pinned && (must || part.has_parts && is_cheap);
        }
    }

    fn split_part(&self, pointer: Id) -> Option<PartId> {
        (self.named.get(pointer)).filter(|&part| self.parts[part].is_split)
    }

    fn rewrite(&mut self, node: Node) {
        let Node::Inst(id) = node else {
            return self.nodes.push(node);
        };
        let op = self.module[id].op;
        if (matches!(op, Op::Load | Op::Store) || place::derives_pointer(self.module, id))
            && let Some(part) = self.split_part(self.module.operand(id, 0))
        {
            match op {
                Op::Store => return self.store(part, self.module.operand(id, 1), id),
                Op::Load => {
                    let value = self.load(part, id);
                    self.module.rewrite(id, Op::CopyObject, &[value.into()]);
                }
                _ if self.split_part(id).is_some() => return,
                _ => self.rebase(id, part),
            }
        }
        self.nodes.push(node);
    }

    /// Starts a chain at the first part on its way that is a variable.
    fn rebase(&mut self, chain: Id, mut part: PartId) {
        let mut operands = SmallVec::<[Operand; 4]>::from_slice(self.module.operands(chain));
        while self.parts[part].is_split {
            let child = operands.remove(1).id().and_then(|it| self.step(part, it));
            part = child.expect("a part that a value indexes is pinned");
        }
        operands[0] = self.variable(part).into();
        let op = match operands.len() {
            1 => Op::CopyObject,
            _ => Op::AccessChain,
        };
        self.module.rewrite(chain, op, &operands);
    }

    fn variable(&mut self, part: PartId) -> Id {
        let Part {
            ty,
            whole,
            ref mut variable,
            ..
        } = self.parts[part];
        *variable.get_or_insert_with(|| {
            let variable = self.module.local_like(whole, ty);
            self.variables.push(variable);
            variable
        })
    }

    fn emit(&mut self, op: Op, ty: Option<Id>, operands: &[Operand], like: Id) -> Id {
        let id = self.module.add(op, ty, operands, self.module[like].span);
        self.nodes.push(Node::Inst(id));
        id
    }

    fn all_children(&mut self, part: PartId) -> Vec<PartId> {
        let count = self.module.part_count(self.parts[part].ty).unwrap_or(0);
        (0..count)
            .filter_map(|index| self.child(part, index))
            .collect()
    }

    fn load(&mut self, part: PartId, like: Id) -> Id {
        let ty = Some(self.parts[part].ty);
        if !self.parts[part].is_split {
            let variable = self.variable(part);
            return self.emit(Op::Load, ty, &[variable.into()], like);
        }
        let values: Vec<Operand> = self
            .all_children(part)
            .into_iter()
            .map(|child| self.load(child, like).into())
            .collect();
        self.emit(Op::CompositeConstruct, ty, &values, like)
    }

    fn store(&mut self, part: PartId, value: Id, like: Id) {
        if !self.parts[part].is_split {
            let variable = self.variable(part);
            self.emit(Op::Store, None, &[variable.into(), value.into()], like);
            return;
        }
        for (child, index) in self.all_children(part).into_iter().zip(0_u32..) {
            let value = self.emit(
                Op::CompositeExtract,
                Some(self.parts[child].ty),
                &[value.into(), index.into()],
                like,
            );
            self.store(child, value, like);
        }
    }
}

//! Scalar replacement of aggregates (SROA): replaces local structs and arrays with one variable for
//! each part that is used.
//!
//! An aggregate stays whole if it is indexed by a value, or if its address goes to anything but a
//! load or a store. Its parents may still be split.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    analyses::Analyses,
    place::{self, Place},
    table::Table,
};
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
    /// By the variable, and by each pointer into it.
    roots: Table<Option<PartId>>,
    children: FxHashMap<(PartId, u32), PartId>,
    variables: Vec<Id>,
    /// The nodes of the region that is being rewritten.
    nodes: Vec<Node>,
}

/// Returns whether any variable was split.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let (parts, roots, children, variables, nodes) = Default::default();
    let mut sroa = Sroa {
        module,
        parts,
        roots,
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
                sroa.roots.set(variable, Some(root));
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
            .all(|&variable| sroa.split_root(variable).is_none())
        {
            continue;
        }
        function.body.for_each_region_mut(&mut |region| {
            for node in std::mem::take(&mut region.nodes) {
                sroa.rewrite(node);
            }
            region.nodes = std::mem::take(&mut sroa.nodes);
        });
        function
            .variables
            .retain(|&variable| sroa.split_root(variable).is_none());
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
            self.roots
                .set(id, self.roots.get(self.module.operand(id, 0)));
            self.follow(id);
            return;
        }
        let is_access = matches!(self.module[id].op, Op::Load | Op::Store);
        for position in 0..self.module.operands(id).len() {
            if let Operand::Id(pointer) = self.module.operands(id)[position]
                && let Some(part) = self.follow(pointer)
            {
                match is_access && position == 0 {
                    true => self.parts[part].is_copied = true,
                    false => self.parts[part].is_pinned = true,
                }
            }
        }
    }

    /// The part that a pointer names. One that it indexes by a value is pinned instead.
    #[inline]
    fn follow(&mut self, pointer: Id) -> Option<PartId> {
        let mut part = self.roots.get(pointer)?;
        for index in Place::of(self.module, pointer).indices {
            let child = self.step(part, index);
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

    fn split_root(&self, variable: Id) -> Option<PartId> {
        self.roots
            .get(variable)
            .filter(|&root| self.parts[root].is_split)
    }

    /// The deepest part on a pointer's path that is a variable or is still split, and the rest of
    /// the path.
    fn locate(&mut self, pointer: Id) -> Option<(PartId, SmallVec<[Id; 4]>)> {
        self.roots.get(pointer)?;
        let Place { root, mut indices } = Place::of(self.module, pointer);
        let mut part = self.split_root(root)?;
        while self.parts[part].is_split && !indices.is_empty() {
            part = self.step(part, indices.remove(0))?;
        }
        Some((part, indices))
    }

    fn rewrite(&mut self, node: Node) {
        let Node::Inst(id) = node else {
            return self.nodes.push(node);
        };
        let op = self.module[id].op;
        let pointer = match op {
            Op::Load | Op::Store => self.module.operand(id, 0),
            _ if place::derives_pointer(self.module, id) => id,
            _ => return self.nodes.push(node),
        };
        match self.locate(pointer) {
            Some((part, _)) if self.parts[part].is_split => match op {
                Op::Load => {
                    let value = self.load(part, id);
                    self.module.rewrite(id, Op::CopyObject, &[value.into()]);
                }
                Op::Store => return self.store(part, self.module.operand(id, 1), id),
                _ => return,
            },
            Some((part, rest)) if pointer == id => {
                let op = if rest.is_empty() {
                    Op::CopyObject
                } else {
                    Op::AccessChain
                };
                let operands: SmallVec<[Operand; 4]> = [self.variable(part)]
                    .into_iter()
                    .chain(rest)
                    .map(Operand::Id)
                    .collect();
                self.module.rewrite(id, op, &operands);
            }
            _ => {}
        }
        self.nodes.push(node);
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

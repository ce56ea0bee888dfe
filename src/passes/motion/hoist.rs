//! Code hoisting: computes once, before a branch, what one arm computes and the other arm or the
//! code soon after computes again. Inlined helpers leave many such repeats, which GVN cannot see.

use std::hash::BuildHasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::passes::{
    effects::Effects,
    speculation::{self, BoundBuffers, Point},
    table::{Replacements, Table},
};
use crate::{
    codes::Op,
    ir::{Id, Module, Node, Operand, Region},
};

/// The most instructions between a computation and its repeat.
const REACH: usize = 400;

/// A region. It is open while the walk is in it.
struct Scope {
    parent: usize,
    is_open: bool,
    /// The branch that it is an arm of. Nothing leaves any other construct.
    branch: Option<usize>,
}

struct Branch {
    start: Point,
    hoisted: Vec<Id>,
}

/// The latest computation of some value.
#[derive(Clone, Copy)]
struct Occurrence {
    id: Id,
    hash: u64,
    scope: usize,
    time: usize,
}

struct Hoister<'a> {
    module: &'a Module,
    effects: &'a Effects,
    scopes: Vec<Scope>,
    /// In the order of the source.
    branches: Vec<Branch>,
    latest: HashTable<Occurrence>,
    time: usize,
    buffers: BoundBuffers,
    replaced: Replacements,
    /// The branch that each instruction has last been put before.
    destinations: Table<Option<u32>>,
}

/// If it finds any repeats, it removes them, and gives what their users must name instead.
pub fn run(module: &Module, bodies: &mut [Region], effects: &Effects) -> Option<Replacements> {
    let mut hoister = Hoister {
        module,
        effects,
        scopes: Vec::new(),
        branches: Vec::new(),
        latest: HashTable::new(),
        time: 0,
        buffers: BoundBuffers::default(),
        replaced: Replacements::default(),
        destinations: Table::default(),
    };
    bodies
        .iter_mut()
        .for_each(|body| hoister.plan(body, 0, None));
    hoister.branches.iter().find(|it| !it.hoisted.is_empty())?;
    let next = &mut 0;
    bodies
        .iter_mut()
        .for_each(|body| hoister.rearrange(body, next));
    Some(hoister.replaced)
}

impl Hoister<'_> {
    /// Removes the repeats, and decides where the originals go.
    fn plan(&mut self, region: &mut Region, parent: usize, branch: Option<usize>) {
        let (here, start) = (self.scopes.len(), self.buffers.here());
        self.scopes.push(Scope {
            parent,
            is_open: true,
            branch,
        });
        region.nodes.retain_mut(|node| {
            if let Node::Inst(id) = *node {
                return self.keeps(id, here);
            }
            let branch = matches!(node, Node::If(_)).then(|| {
                let (start, hoisted) = (self.buffers.here(), Vec::new());
                self.branches.push(Branch { start, hoisted });
                self.branches.len() - 1
            });
            for inner in node.regions_mut() {
                self.plan(inner, here, branch);
            }
            true
        });
        self.scopes[here].is_open = false;
        self.buffers.return_to(start);
    }

    fn keeps(&mut self, id: Id, here: usize) -> bool {
        let module = self.module;
        // Registers are scarcest where a workgroup waits.
        let is_barrier = module[id].op == Op::ControlBarrier;
        self.time += if is_barrier { REACH } else { 1 };
        self.buffers.note(module, id);
        if !speculation::is_safe(module, self.effects, id, |_| true) {
            return true;
        }
        let shape = |id: Id| {
            let (op, ty, flags, operands) = module.shape(id);
            let resolve = |&it: &Operand| it.id().map_or(it, |it| self.replaced.resolve(it).into());
            (
                op,
                ty,
                flags,
                operands.iter().map(resolve).collect::<SmallVec<[_; 6]>>(),
            )
        };
        let own_shape = shape(id);
        let hash = FxBuildHasher.hash_one(&own_shape);
        let own = Occurrence {
            id,
            hash,
            scope: here,
            time: self.time,
        };
        let is_alike = |it: &Occurrence| it.hash == hash && shape(it.id) == own_shape;
        let latest = match self.latest.entry(hash, is_alike, |it| it.hash) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(own);
                return true;
            }
        };
        let earlier = std::mem::replace(latest, own);
        // Their operands are the same, so those are in sight of both, and of the branch between.
        let (mut scope, mut crossed) = (earlier.scope, None);
        while let Scope {
            parent,
            is_open: false,
            branch: branch @ Some(_),
        } = self.scopes[scope]
            && own.time - earlier.time <= REACH
        {
            (scope, crossed) = (parent, branch);
        }
        let is_safe = |branch: usize| {
            let is_bound = self.buffers.at(self.branches[branch].start);
            speculation::is_safe(module, self.effects, id, is_bound)
        };
        if !self.scopes[scope].is_open || !crossed.is_none_or(is_safe) {
            return true;
        }
        (latest.id, latest.scope) = (earlier.id, scope);
        if let Some(branch) = crossed {
            self.branches[branch].hoisted.push(earlier.id);
            self.destinations.set(earlier.id, Some(branch as u32));
        }
        self.replaced.set(id, Some(earlier.id));
        false
    }

    fn rearrange(&self, region: &mut Region, next: &mut usize) {
        for mut node in std::mem::take(&mut region.nodes) {
            match node {
                Node::Inst(id) if self.destinations.get(id).is_some() => continue,
                Node::If(_) => {
                    let hoisted = self.branches[*next].hoisted.iter().copied();
                    let stays = |&id: &Id| self.destinations.get(id) == Some(*next as u32);
                    region.nodes.extend(hoisted.filter(stays).map(Node::Inst));
                    *next += 1;
                }
                _ => {}
            }
            for inner in node.regions_mut() {
                self.rearrange(inner, next);
            }
            region.nodes.push(node);
        }
    }
}

//! Removes the instructions, phis, constructs and variables that nothing observable depends on.
//!
//! Everything is dead until an effect is found to need it, so dead cycles go too. A store to a
//! local or private variable is needed only if the variable is.

use super::{
    effects::{Effect, Effects},
    place,
    table::Table,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Module, Node, Region},
};

/// What counts as needed, besides effects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Effects,
    /// All that the source computes. Only moves of values and pointers may go.
    Computations,
}

/// An instruction by its index, or a construct by its number after those.
type Item = u32;

struct Liveness<'a> {
    module: &'a Module,
    effects: Effects,
    keep: Keep,
    is_live: Vec<bool>,
    pending: Vec<Item>,
    /// The construct that each instruction is in, and that each phi belongs to.
    owners: Table<Option<Item>>,
    /// What each item needs besides its operands and owner, as lists linked through `links`.
    heads: Vec<u32>,
    links: Vec<(Item, u32)>,
}

/// The constructs around a region.
#[derive(Clone, Copy, Default)]
struct Around {
    parent: Option<Item>,
    breaks_to: Option<Item>,
    continues_to: Option<Item>,
}

fn item(id: Id) -> Item {
    id.index() as Item
}

pub fn run(module: &Module, functions: &mut [Function], keep: Keep) {
    let mut liveness = Liveness {
        module,
        effects: Effects::new(module),
        keep,
        is_live: vec![false; module.bound()],
        pending: Vec::new(),
        owners: Table::default(),
        heads: vec![0; module.bound()],
        links: vec![(0, 0)],
    };
    for function in &mut *functions {
        liveness.region(&mut function.body, Around::default());
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                phis.iter()
                    .zip(&*values)
                    .for_each(|(&phi, &value)| liveness.link(item(phi), item(value)));
            });
    }
    liveness.propagate();
    let (is_live, mut constructs) = (&liveness.is_live, module.bound());
    for function in functions {
        function
            .variables
            .retain(|variable| is_live[variable.index()]);
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                let mut phis = phis.iter();
                values.retain(|_| phis.next().is_some_and(|phi| is_live[phi.index()]));
            });
        sweep(&mut function.body, is_live, &mut constructs);
    }
}

fn sweep(region: &mut Region, is_live: &[bool], constructs: &mut usize) {
    region.params.retain(|phi| is_live[phi.index()]);
    region.nodes.retain_mut(|node| {
        if let Node::Inst(id) = node {
            return is_live[id.index()];
        }
        let number = *constructs;
        *constructs += 1;
        node.regions_mut()
            .for_each(|inner| sweep(inner, is_live, constructs));
        node.results_mut()
            .into_iter()
            .for_each(|results| results.retain(|phi| is_live[phi.index()]));
        is_live[number]
    });
}

impl Liveness<'_> {
    fn link(&mut self, user: Item, needed: Item) {
        let earlier = std::mem::replace(&mut self.heads[user as usize], self.links.len() as u32);
        self.links.push((needed, earlier));
    }

    fn mark(&mut self, item: Item) {
        if !std::mem::replace(&mut self.is_live[item as usize], true) {
            self.pending.push(item);
        }
    }

    fn propagate(&mut self) {
        while let Some(user) = self.pending.pop() {
            let mut link = self.heads[user as usize];
            while link != 0 {
                let needed;
                (needed, link) = self.links[link as usize];
                self.mark(needed);
            }
            if (user as usize) < self.module.bound() {
                let id = Id::from_index(user as usize);
                self.module
                    .id_operands(id)
                    .map(item)
                    .chain(self.owners.get(id))
                    .for_each(|needed| self.mark(needed));
            }
        }
    }

    fn own(&mut self, ids: &[Id], owner: Option<Item>) {
        for &id in ids {
            self.owners.set(id, owner);
        }
    }

    fn region(&mut self, region: &mut Region, around: Around) {
        self.own(&region.params, around.parent);
        for node in &mut region.nodes {
            match *node {
                Node::Inst(id) => self.inst(id, around.parent),
                _ => self.construct(node, around),
            }
        }
        let mut jump = |target: Option<Item>, needed: Option<Item>| {
            target
                .zip(needed)
                .into_iter()
                .for_each(|(target, needed)| self.link(target, needed));
        };
        match region.exit {
            Exit::Yield(_) => {}
            Exit::Break(_) => jump(around.breaks_to, around.parent),
            Exit::Continue(_) => jump(around.continues_to, around.parent),
            Exit::RepeatIf { condition, .. } => jump(around.parent, Some(item(condition))),
            Exit::Return(None) | Exit::Unreachable => around
                .parent
                .into_iter()
                .for_each(|parent| self.mark(parent)),
            Exit::Return(Some(id)) | Exit::Terminate(id) => around
                .parent
                .into_iter()
                .chain([item(id)])
                .for_each(|needed| self.mark(needed)),
        }
    }

    fn construct(&mut self, node: &mut Node, outer: Around) {
        let construct = self.is_live.len() as Item;
        self.is_live.push(false);
        self.heads.push(0);
        let mut around = Around {
            parent: Some(construct),
            ..outer
        };
        match node {
            Node::If(branch) => self.link(construct, item(branch.condition)),
            Node::Switch(switch) => {
                self.link(construct, item(switch.selector));
                around.breaks_to = around.parent;
            }
            _ => (around.breaks_to, around.continues_to) = (around.parent, around.parent),
        }
        outer
            .parent
            .into_iter()
            .for_each(|parent| self.link(construct, parent));
        node.results_mut()
            .into_iter()
            .for_each(|results| self.own(results, around.parent));
        node.regions_mut()
            .for_each(|inner| self.region(inner, around));
    }

    fn inst(&mut self, id: Id, owner: Option<Item>) {
        let module = self.module;
        self.owners.set(id, owner);
        let op = module[id].op;
        if op == Op::Store {
            // Whatever is there already will do for an undefined value.
            if module[module.operand(id, 1)].op == Op::Undef && self.keep == Keep::Effects {
                return;
            }
            let root = place::root(module, module.operand(id, 0));
            if module[root].op == Op::Variable
                && matches!(
                    module.global_class(root),
                    None | Some(StorageClass::Private)
                )
            {
                return self.link(item(root), item(id));
            }
        }
        let only_moves = matches!(
            op,
            Op::Load | Op::Select | Op::SampledImage | Op::Image | Op::ImageTexelPointer
        ) || place::derives_pointer(op)
            || (Op::VectorExtractDynamic..=Op::CompositeInsert).contains(&op);
        if self.keep == Keep::Computations && !only_moves
            || self.effects.of(module, id) == Effect::Acts
        {
            self.mark(item(id));
        }
    }
}

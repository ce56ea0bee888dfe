//! Replaces each phi of a struct or an array with a phi for each of its leaves.
//!
//! DCE sees a phi as one value, so a member that nothing reads would keep alive all that feeds it,
//! a texture included.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::analyses::{Analyses, Effort};
use crate::{
    codes::Op,
    ir::{Function, Id, Joins, Module, Node, Operand, Region, Values},
};

/// An aggregate with more parts than this, at all depths together, stays whole.
const MAX_PARTS: usize = 512;
/// A longer array is a leaf, unless it holds handles.
const MAX_ELEMENTS: u32 = 64;

struct Leaf {
    phi: Id,
    path: SmallVec<[Operand; 3]>,
}

struct Split {
    leaves: Vec<Leaf>,
    /// Puts the leaves together again. The last is the old phi.
    constructs: Vec<Id>,
}

/// Returns whether any phi was split.
pub fn run(module: &mut Module, functions: &mut [Function], analyses: &Analyses) -> bool {
    let mut any = false;
    for function in functions {
        let is_split =
            |module: &Module, phi| is_worth_splitting(module, analyses, module.type_of(phi));
        let mut has_work = false;
        (function.body).for_each_phi(&mut |phi| has_work |= is_split(module, phi));
        if !has_work {
            continue;
        }
        any = true;
        function.body.isolate_loop_params(module, is_split);
        let mut splits = FxHashMap::default();
        function.body.for_each_phi(&mut |phi| {
            if is_split(module, phi) {
                splits.insert(phi, split(module, analyses, phi));
            }
        });
        // The extracts are made on the edges, and placed in a second walk that knows them by id.
        let first_extract = module.bound();
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                *values = pass_leaves(module, &splits, phis, values)
            });
        function
            .body
            .for_each_region_mut(&mut |region| place(region, &splits, first_extract));
    }
    any
}

fn is_worth_splitting(module: &Module, analyses: &Analyses, ty: Id) -> bool {
    part_count(module, analyses, ty).is_some()
        && (analyses.effort == Effort::Optimise || analyses.opaque.holds_handle(module, ty))
        && fits(module, analyses, ty, &mut { MAX_PARTS })
}

/// None for a leaf.
fn part_count(module: &Module, analyses: &Analyses, ty: Id) -> Option<u32> {
    module.part_count(ty).filter(|&count| match module[ty].op {
        Op::TypeArray => count <= MAX_ELEMENTS || analyses.opaque.holds_handle(module, ty),
        op => op == Op::TypeStruct,
    })
}

fn parts(module: &Module, analyses: &Analyses, ty: Id) -> impl Iterator<Item = Id> {
    (0..part_count(module, analyses, ty).unwrap_or(0))
        .filter_map(move |index| module.part_type(ty, index as usize))
}

fn fits(module: &Module, analyses: &Analyses, ty: Id, budget: &mut usize) -> bool {
    parts(module, analyses, ty).all(|part| {
        *budget = budget.saturating_sub(1);
        *budget > 0 && fits(module, analyses, part, budget)
    })
}

fn split(module: &mut Module, analyses: &Analyses, phi: Id) -> Split {
    let mut splitter = Splitter {
        module,
        analyses,
        phi,
        path: SmallVec::new(),
        split: Split {
            leaves: Vec::new(),
            constructs: Vec::new(),
        },
    };
    let ty = splitter.module.type_of(phi);

    let whole = splitter.value(ty);
    splitter.module.make_copy(phi, whole);
    splitter.split.constructs.push(phi);
    splitter.split
}

struct Splitter<'a> {
    module: &'a mut Module,
    analyses: &'a Analyses,
    phi: Id,
    path: SmallVec<[Operand; 3]>,
    split: Split,
}

impl Splitter<'_> {
    /// The part at the current path, made from new phis.
    fn value(&mut self, ty: Id) -> Id {
        let span = self.module[self.phi].span;
        if part_count(self.module, self.analyses, ty).is_none() {
            let (phi, path) = (
                self.module.add(Op::Phi, Some(ty), &[], span),
                self.path.clone(),
            );
            self.split.leaves.push(Leaf { phi, path });
            return phi;
        }
        let mut operands = Vec::new();
        for (part, index) in parts(self.module, self.analyses, ty)
            .zip(0_u32..)
            .collect::<Vec<_>>()
        {
            self.path.push(index.into());
            operands.push(self.value(part).into());
            self.path.pop();
        }
        let construct = self
            .module
            .add(Op::CompositeConstruct, Some(ty), &operands, span);
        self.split.constructs.push(construct);
        construct
    }
}

fn pass_leaves(
    module: &mut Module,
    splits: &FxHashMap<Id, Split>,
    phis: &[Id],
    values: &[Id],
) -> Values {
    let mut passed = Values::new();
    for (phi, &value) in phis.iter().zip(values) {
        let Some(split) = splits.get(phi) else {
            passed.push(value);
            continue;
        };
        passed.extend(split.leaves.iter().map(|leaf| {
            let operands = [&[value.into()], &leaf.path[..]].concat();
            let model = module[leaf.phi];
            module.add(Op::CompositeExtract, model.ty, &operands, model.span)
        }));
    }
    passed
}

/// Puts each extract before the edge that passes it, and the leaves in the place of their phis.
fn place(region: &mut Region, splits: &FxHashMap<Id, Split>, first_extract: usize) {
    let extract = |value: &mut Id| (value.index() >= first_extract).then_some(Node::Inst(*value));
    let replace = |phis: &mut Values, nodes: &mut Vec<Node>| {
        for phi in std::mem::take(phis) {
            match splits.get(&phi) {
                Some(split) => {
                    phis.extend(split.leaves.iter().map(|leaf| leaf.phi));
                    nodes.extend(split.constructs.iter().copied().map(Node::Inst));
                }
                None => phis.push(phi),
            }
        }
    };
    let mut nodes = Vec::with_capacity(region.nodes.len());
    replace(&mut region.params, &mut nodes);
    for mut node in std::mem::take(&mut region.nodes) {
        let mut following = Vec::new();
        nodes.extend(node.inputs_mut().filter_map(extract));
        if let Some(results) = node.results_mut() {
            replace(results, &mut following);
        }
        nodes.push(node);
        nodes.append(&mut following);
    }
    nodes.extend(region.exit.inputs_mut().filter_map(extract));
    region.nodes = nodes;
}

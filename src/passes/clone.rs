//! Clones code, for inlining and unrolling.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::Replacements;
use crate::ir::{Exit, Id, Module, Node, Operand, Region, Values};

pub struct Cloner {
    /// The latest copy of each value.
    pub copies: Replacements,
    /// The names and decorations of each value, which its copies get too.
    annotations: FxHashMap<Id, SmallVec<[Id; 2]>>,
}

impl Cloner {
    pub fn new(module: &Module) -> Self {
        let mut annotations = FxHashMap::<_, SmallVec<_>>::default();
        for &annotation in &module.annotations {
            let target = module.operand(annotation, 0);
            if module[target].ty.is_some() {
                annotations.entry(target).or_default().push(annotation);
            }
        }
        Self {
            copies: Replacements::default(),
            annotations,
        }
    }

    pub fn inst(&mut self, module: &mut Module, id: Id) -> Id {
        let copy = self.renamed(module, id);
        self.copies.set(id, Some(copy));
        for &annotation in self.annotations.get(&id).into_iter().flatten() {
            let annotation = self.renamed(module, annotation);
            module.annotations.push(annotation);
        }
        copy
    }

    fn renamed(&self, module: &mut Module, id: Id) -> Id {
        let operands = SmallVec::<[Operand; 8]>::from_slice(module.operands(id));
        let copy = module.add_like(id, &operands);
        module.map_operands(copy, |operand| self.copies.resolve(operand));
        copy
    }

    /// A copy of `region` without its params, for which [`Self::copies`] must have values.
    pub fn contents(&mut self, module: &mut Module, region: &Region) -> Region {
        let mut copy = Region {
            params: Values::new(),
            ..region.clone()
        };
        self.renew(module, &mut copy);
        copy
    }

    /// Makes a clone of a region into a copy, with instructions of its own.
    pub fn renew(&mut self, module: &mut Module, region: &mut Region) {
        self.renew_all(module, &mut region.params);
        for node in &mut region.nodes {
            if let Node::Inst(id) = node {
                *id = self.inst(module, *id);
                continue;
            }
            node.inputs_mut()
                .for_each(|value| *value = self.copies.resolve(*value));
            for inner in node.regions_mut() {
                self.renew(module, inner);
            }
            if let Some(results) = node.results_mut() {
                self.renew_all(module, results);
            }
        }
        region
            .exit
            .inputs_mut()
            .for_each(|value| *value = self.copies.resolve(*value));
        if let Exit::Terminate(id) = &mut region.exit {
            *id = self.inst(module, *id);
        }
    }

    pub fn renew_all(&mut self, module: &mut Module, values: &mut [Id]) {
        for value in values {
            *value = self.inst(module, *value);
        }
    }
}

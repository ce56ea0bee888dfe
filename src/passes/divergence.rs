//! Divergence analysis: finds the values that may differ between neighbouring invocations.
//!
//! A value is uniform if it is computed from constants and uniform buffers alone, by way of
//! branches that are uniform too.

use super::{
    effects::{Effect, Effects},
    graph::{Graph, Vertex},
    table::Table,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Module, Node, Region},
};

pub struct Divergence {
    graph: Graph,
    /// The construct of each phi.
    constructs: Table<Option<Vertex>>,
}

/// The exits of a region that lead past its own construct.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: bool,
    continues: bool,
}

impl Divergence {
    pub fn new(module: &Module, functions: &mut [Function], effects: &Effects) -> Self {
        let mut divergence = Self {
            graph: Graph::new(module.bound()),
            constructs: Table::default(),
        };
        for function in functions {
            let graph = &mut divergence.graph;
            function.parameters.iter().for_each(|&id| graph.reach(id));
            function.body.for_each_inst(&mut |id| {
                module
                    .id_operands(id)
                    .for_each(|operand| graph.link(operand, id));
                if is_source(module, effects, id) {
                    graph.reach(id);
                }
            });
            function
                .body
                .for_each_edge(Joins::default(), &mut |phis, values| {
                    values
                        .iter()
                        .zip(phis)
                        .for_each(|(&value, &phi)| graph.link(value, phi))
                });
            let outermost = graph.add_vertex();
            divergence.link_control(&function.body, outermost);
        }
        divergence.graph.spread(|_, _| {});
        divergence
    }

    pub fn is_divergent(&self, value: Id) -> bool {
        self.graph.is_reached(value)
    }

    /// Whether neighbours may reach a phi by different edges.
    pub fn is_divergent_join(&self, phi: Id) -> bool {
        self.constructs
            .get(phi)
            .is_some_and(|construct| self.graph.is_reached(construct))
    }

    fn link_phis(&mut self, construct: Vertex, phis: &[Id]) {
        for &phi in phis {
            self.graph.link(construct, phi);
            self.constructs.set(phi, Some(construct));
        }
    }

    /// Links each condition to its construct, and each construct to its phis and to the construct
    /// that it jumps out of.
    fn link_control(&mut self, region: &Region, parent: Vertex) -> Jumps {
        self.link_phis(parent, &region.params);
        if let Exit::RepeatIf { condition, .. } = region.exit {
            self.graph.link(condition, parent);
        }
        let mut jumps = Jumps {
            breaks: matches!(region.exit, Exit::Break(_)),
            continues: matches!(region.exit, Exit::Continue(_)),
        };
        for node in region
            .nodes
            .iter()
            .filter(|node| !matches!(node, Node::Inst(_)))
        {
            let construct = self.graph.add_vertex();
            if let Some(condition) = node.condition() {
                self.graph.link(condition, construct);
            }
            self.link_phis(construct, node.results());
            for inner in node.regions() {
                let inner = self.link_control(inner, construct);
                let breaks = inner.breaks && !node.catches_breaks();
                let continues = inner.continues && !matches!(node, Node::Loop(_));
                if breaks || continues {
                    self.graph.link(construct, parent);
                }
                jumps.breaks |= breaks;
                jumps.continues |= continues;
            }
        }
        jumps
    }
}

/// Whether its result may diverge though its operands do not.
fn is_source(module: &Module, effects: &Effects, id: Id) -> bool {
    effects.of(module, id) > Effect::Pure
        || matches!(module[id].op, Op::Load | Op::ExtInst)
            && module
                .id_operands(id)
                .any(|operand| module.class_of(operand) == Some(StorageClass::Input))
}

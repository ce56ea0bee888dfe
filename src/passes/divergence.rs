//! Divergence analysis: finds the values that may differ between neighbouring invocations.
//!
//! A value is uniform if it is computed from constants and uniform buffers alone, by way of
//! branches that are uniform too.

use super::{
    effects::{Effect, Effects},
    graph::{Graph, Vertex},
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Module, Node, Region},
};

pub struct Divergence(Graph);

/// The exits of a region that lead past its own construct.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: bool,
    continues: bool,
}

impl Divergence {
    pub fn new(module: &Module, functions: &mut [Function], effects: &Effects) -> Self {
        let mut divergence = Self(Graph::new(module.bound()));
        for function in functions {
            let graph = &mut divergence.0;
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
        divergence.0.spread(|_, _| {});
        divergence
    }

    pub fn is_divergent(&self, value: Id) -> bool {
        self.0.is_reached(value)
    }

    /// Links each condition to its construct, and each construct to its phis and to the construct
    /// that it jumps out of.
    fn link_control(&mut self, region: &Region, parent: Vertex) -> Jumps {
        region
            .params
            .iter()
            .for_each(|&phi| self.0.link(parent, phi));
        if let Exit::RepeatIf { condition, .. } = region.exit {
            self.0.link(condition, parent);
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
            let construct = self.0.add_vertex();
            if let Some(condition) = node.condition() {
                self.0.link(condition, construct);
            }
            node.results()
                .iter()
                .for_each(|&phi| self.0.link(construct, phi));
            for inner in node.regions() {
                let inner = self.link_control(inner, construct);
                let breaks = inner.breaks && !node.catches_breaks();
                let continues = inner.continues && !matches!(node, Node::Loop(_));
                if breaks || continues {
                    self.0.link(construct, parent);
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

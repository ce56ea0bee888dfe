//! Aggressive dead code elimination (DCE): removes the instructions, phis, constructs and variables
//! that nothing observable depends on.
//!
//! Everything is dead until an effect is found to need it, so dead cycles go too. A store to a
//! local, private or shared variable is needed only if the variable is.

use super::{
    analyses::{Analyses, Effort},
    effects::Effect,
    graph::{Graph, Vertex},
    place,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Module, Node, Region},
};

struct Liveness<'a> {
    module: &'a Module,
    analyses: &'a Analyses,
    /// From each instruction and construct to what it needs besides its operands.
    needs: Graph,
}

/// The constructs around a region. Outside all of them, the function stands in.
#[derive(Clone, Copy)]
struct Around {
    parent: Vertex,
    breaks_to: Vertex,
    continues_to: Vertex,
}

pub fn run(module: &Module, functions: &mut [Function], analyses: &Analyses) {
    let mut liveness = Liveness {
        module,
        analyses,
        needs: Graph::new(module.bound()),
    };
    for function in &mut *functions {
        let parent = function.id.into();
        liveness.region(
            &mut function.body,
            Around {
                parent,
                breaks_to: parent,
                continues_to: parent,
            },
        );
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                phis.iter()
                    .zip(&*values)
                    .for_each(|(&phi, &value)| liveness.needs.link(phi, value));
            });
    }
    let mut live = liveness.needs;
    live.spread(|live, Vertex(index)| {
        if (index as usize) < module.bound() {
            module
                .id_operands(Id::from_index(index as usize))
                .for_each(|operand| live.reach(operand));
        }
    });
    let mut next_construct = Vertex(module.bound() as u32);
    for function in functions {
        function
            .variables
            .retain(|&variable| live.is_reached(variable));
        function
            .body
            .for_each_edge(Joins::default(), &mut |phis, values| {
                let mut phis = phis.iter();
                values.retain(|_| phis.next().is_some_and(|&phi| live.is_reached(phi)));
            });
        sweep(&mut function.body, &live, &mut next_construct);
    }
}

fn sweep(region: &mut Region, live: &Graph, next_construct: &mut Vertex) {
    region.params.retain(|phi| live.is_reached(*phi));
    region.nodes.retain_mut(|node| {
        if let Node::Inst(id) = *node {
            return live.is_reached(id);
        }
        let construct = *next_construct;
        next_construct.0 += 1;
        for inner in node.regions_mut() {
            sweep(inner, live, next_construct);
        }
        if let Some(results) = node.results_mut() {
            results.retain(|phi| live.is_reached(*phi));
        }
        live.is_reached(construct)
    });
}

impl Liveness<'_> {
    fn region(&mut self, region: &mut Region, around: Around) {
        for &param in &region.params {
            self.needs.link(param, around.parent);
        }
        for node in &mut region.nodes {
            match *node {
                Node::Inst(id) => self.inst(id, around.parent),
                _ => {
                    let around = self.construct(node, around);
                    for inner in node.regions_mut() {
                        self.region(inner, around);
                    }
                }
            }
        }
        self.exit(&region.exit, around);
    }

    fn exit(&mut self, exit: &Exit, around: Around) {
        let needs = &mut self.needs;
        match *exit {
            Exit::Yield(_) => {}
            Exit::Break(_) => needs.link(around.breaks_to, around.parent),
            Exit::Continue(_) => needs.link(around.continues_to, around.parent),
            Exit::RepeatIf { condition, .. } => needs.link(around.parent, condition),
            Exit::Return(None) | Exit::Unreachable => needs.reach(around.parent),
            Exit::Return(Some(id)) | Exit::Terminate(id) => {
                needs.reach(around.parent);
                needs.reach(id);
            }
        }
    }

    /// Returns what is around its regions.
    fn construct(&mut self, node: &mut Node, outer: Around) -> Around {
        let (parent, needs) = (self.needs.add_vertex(), &mut self.needs);
        needs.link(parent, outer.parent);
        for &result in node.results_mut().iter().flat_map(|results| results.iter()) {
            needs.link(result, parent);
        }
        match node {
            Node::If(branch) => {
                needs.link(parent, branch.condition);
                Around { parent, ..outer }
            }
            Node::Switch(switch) => {
                needs.link(parent, switch.selector);
                Around {
                    parent,
                    breaks_to: parent,
                    ..outer
                }
            }
            _ => Around {
                parent,
                breaks_to: parent,
                continues_to: parent,
            },
        }
    }

    fn inst(&mut self, id: Id, parent: Vertex) {
        let (module, op) = (self.module, self.module[id].op);
        let keeps_computations = self.analyses.effort < Effort::Optimise;
        self.needs.link(id, parent);
        if op == Op::Store {
            // Whatever is there already will do for an undefined value.
            if module[module.operand(id, 1)].op == Op::Undef && !keeps_computations {
                return;
            }
            let root = place::root(module, module.operand(id, 0));
            let is_own = match module.global_class(root) {
                None | Some(StorageClass::Private) => true,
                // Decorated blocks of shared memory overlap each other.
                Some(StorageClass::Workgroup) => {
                    !keeps_computations && !self.analyses.effects.is_decorated(root)
                }
                Some(_) => false,
            };
            if module[root].op == Op::Variable && is_own {
                return self.needs.link(root, id);
            }
        }
        if keeps_computations && !only_moves(op)
            || self.analyses.effects.of(module, id) == Effect::HasSideEffects
        {
            self.needs.reach(id);
        }
    }
}

/// Whether it only passes on a value or a pointer, or a part of one.
fn only_moves(op: Op) -> bool {
    (Op::ImageTexelPointer..=Op::Load).contains(&op)
        || (Op::AccessChain..=Op::InBoundsAccessChain).contains(&op)
        || (Op::VectorExtractDynamic..=Op::CopyObject).contains(&op)
        || matches!(op, Op::Select | Op::SampledImage | Op::Image)
}

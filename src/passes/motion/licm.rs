//! Loop-invariant code motion (LICM): computes before a loop what each of its trips would.

use crate::{
    ir::{Id, Module, Node, Region},
    passes::{
        effects::Effects,
        speculation::{self, BoundBuffers, Point},
        table::Table,
    },
};

/// What comes right before a loop.
struct Preheader {
    point: Point,
    nodes: Vec<Node>,
}

struct Mover<'a> {
    module: &'a Module,
    effects: &'a Effects,
    /// Those of the loops around the walk, from the outermost.
    preheaders: Vec<Preheader>,
    /// How many loops are around each value.
    depths: Table<u16>,
    buffers: BoundBuffers,
    has_moved: bool,
}

/// Returns whether anything has moved.
pub fn run(module: &Module, bodies: &mut [Region], effects: &Effects) -> bool {
    let mut mover = Mover {
        module,
        effects,
        preheaders: Vec::new(),
        depths: Table::default(),
        buffers: BoundBuffers::default(),
        has_moved: false,
    };
    bodies.iter_mut().for_each(|body| mover.region(body, true));
    mover.has_moved
}

impl Mover<'_> {
    /// What is in a branch of a loop stays there, since it may never run.
    fn region(&mut self, region: &mut Region, runs_on_each_trip: bool) {
        let start = self.buffers.here();
        self.define(&region.params);
        for mut node in std::mem::take(&mut region.nodes) {
            if let Node::Inst(id) = node {
                let depth = if runs_on_each_trip {
                    self.depth_for(id)
                } else {
                    self.preheaders.len()
                };
                self.depths.set(id, depth as u16);
                self.buffers.note(self.module, id);
                self.has_moved |= depth < self.preheaders.len();
                let preheader = self.preheaders.get_mut(depth);
                preheader
                    .map_or(&mut region.nodes, |it| &mut it.nodes)
                    .push(node);
                continue;
            }
            let is_loop = matches!(node, Node::Loop(_));
            if is_loop {
                let (point, nodes) = (self.buffers.here(), Vec::new());
                self.preheaders.push(Preheader { point, nodes });
            }
            for inner in node.regions_mut() {
                self.region(inner, is_loop);
            }
            if let Some(preheader) = self.preheaders.pop_if(|_| is_loop) {
                region.nodes.extend(preheader.nodes);
            }
            self.define(node.results());
            region.nodes.push(node);
        }
        self.buffers.return_to(start);
    }

    fn define(&mut self, phis: &[Id]) {
        for &phi in phis {
            self.depths.set(phi, self.preheaders.len() as u16);
        }
    }

    /// The fewest loops that an instruction can be in.
    fn depth_for(&self, id: Id) -> usize {
        let operands = self.module.id_operands(id);
        let least = operands
            .map(|it| self.depths.get(it))
            .max()
            .unwrap_or(0)
            .into();
        let is_safe = |it: &Preheader| {
            speculation::is_safe(self.module, self.effects, id, self.buffers.at(it.point))
        };
        match self.preheaders.get(least).is_some_and(is_safe) {
            true => least,
            false => self.preheaders.len(),
        }
    }
}

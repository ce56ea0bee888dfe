//! Finds what some roots reach in a directed graph, in time in proportion to its edges.

use crate::ir::Id;

/// An instruction by its index, or something else by a number after those.
#[derive(Clone, Copy)]
pub struct Vertex(pub u32);

impl From<Id> for Vertex {
    fn from(id: Id) -> Self {
        Self(id.index() as u32)
    }
}

pub struct Graph {
    /// For each vertex, its latest edge. Edge 0 ends every list.
    heads: Vec<u32>,
    /// Where each edge leads, and the edge before it from the same vertex.
    edges: Vec<(Vertex, u32)>,
    is_reached: Vec<bool>,
    pending: Vec<Vertex>,
}

impl Graph {
    pub fn new(vertices: usize) -> Self {
        Self {
            heads: vec![0; vertices],
            edges: vec![(Vertex(0), 0)],
            is_reached: vec![false; vertices],
            pending: Vec::new(),
        }
    }

    pub fn add_vertex(&mut self) -> Vertex {
        self.heads.push(0);
        self.is_reached.push(false);
        Vertex(self.heads.len() as u32 - 1)
    }

    pub fn link(&mut self, from: impl Into<Vertex>, to: impl Into<Vertex>) {
        let earlier = std::mem::replace(
            &mut self.heads[from.into().0 as usize],
            self.edges.len() as u32,
        );
        self.edges.push((to.into(), earlier));
    }

    pub fn reach(&mut self, vertex: impl Into<Vertex>) {
        let vertex = vertex.into();
        if !std::mem::replace(&mut self.is_reached[vertex.0 as usize], true) {
            self.pending.push(vertex);
        }
    }

    pub fn is_reached(&self, vertex: impl Into<Vertex>) -> bool {
        self.is_reached[vertex.into().0 as usize]
    }

    /// Follows the edges of all that has been reached. `visit` sees each vertex once, and may reach
    /// more.
    pub fn spread(&mut self, mut visit: impl FnMut(&mut Self, Vertex)) {
        while let Some(vertex) = self.pending.pop() {
            let mut edge = self.heads[vertex.0 as usize];
            while edge != 0 {
                let to;
                (to, edge) = self.edges[edge as usize];
                self.reach(to);
            }
            visit(self, vertex);
        }
    }
}

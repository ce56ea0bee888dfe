//! The data-flow graph of a whole module.
//!
//! It does not tell apart the members of a variable or the calls of a function, so it may find a
//! flow that cannot happen, and never misses one. After inlining and mem2reg it is nearly exact.

use rustc_hash::FxHashMap;

use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Module},
    passes::{graph::Graph, place},
};

pub struct Flow {
    /// From a value to one that is made from it. An `OpFunction` stands for its results, and a
    /// variable for all that is stored in it.
    edges: Vec<(Id, Id)>,
    bound: usize,
}

impl Flow {
    pub fn new(module: &Module, functions: &mut [Function]) -> Self {
        let mut edges = Vec::new();
        let parameters: FxHashMap<_, _> = functions
            .iter()
            .map(|function| (function.id, function.parameters.clone()))
            .collect();
        for function in functions {
            function
                .body
                .for_each_edge(Joins::default(), &mut |phis, values| {
                    edges.extend(values.iter().copied().zip(phis.iter().copied()))
                });
            function.body.for_each_region(&mut |region| {
                if let Exit::Return(Some(value)) = region.exit {
                    edges.push((value, function.id));
                }
            });
            function.body.for_each_inst(&mut |id| match module[id].op {
                Op::Store => {
                    let variable = tracked_variable(module, module.operand(id, 0));
                    edges.extend(variable.map(|variable| (module.operand(id, 1), variable)));
                }
                Op::FunctionCall
                    if let Some(parameters) = parameters.get(&module.operand(id, 0)) =>
                {
                    edges.push((module.operand(id, 0), id));
                    for (argument, &parameter) in module.id_operands(id).skip(1).zip(parameters) {
                        edges.push((argument, parameter));
                        let written = tracked_variable(module, argument);
                        edges.extend(written.map(|variable| (parameter, variable)));
                    }
                }
                _ => edges.extend(module.id_operands(id).map(|operand| (operand, id))),
            });
        }
        Self {
            edges,
            bound: module.bound(),
        }
    }

    /// The seeds, and what is made from them by way of values that pass a test.
    pub fn forwards(&self, seeds: &[Id], passes: impl Fn(Id) -> bool) -> Graph {
        self.search(self.edges.iter().copied(), seeds, passes)
    }

    /// The seeds, and what they are made from by way of values that pass a test.
    pub fn backwards(&self, seeds: &[Id], passes: impl Fn(Id) -> bool) -> Graph {
        let reversed = self.edges.iter().map(|&(from, to)| (to, from));
        self.search(reversed, seeds, passes)
    }

    fn search(
        &self,
        edges: impl Iterator<Item = (Id, Id)>,
        seeds: &[Id],
        passes: impl Fn(Id) -> bool,
    ) -> Graph {
        let mut graph = Graph::new(self.bound);
        edges
            .filter(|&(_, to)| passes(to))
            .for_each(|(from, to)| graph.link(from, to));
        seeds.iter().for_each(|&seed| graph.reach(seed));
        graph.spread(|_, _| {});
        graph
    }
}

/// The variable or parameter behind a pointer. What goes into a buffer has left the shader.
fn tracked_variable(module: &Module, pointer: Id) -> Option<Id> {
    let root = place::root(module, pointer);
    matches!(
        module.class_of(root)?,
        StorageClass::Function
            | StorageClass::Private
            | StorageClass::Workgroup
            | StorageClass::Output
    )
    .then_some(root)
}

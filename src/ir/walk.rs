//! Ways through a function's body.
//!
//! Walks recurse from plain loops: without optimisation, adaptors would take a thread's stack
//! before SPIR-V's limit on nesting.

use super::{Case, Exit, Id, Node, Region, Switch, Values};

impl Node {
    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        let (pair, cases): (_, &[Case]) = match self {
            Self::Inst(_) => (None, &[]),
            Self::If(branch) => (Some([&branch.then, &branch.otherwise]), &[]),
            Self::Loop(repeat) => (Some([&repeat.body, &repeat.continuing]), &[]),
            Self::Switch(switch) => (None, &switch.cases),
        };
        pair.into_iter()
            .flatten()
            .chain(cases.iter().map(|case| &case.body))
    }

    pub fn regions_mut(&mut self) -> impl Iterator<Item = &mut Region> {
        let (pair, cases): (_, &mut [Case]) = match self {
            Self::Inst(_) => (None, &mut []),
            Self::If(branch) => (Some([&mut branch.then, &mut branch.otherwise]), &mut []),
            Self::Loop(repeat) => (Some([&mut repeat.body, &mut repeat.continuing]), &mut []),
            Self::Switch(switch) => (None, &mut switch.cases),
        };
        pair.into_iter()
            .flatten()
            .chain(cases.iter_mut().map(|case| &mut case.body))
    }

    /// What chooses among a construct's regions.
    pub fn condition(&self) -> Option<Id> {
        match self {
            Self::If(branch) => Some(branch.condition),
            Self::Switch(switch) => Some(switch.selector),
            Self::Inst(_) | Self::Loop(_) => None,
        }
    }

    pub fn results(&self) -> &[Id] {
        match self {
            Self::Inst(_) => &[],
            Self::If(branch) => &branch.results,
            Self::Loop(repeat) => &repeat.results,
            Self::Switch(switch) => &switch.results,
        }
    }

    /// A construct's results.
    pub fn results_mut(&mut self) -> Option<&mut Values> {
        match self {
            Self::Inst(_) => None,
            Self::If(branch) => Some(&mut branch.results),
            Self::Loop(repeat) => Some(&mut repeat.results),
            Self::Switch(switch) => Some(&mut switch.results),
        }
    }

    /// The values that a construct reads on the way in.
    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let (chooser, initial, cases): (_, &mut [Id], &mut [Case]) = match self {
            Self::Inst(_) => (None, &mut [], &mut []),
            Self::If(branch) => (Some(&mut branch.condition), &mut [], &mut []),
            Self::Loop(repeat) => (None, &mut repeat.initial, &mut []),
            Self::Switch(switch) => (
                Some(&mut switch.selector),
                &mut switch.initial,
                &mut switch.cases,
            ),
        };
        chooser
            .into_iter()
            .chain(initial)
            .chain(cases.iter_mut().flat_map(|case| &mut case.initial))
    }

    /// Whether a `break` inside it leaves it, and not something around it.
    pub fn catches_breaks(&self) -> bool {
        matches!(self, Self::Loop(_) | Self::Switch(_))
    }
}

impl Exit {
    /// The values that it reads, not counting the operands of a terminating instruction.
    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let (single, first, second): (_, &mut [Id], &mut [Id]) = match self {
            Self::Yield(values) | Self::Break(values) | Self::Continue(values) => {
                (None, values, &mut [])
            }
            Self::RepeatIf {
                condition,
                carried,
                results,
            } => (Some(condition), carried, results),
            Self::Return(value) => (value.as_mut(), &mut [], &mut []),
            Self::Terminate(_) | Self::Unreachable => (None, &mut [], &mut []),
        };
        single.into_iter().chain(first).chain(second)
    }
}

/// The phis that each kind of exit passes values to.
#[derive(Clone, Copy, Default)]
pub struct Joins<'a> {
    pub next: &'a [Id],
    pub leave: &'a [Id],
    pub repeat: &'a [Id],
}

impl Joins<'_> {
    /// Calls `visit` with the phis and the values of each way that `exit` can go.
    pub fn edges(self, exit: &mut Exit, mut visit: impl FnMut(&[Id], &mut Values)) {
        match exit {
            Exit::Yield(values) => visit(self.next, values),
            Exit::Break(values) => visit(self.leave, values),
            Exit::Continue(values) => visit(self.repeat, values),
            Exit::RepeatIf {
                carried, results, ..
            } => {
                visit(self.next, carried);
                visit(self.leave, results);
            }
            Exit::Return(_) | Exit::Terminate(_) | Exit::Unreachable => {}
        }
    }
}

impl Switch {
    /// A case, and where its exits lead if those around the switch lead to `outer`.
    pub fn case<'a>(&'a mut self, index: usize, outer: Joins<'a>) -> (&'a mut Case, Joins<'a>) {
        let (earlier, later) = self.cases.split_at_mut(index + 1);
        let next = later
            .first()
            .map_or(&self.results, |case| &case.body.params);
        (
            &mut earlier[index],
            Joins {
                next,
                leave: &self.results,
                ..outer
            },
        )
    }
}

impl Region {
    /// Its own nodes but for the instructions.
    pub fn constructs(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|it| !matches!(it, Node::Inst(_)))
    }

    pub fn constructs_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        (self.nodes.iter_mut()).filter(|it| !matches!(it, Node::Inst(_)))
    }

    /// The conditions of its own constructs and of its exit, and the value that it returns.
    pub fn control_inputs(&self) -> impl Iterator<Item = Id> {
        let of_exit = match self.exit {
            Exit::RepeatIf { condition, .. } => Some(condition),
            Exit::Return(value) => value,
            _ => None,
        };
        self.constructs().filter_map(Node::condition).chain(of_exit)
    }

    /// Visits this region, then those inside it.
    pub fn for_each_region(&self, visit: &mut impl FnMut(&Region)) {
        visit(self);
        for node in self.constructs() {
            for inner in node.regions() {
                inner.for_each_region(visit);
            }
        }
    }

    /// Visits this region, then those that the visit leaves inside it.
    pub fn for_each_region_mut(&mut self, visit: &mut impl FnMut(&mut Region)) {
        visit(self);
        for node in self.constructs_mut() {
            for inner in node.regions_mut() {
                inner.for_each_region_mut(visit);
            }
        }
    }

    /// Visits the instructions in the order of the source, so each comes after its operands.
    pub fn for_each_inst(&self, visit: &mut impl FnMut(Id)) {
        for node in &self.nodes {
            if let Node::Inst(id) = *node {
                visit(id);
                continue;
            }
            for inner in node.regions() {
                inner.for_each_inst(visit);
            }
        }
        if let Exit::Terminate(id) = self.exit {
            visit(id);
        }
    }

    /// Visits the params of each region, and the results of each construct.
    pub fn for_each_phi(&self, visit: &mut impl FnMut(Id)) {
        self.for_each_region(&mut |region| {
            let results = region.constructs().flat_map(Node::results);
            region
                .params
                .iter()
                .chain(results)
                .for_each(|&phi| visit(phi));
        });
    }

    /// Visits each list of values that is passed to phis, with those phis.
    pub fn for_each_edge(&mut self, joins: Joins, visit: &mut impl FnMut(&[Id], &mut Values)) {
        for node in &mut self.nodes {
            match node {
                Node::Inst(_) => {}
                Node::If(branch) => {
                    for arm in [&mut branch.then, &mut branch.otherwise] {
                        arm.for_each_edge(
                            Joins {
                                next: &branch.results,
                                ..joins
                            },
                            visit,
                        );
                    }
                }
                Node::Loop(repeat) => {
                    visit(&repeat.body.params, &mut repeat.initial);
                    let (next, leave) = (&repeat.continuing.params[..], &repeat.results[..]);
                    repeat.body.for_each_edge(
                        Joins {
                            next,
                            leave,
                            repeat: next,
                        },
                        visit,
                    );
                    repeat.continuing.for_each_edge(
                        Joins {
                            next: &repeat.body.params,
                            leave,
                            repeat: &[],
                        },
                        visit,
                    );
                }
                Node::Switch(switch) => {
                    visit(&switch.results, &mut switch.initial);
                    for index in 0..switch.cases.len() {
                        let (case, joins) = switch.case(index, joins);
                        visit(&case.body.params, &mut case.initial);
                        case.body.for_each_edge(joins, visit);
                    }
                }
            }
        }
        joins.edges(&mut self.exit, visit);
    }

    /// How many constructs lie inside each other, at most.
    pub fn depth(&self) -> usize {
        let mut depth = 0;
        for node in self.constructs() {
            for inner in node.regions() {
                depth = depth.max(inner.depth() + 1);
            }
        }
        depth
    }
}

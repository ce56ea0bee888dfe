//! Unrolls loops whose trips can be counted, so that what depends on the counter becomes constant.
//!
//! Only legalisation needs this. For speed, a driver knows better, and gets the source's hint.

use super::{clone::Cloner, trip_count};
use crate::ir::{Exit, Function, Id, If, Loop, Module, Node, Region, Values};

/// Unrolls the outermost loops that hold a wanted instruction or phi, while the module stays within
/// `bound` instructions. Returns whether there were any.
pub fn run(
    module: &mut Module,
    functions: &mut [Function],
    bound: usize,
    is_wanted: impl Fn(Id) -> bool,
) -> bool {
    let mut unroller = Unroller {
        cloner: Cloner::new(module),
        module,
        bound,
        changed: false,
    };
    for function in functions {
        unroller.region(&mut function.body, &is_wanted);
    }
    unroller.changed
}

struct Unroller<'a> {
    module: &'a mut Module,
    cloner: Cloner,
    bound: usize,
    changed: bool,
}

impl Unroller<'_> {
    fn region(&mut self, region: &mut Region, is_wanted: &impl Fn(Id) -> bool) {
        for node in &mut region.nodes {
            let (mut size, mut holds_wanted) = (1, false);
            for inner in node.regions().filter(|_| matches!(node, Node::Loop(_))) {
                inner.for_each_inst(&mut |id| {
                    (size, holds_wanted) = (size + 1, holds_wanted || is_wanted(id))
                });
                inner.for_each_phi(&mut |phi| holds_wanted |= is_wanted(phi));
            }
            if let Node::Loop(repeat) = node
                && holds_wanted
                && !repeat.runs_once(self.module)
                && let Some(trips) = trip_count::count(self.module, repeat)
                && self.module.bound() + trips * size <= self.bound
            {
                *node = self.unroll(repeat, trips);
                self.changed = true;
            } else {
                for inner in node.regions_mut() {
                    self.region(inner, is_wanted);
                }
            }
        }
    }

    /// Lays the trips end to end, in a construct that the loop's breaks now leave.
    fn unroll(&mut self, repeat: &Loop, trips: usize) -> Node {
        let mut all = Region {
            exit: Exit::Unreachable,
            ..Region::default()
        };
        let mut values = repeat.initial.clone();
        for _ in 0..trips {
            values = self.trip(repeat, values, &mut all.nodes);
        }
        // A later loop that reads the results must not be given the last trip's.
        for &result in &repeat.results {
            self.cloner.copies.set(result, None);
        }
        self.module.breakable(all, repeat.results.clone())
    }

    /// Appends a copy of the loop that never repeats, so that `continue` still has its target. Its
    /// results are the original's, then the values for the next trip, which are returned, then
    /// whether there is to be one.
    fn trip(&mut self, original: &Loop, initial: Values, nodes: &mut Vec<Node>) -> Values {
        let mut trip = Loop {
            initial,
            control: Default::default(),
            ..original.clone()
        };
        self.cloner.renew(self.module, &mut trip.body);
        self.cloner.renew(self.module, &mut trip.continuing);
        let (mut results, mut carried) = (original.results.clone(), original.body.params.clone());
        self.cloner.renew_all(self.module, &mut results);
        self.cloner.renew_all(self.module, &mut carried);
        let [no, yes] = [false, true].map(|truth| self.module.bool(truth));
        let goes_on = self.module.phi(self.module.type_of(no));
        let nothing_carried = self.module.undefs(&carried);
        for_own_exits(&mut trip.body, &mut |exit| {
            if let Exit::Break(values) = exit {
                values.extend(nothing_carried.iter().copied().chain([no]));
            }
        });
        let mut passed = match &trip.continuing.exit {
            Exit::RepeatIf { results, .. } => results.clone(),
            _ => self.module.undefs(&results),
        };
        passed.extend_from_slice(trip.carried());
        passed.push(trip.repeats_if().unwrap_or(yes));
        trip.continuing.exit = Exit::RepeatIf {
            condition: no,
            carried: trip.body.params.clone(),
            results: passed,
        };
        trip.results = [&results, &carried, &[goes_on][..]].concat().into();
        nodes.extend([
            Node::Loop(Box::new(trip)),
            If::exits(
                goes_on,
                Exit::default(),
                Exit::Break(results),
                Values::new(),
            ),
        ]);
        carried
    }
}

/// Visits the exits of a loop's body that no loop or switch inside it catches.
fn for_own_exits(region: &mut Region, visit: &mut impl FnMut(&mut Exit)) {
    for inner in region
        .nodes
        .iter_mut()
        .filter(|node| !node.catches_breaks())
        .flat_map(Node::regions_mut)
    {
        for_own_exits(inner, visit);
    }
    visit(&mut region.exit);
}

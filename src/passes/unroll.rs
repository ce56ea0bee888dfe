//! Unrolls loops whose trips can be counted, so that what depends on the counter becomes constant.
//!
//! Only legalisation needs this. For speed, a driver knows better, and gets the source's hint.

use rustc_hash::FxHashMap;

use super::{constants, copy::Copier};
use crate::{
    codes::Op,
    ir::{Exit, Function, Id, If, Loop, Module, Node, Region, Values},
    source::limits,
};

const MOST_TRIPS: usize = 1024;

/// Unrolls the outermost loops that hold a wanted instruction. Returns whether there were any.
pub fn run(
    module: &mut Module,
    functions: &mut [Function],
    is_wanted: impl Fn(Id) -> bool,
) -> bool {
    let mut unroller = Unroller {
        copier: Copier::new(module),
        module,
        changed: false,
    };
    for function in functions {
        unroller.region(&mut function.body, &is_wanted);
    }
    unroller.changed
}

struct Unroller<'a> {
    module: &'a mut Module,
    copier: Copier,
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
            }
            if let Node::Loop(repeat) = node
                && holds_wanted
                && !continues_from_switch(&repeat.body, false)
                && let Some(trips) = count_trips(self.module, repeat)
                && self.module.bound() + trips * size <= limits::EXPANDED_INSTRUCTIONS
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
            let body = self.copy(&repeat.body, &values);
            let passed = self.catch_continues(body, repeat, &mut all.nodes);
            let continuing = self.copy(&repeat.continuing, &passed);
            all.nodes.extend(continuing.nodes);
            values = match continuing.exit {
                Exit::RepeatIf {
                    condition,
                    carried,
                    results,
                } => {
                    all.nodes.push(If::exits(
                        condition,
                        Exit::default(),
                        Exit::Break(results),
                        Values::new(),
                    ));
                    carried
                }
                Exit::Yield(carried) => carried,
                _ => break,
            };
        }
        self.module.breakable(all, repeat.results.clone())
    }

    fn copy(&mut self, region: &Region, values: &[Id]) -> Region {
        for (&param, &value) in region.params.iter().zip(values) {
            self.copier.copies.set(param, Some(value));
        }
        self.copier.contents(self.module, region)
    }

    /// Appends one trip's body in a construct of its own, which `continue` leaves. So does `break`,
    /// with a flag that is tested after it. Returns the values for `continuing`.
    fn catch_continues(
        &mut self,
        mut body: Region,
        repeat: &Loop,
        nodes: &mut Vec<Node>,
    ) -> Values {
        let mut fresh = |phis: &[Id]| -> Values {
            phis.iter()
                .map(|&phi| self.module.phi(self.module.type_of(phi)))
                .collect()
        };
        let (passed, results) = (fresh(&repeat.continuing.params), fresh(&repeat.results));
        let [no, yes] = [false, true].map(|truth| self.module.bool(truth));
        let has_left = self.module.phi(self.module.type_of(no));
        let (no_passed, no_results) = (self.module.undefs(&passed), self.module.undefs(&results));
        if let Exit::Yield(values) = &mut body.exit {
            body.exit = Exit::Continue(std::mem::take(values));
        }
        for_own_exits(&mut body, &mut |exit| match exit {
            Exit::Continue(values) => {
                *exit = Exit::Break([values, &no_results, &[no][..]].concat().into())
            }
            Exit::Break(values) => {
                *exit = Exit::Break([&no_passed, values, &[yes][..]].concat().into())
            }
            _ => {}
        });
        nodes.push(
            self.module
                .breakable(body, [&passed, &results, &[has_left][..]].concat().into()),
        );
        nodes.push(If::exits(
            has_left,
            Exit::Break(results),
            Exit::default(),
            Values::new(),
        ));
        passed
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

fn continues_from_switch(region: &Region, in_switch: bool) -> bool {
    let mut nodes = region
        .nodes
        .iter()
        .filter(|node| !matches!(node, Node::Loop(_)));
    in_switch && matches!(region.exit, Exit::Continue(_))
        || nodes.any(|node| {
            node.regions()
                .any(|inner| continues_from_switch(inner, in_switch || node.catches_breaks()))
        })
}

/// How often the body is entered at most, found by running what is constant in the loop.
fn count_trips(module: &mut Module, repeat: &Loop) -> Option<usize> {
    let mut known = Known::default();
    known.bind(&repeat.body.params, &repeat.initial);
    let (Exit::Yield(carried) | Exit::RepeatIf { carried, .. }) = &repeat.continuing.exit else {
        return None;
    };
    let mut has_continues = false;
    for_own_exits(&mut repeat.body.clone(), &mut |exit| {
        has_continues |= matches!(exit, Exit::Continue(_))
    });
    for trip in 1..=MOST_TRIPS {
        if known.run(module, &repeat.body, has_continues) {
            return Some(trip);
        }
        if let (Exit::Yield(passed), false) = (&repeat.body.exit, has_continues) {
            known.bind(&repeat.continuing.params, passed);
        }
        known.run(module, &repeat.continuing, false);
        if let Exit::RepeatIf { condition, .. } = repeat.continuing.exit
            && module.constant_bits(known.get(condition)) == Some(0)
        {
            return Some(trip);
        }
        known.bind(&repeat.body.params, carried);
    }
    None
}

/// What each value is in the trip in hand: a constant, or else no constant.
#[derive(Default)]
struct Known(FxHashMap<Id, Id>);

impl Known {
    fn get(&self, value: Id) -> Id {
        self.0.get(&value).copied().unwrap_or(value)
    }

    fn bind(&mut self, phis: &[Id], values: &[Id]) {
        let values: Values = values.iter().map(|&value| self.get(value)).collect();
        self.0.extend(phis.iter().copied().zip(values));
    }

    /// Runs the region's own instructions. Returns whether it is sure to break.
    fn run(&mut self, module: &mut Module, region: &Region, has_continues: bool) -> bool {
        let mut is_first_construct = true;
        for node in &region.nodes {
            match node {
                &Node::Inst(id) => {
                    let value = (module[id].op != Op::Store)
                        .then(|| constants::evaluate(module, id, |operand| self.get(operand)));
                    self.0.insert(id, value.flatten().unwrap_or(id));
                    continue;
                }
                Node::If(branch) if is_first_construct || !has_continues => {
                    let arm = module
                        .constant_bits(self.get(branch.condition))
                        .map(|truth| {
                            if truth != 0 {
                                &branch.then
                            } else {
                                &branch.otherwise
                            }
                        });
                    if arm.is_some_and(|arm| {
                        arm.nodes.is_empty() && matches!(arm.exit, Exit::Break(_))
                    }) {
                        return true;
                    }
                }
                _ => {}
            }
            is_first_construct = false;
        }
        false
    }
}

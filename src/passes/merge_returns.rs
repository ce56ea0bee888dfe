//! Gives a function one return, at the end of its body, so that it can be inlined.
//!
//! Where it can, what follows `if (…) return` becomes the `else`. That costs a GPU the least.
//!
//! Otherwise the body goes into a switch with only a default, and an early return becomes a `break`.
//! One in a loop or a switch also sets a flag, which is tested after each construct that it must leave.

use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, If, Module, Node, Region, Values},
    source::Span,
};

/// The most returns, and the deepest body, that are nested. Each return adds a level.
const MAX_NESTED: usize = 16;

pub fn run(module: &mut Module, function: &mut Function) {
    let mut returns = 0;
    function.body.for_each_region(&mut |region| {
        returns += usize::from(matches!(region.exit, Exit::Return(_)))
    });
    if let (Exit::Return(_), 1) | (Exit::Yield(_), 0) = (&function.body.exit, returns) {
        return;
    }
    let ty = module.type_of(function.id);
    let result = (module[ty].op != Op::TypeVoid)
        .then(|| module.variable(StorageClass::Function, ty, Span::NONE));
    let mut rewriter = Rewriter {
        module,
        result,
        flag: None,
    };
    let mut inner = std::mem::take(&mut function.body);
    let nodes = &mut function.body.nodes;
    if (1..=MAX_NESTED).contains(&returns) && inner.depth() <= MAX_NESTED && can_nest(&inner, true)
    {
        rewriter.nest(&mut inner);
        *nodes = inner.nodes;
    } else {
        rewriter.region(&mut inner, None);
        if let Some(flag) = rewriter.flag {
            let no = rewriter.module.bool(false);
            nodes.push(store(rewriter.module, flag, no));
        }
        nodes.push(rewriter.module.breakable(inner, Values::new()));
    }
    function
        .variables
        .extend(result.into_iter().chain(rewriter.flag));
    let value = result.map(|result| module.add(Op::Load, Some(ty), &[result.into()], Span::NONE));
    nodes.extend(value.map(Node::Inst));
    function.body.exit = Exit::Return(value);
}

fn holds_return(node: &Node) -> bool {
    let mut found = false;
    for region in node.regions() {
        region.for_each_region(&mut |it| found |= matches!(it.exit, Exit::Return(_)));
    }
    found
}

fn yields(region: &Region) -> bool {
    matches!(region.exit, Exit::Yield(_))
}

/// Whether what follows each branch with a return in it is reached through one arm at most.
/// `is_last` says that nothing runs after the region.
fn can_nest(region: &Region, is_last: bool) -> bool {
    let ends_idle = match region.exit {
        Exit::Yield(_) => is_last,
        ref exit => matches!(exit, Exit::Return(None) | Exit::Unreachable),
    };
    let mut nodes = region.nodes.iter().zip(1..);
    nodes.all(|(node, count)| match node {
        _ if !holds_return(node) => true,
        Node::If(branch) if branch.results.is_empty() => {
            let is_last = ends_idle && count == region.nodes.len();
            (is_last || !node.regions().all(yields))
                && node.regions().all(|arm| can_nest(arm, is_last))
        }
        _ => false,
    })
}

fn store(module: &mut Module, variable: Id, value: Id) -> Node {
    Node::Inst(module.add(
        Op::Store,
        None,
        &[variable.into(), value.into()],
        Span::NONE,
    ))
}

struct Rewriter<'a> {
    module: &'a mut Module,
    result: Option<Id>,
    flag: Option<Id>,
}

impl Rewriter<'_> {
    /// Makes each return the last thing that runs, and then a yield.
    fn nest(&mut self, region: &mut Region) {
        let Some(position) = region.nodes.iter().position(holds_return) else {
            if let Exit::Return(value) = region.exit {
                self.set_result(&mut region.nodes, value);
                region.exit = Exit::default();
            }
            return;
        };
        let mut rest = region.nodes.split_off(position + 1);
        let exit = std::mem::take(&mut region.exit);
        for arm in region.nodes[position].regions_mut() {
            if yields(arm) {
                arm.nodes.append(&mut rest);
                arm.exit = exit.clone();
            }
            self.nest(arm);
        }
    }

    fn set_result(&mut self, nodes: &mut Vec<Node>, value: Option<Id>) {
        let pair = self.result.zip(value);
        nodes.extend(pair.map(|(result, value)| store(self.module, result, value)));
    }

    /// `inner` has the results of the loop or switch around the region, if that is not our own.
    /// Returns whether a return now breaks out of the region.
    fn region(&mut self, region: &mut Region, inner: Option<&[Id]>) -> bool {
        let mut returns = false;
        for mut node in std::mem::take(&mut region.nodes) {
            let catches = node.catches_breaks();
            let results = node.results_mut().filter(|_| catches).cloned();
            let around = results.as_deref().or(inner);
            let mut left = false;
            for region in node.regions_mut() {
                left |= self.region(region, around);
            }
            region.nodes.push(node);
            if left && catches {
                self.break_if_returned(&mut region.nodes, inner);
            }
            returns |= left;
        }
        let Exit::Return(value) = region.exit else {
            return returns;
        };
        self.set_result(&mut region.nodes, value);
        if inner.is_some() {
            let (flag, yes) = (self.flag(), self.module.bool(true));
            region.nodes.push(store(self.module, flag, yes));
        }
        region.exit = self.leave(inner);
        true
    }

    fn break_if_returned(&mut self, nodes: &mut Vec<Node>, inner: Option<&[Id]>) {
        let (ty, flag) = (self.module.bool_type(), self.flag());
        let condition = self
            .module
            .add(Op::Load, Some(ty), &[flag.into()], Span::NONE);
        let branch = If::exits(condition, self.leave(inner), Exit::default(), Values::new());
        nodes.extend([Node::Inst(condition), branch]);
    }

    fn leave(&mut self, results: Option<&[Id]>) -> Exit {
        Exit::Break(self.module.undefs(results.unwrap_or_default()))
    }

    fn flag(&mut self) -> Id {
        *self.flag.get_or_insert_with(|| {
            let ty = self.module.bool_type();
            self.module.variable(StorageClass::Function, ty, Span::NONE)
        })
    }
}

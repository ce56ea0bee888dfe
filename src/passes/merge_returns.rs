//! Gives a function one return, at the end of its body, so that it can be inlined.
//!
//! The body goes into a switch with only a default, and an early return becomes a `break`. One in
//! a loop or a switch also sets a flag, which is tested after each construct that it must leave.

use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Function, Id, If, Module, Node, Region, Values},
    source::Span,
};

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
    rewriter.region(&mut inner, None);

    let nodes = &mut function.body.nodes;
    let flag = rewriter.flag;
    if let Some(flag) = flag {
        let no = module.bool(false);
        nodes.push(store(module, flag, no));
    }
    nodes.push(module.breakable(inner, Values::new()));
    function.variables.extend(result.into_iter().chain(flag));
    let value = result.map(|result| module.add(Op::Load, Some(ty), &[result.into()], Span::NONE));
    nodes.extend(value.map(Node::Inst));
    function.body.exit = Exit::Return(value);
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
        region.nodes.extend(
            self.result
                .zip(value)
                .map(|(result, value)| store(self.module, result, value)),
        );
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

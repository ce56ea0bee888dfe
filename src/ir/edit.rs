//! Small edits and constructions that several passes make.

use rustc_hash::FxHashMap;

use super::{Case, Exit, Id, If, Loop, Module, Node, Operand, Region, Switch, Values};
use crate::{
    codes::{Op, StorageClass},
    source::Span,
};

impl If {
    /// A branch whose arms only exit.
    pub fn exits(condition: Id, then: Exit, otherwise: Exit, results: Values) -> Node {
        let [then, otherwise] = [then, otherwise].map(|exit| Region {
            exit,
            ..Region::default()
        });
        Node::If(Box::new(Self {
            condition,
            control: 0,
            then,
            otherwise,
            results,
        }))
    }
}

impl Region {
    /// Puts the instruction that `make` gives for another, if any, before that one.
    pub fn insert_before(&mut self, mut make: impl FnMut(Id) -> Option<Id>) {
        self.for_each_region_mut(&mut |region| {
            for node in std::mem::take(&mut region.nodes) {
                if let Node::Inst(id) = node {
                    region.nodes.extend(make(id).map(Node::Inst));
                }
                region.nodes.push(node);
            }
        });
    }

    /// Gives `continuing` of each loop its own phi for each wanted param of the body. It can see
    /// those params, but not the instructions that a pass is about to put in their place.
    pub fn isolate_loop_params(
        &mut self,
        module: &mut Module,
        is_wanted: impl Fn(&Module, Id) -> bool,
    ) {
        self.for_each_region_mut(&mut |region| {
            for node in &mut region.nodes {
                if let Node::Loop(repeat) = node {
                    let params = repeat.body.params.iter().copied();
                    let wanted: Values = params.filter(|&id| is_wanted(module, id)).collect();
                    if !wanted.is_empty() {
                        repeat.pass_to_continuing(module, &wanted);
                    }
                }
            }
        });
    }

    /// Maps every use of a value, in this region and in those inside it.
    pub fn map_uses(&mut self, module: &mut Module, map: impl Fn(&Module, Id) -> Id) {
        self.for_each_inst(&mut |id| {
            for index in 0..module.operands(id).len() {
                if let Some(value) = module.operands(id)[index].id() {
                    module.operands_mut(id)[index] = map(module, value).into();
                }
            }
        });
        self.for_each_region_mut(&mut |region| {
            let update = |value: &mut Id| *value = map(module, *value);
            (region.constructs_mut().flat_map(Node::inputs_mut)).for_each(update);
            region.exit.inputs_mut().for_each(update);
        });
    }

    /// Adds values to each `continue` that no loop inside it catches.
    fn extend_continues(&mut self, added: &[Id]) {
        for node in self
            .constructs_mut()
            .filter(|node| !matches!(node, Node::Loop(_)))
        {
            for inner in node.regions_mut() {
                inner.extend_continues(added);
            }
        }
        if let Exit::Continue(values) = &mut self.exit {
            values.extend_from_slice(added);
        }
    }
}

impl Loop {
    fn pass_to_continuing(&mut self, module: &mut Module, values: &[Id]) {
        let phis: FxHashMap<Id, Id> = values
            .iter()
            .map(|&value| (value, module.add_like(value, &[])))
            .collect();
        self.continuing.map_uses(module, |_, value| {
            phis.get(&value).copied().unwrap_or(value)
        });
        self.continuing
            .params
            .extend(values.iter().map(|value| phis[value]));
        self.body.extend_continues(values);
        if let Exit::Yield(yielded) = &mut self.body.exit {
            yielded.extend_from_slice(values);
        }
    }
}

impl Module {
    /// Makes `id` another instruction of the same type, so that its users need not change.
    pub fn rewrite(&mut self, id: Id, op: Op, operands: &[Operand]) {
        self[id].op = op;
        self.set_operands(id, operands);
    }

    /// A new instruction at the end of `nodes`.
    pub fn append(
        &mut self,
        nodes: &mut Vec<Node>,
        op: Op,
        ty: Option<Id>,
        operands: &[Operand],
        span: Span,
    ) -> Id {
        let id = self.add(op, ty, operands, span);
        nodes.push(Node::Inst(id));
        id
    }

    /// A new instruction that differs from `model` in its operands alone.
    pub fn add_like(&mut self, model: Id, operands: &[Operand]) -> Id {
        let inst = self[model];
        let id = self.add(inst.op, inst.ty, operands, inst.span);
        self[id].flags = inst.flags;
        id
    }

    /// Makes `id` a copy of `source`, or of what that is a plain copy of.
    pub fn make_copy(&mut self, id: Id, mut source: Id) {
        if self[source].op == Op::CopyObject && self[source].flags.is_empty() {
            source = self.operand(source, 0);
        }
        self.rewrite(id, Op::CopyObject, &[source.into()]);
    }

    /// Turns phis that only `values` reach into copies, at the end of `nodes`.
    pub fn bind(&mut self, phis: &[Id], values: &[Id], nodes: &mut Vec<Node>) {
        for (&phi, &value) in phis.iter().zip(values) {
            self.make_copy(phi, value);
            nodes.push(Node::Inst(phi));
        }
    }

    pub fn map_operands(&mut self, id: Id, mut map: impl FnMut(Id) -> Id) {
        for operand in self.operands_mut(id) {
            if let Operand::Id(id) = operand {
                *id = map(*id);
            }
        }
    }

    /// Filters what is written even if unused: the globals and the entry points' interfaces.
    pub fn retain_listed(&mut self, stays: impl Fn(&Module, Id) -> bool) {
        let kept = |module: &Module, list: &[Id]| {
            list.iter()
                .copied()
                .filter(|&id| stays(module, id))
                .collect()
        };
        self.globals = kept(self, &self.globals);
        for index in 0..self.entry_points.len() {
            self.entry_points[index].interface = kept(self, &self.entry_points[index].interface);
        }
    }

    pub fn phi(&mut self, ty: Id) -> Id {
        self.add(Op::Phi, Some(ty), &[], Span::NONE)
    }

    /// An undefined value for each of `phis`.
    pub fn undefs(&mut self, phis: &[Id]) -> Values {
        phis.iter()
            .map(|&phi| self.undef(self.type_of(phi)))
            .collect()
    }

    pub fn variable(&mut self, class: StorageClass, pointee: Id, span: Span) -> Id {
        let ty = self.pointer_type(class, pointee);
        self.add(Op::Variable, Some(ty), &[class.0.into()], span)
    }

    /// A `Function` variable with the place and the precision of `model`.
    pub fn local_like(&mut self, model: Id, pointee: Id) -> Id {
        let variable = self.variable(StorageClass::Function, pointee, self[model].span);
        self[variable].flags = self[model].flags;
        variable
    }

    /// A construct that runs `body` once, and that a `break` leaves: a switch with only a default.
    pub fn breakable(&mut self, body: Region, results: Values) -> Node {
        let cases = vec![Case {
            is_default: true,
            body,
            ..Case::default()
        }];
        let (selector, initial) = (self.uint(0), self.undefs(&results));
        Node::Switch(Box::new(Switch {
            selector,
            control: 0,
            initial,
            cases,
            results,
        }))
    }
}

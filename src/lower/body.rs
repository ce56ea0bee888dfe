//! The function that is being written, and the ways of adding to it.

use std::mem;

use super::{Ids, Lowering, Operands};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Flags, Id, If, Node, Operand, Region, Values},
    source::Span,
    tree::{Class, ExprFlags, ExprId, Precision, TypeId},
};

const FIRST_NODES: usize = 32;

#[derive(Default)]
pub struct Body {
    pub variables: Vec<Id>,
    nodes: Vec<Node>,
    /// Once the region has one, what follows is unreachable and is dropped.
    exit: Option<Exit>,
    /// What the next instructions get.
    pub span: Span,
    pub flags: Flags,
    /// The qualifiers of the function's result.
    pub result_flags: crate::tree::Flags,
    /// Operations are specialisation constants, outside any function.
    pub specialising: bool,
}

/// A region that has been left for one inside it.
pub struct Outer(Vec<Node>, Option<Exit>);

impl Body {
    pub fn is_reachable(&self) -> bool {
        self.exit.is_none()
    }

    pub fn push(&mut self, node: Node) {
        if self.is_reachable() {
            // Few regions are as short as a vector's own first steps.
            if self.nodes.capacity() == 0 {
                self.nodes.reserve(FIRST_NODES);
            }
            self.nodes.push(node);
        }
    }

    pub fn leave(&mut self, exit: Exit) {
        self.exit.get_or_insert(exit);
    }

    pub fn open(&mut self) -> Outer {
        Outer(mem::take(&mut self.nodes), self.exit.take())
    }

    pub fn close(&mut self, Outer(nodes, exit): Outer) -> Region {
        let (nodes, exit) = (
            mem::replace(&mut self.nodes, nodes),
            mem::replace(&mut self.exit, exit),
        );
        Region {
            params: Values::new(),
            nodes,
            exit: exit.unwrap_or_default(),
        }
    }
}

pub fn is_relaxed(ty: TypeId, precision: Precision) -> bool {
    ty.scalar().is_some_and(|scalar| {
        scalar.is_relaxed()
            || precision.is_relaxed() && scalar.bits() == 32 && scalar.class() != Class::Bool
    })
}

impl Lowering<'_> {
    /// The next instructions compute `expr` from its operands.
    pub(super) fn at(&mut self, expr: ExprId) {
        let node = &self.unit[expr];
        let mut flags = Flags::empty();
        flags.set(
            Flags::RELAXED_PRECISION,
            is_relaxed(node.ty, node.precision),
        );
        flags.set(
            Flags::NON_UNIFORM,
            node.flags.contains(ExprFlags::NON_UNIFORM),
        );
        self.body.flags = flags;
        if !node.span.is_none() {
            self.body.span = node.span;
        }
    }

    /// An instruction without the current expression's decorations.
    pub(super) fn plain(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let id = self.module.add(op, ty, operands, self.body.span);
        self.body.push(Node::Inst(id));
        id
    }

    pub(super) fn emit(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        if self.body.specialising {
            let operands: Operands = [u32::from(op).into()]
                .iter()
                .chain(operands)
                .copied()
                .collect();
            return self.module.intern(Op::SpecConstantOp, Some(ty), &operands);
        }
        let id = self.plain(op, Some(ty), operands);
        self.module[id].flags = self.body.flags;
        if self.is_all_precise && self.module.is_contractible(id) {
            self.module[id].flags |= Flags::NO_CONTRACTION;
        }
        id
    }

    /// An instruction whose operands are all ids.
    pub(super) fn op(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        let operands: Operands = operands.iter().map(|&id| id.into()).collect();
        self.emit(op, ty, &operands)
    }

    pub(super) fn extract(&mut self, composite: Id, index: u32) -> Id {
        if matches!(
            self.module[composite].op,
            Op::ConstantComposite | Op::SpecConstantComposite
        ) && let Some(part) = self
            .module
            .operands(composite)
            .get(index as usize)
            .and_then(|part| part.id())
        {
            return part;
        }
        let whole = self.module.type_of(composite);
        let ty = self
            .module
            .part_type(whole, index as usize)
            .unwrap_or(whole);
        self.emit(Op::CompositeExtract, ty, &[composite.into(), index.into()])
    }

    pub(super) fn is_constant(&self, id: Id) -> bool {
        (Op::ConstantTrue..=Op::ConstantNull).contains(&self.module[id].op)
            || self.module[id].op == Op::ConstantCompositeReplicateEXT
    }

    /// A composite, which is a constant if its parts are.
    pub(super) fn compose(&mut self, ty: Id, parts: &[Id]) -> Id {
        let alike = parts.len() > 1
            && parts.iter().all(|&part| part == parts[0])
            && self.module.part_type(ty, 0) == self.module[parts[0]].ty;
        if self.unit.replicated_composites && alike {
            return self.replicate(ty, parts[0]);
        }
        self.composite(
            [
                Op::ConstantComposite,
                Op::SpecConstantComposite,
                Op::CompositeConstruct,
            ],
            ty,
            parts,
        )
    }

    fn replicate(&mut self, ty: Id, part: Id) -> Id {
        let ops = [
            Op::ConstantCompositeReplicateEXT,
            Op::SpecConstantCompositeReplicateEXT,
            Op::CompositeConstructReplicateEXT,
        ];
        self.composite(ops, ty, &[part])
    }

    fn composite(
        &mut self,
        [constant, specialised, computed]: [Op; 3],
        ty: Id,
        parts: &[Id],
    ) -> Id {
        let operands: Operands = parts.iter().map(|&id| id.into()).collect();
        let is_flat = |&part: &Id| {
            self.module[ty].op != Op::TypeVector
                || self.module[part].ty == self.module.part_type(ty, 0)
        };
        match self.body.specialising {
            _ if parts
                .iter()
                .all(|part| self.is_constant(*part) && is_flat(part)) =>
            {
                self.module.intern(constant, Some(ty), &operands)
            }
            true => self.module.intern(specialised, Some(ty), &operands),
            false => self.emit(computed, ty, &operands),
        }
    }

    /// A scalar in every component of `ty`. A value that has that type already is left alone.
    pub(super) fn splat(&mut self, value: Id, ty: Id) -> Id {
        let Some(part_type) = self
            .module
            .part_type(ty, 0)
            .filter(|_| self.module[value].ty != Some(ty))
        else {
            return value;
        };
        let part = self.splat(value, part_type);
        match (self.module[ty].op, self.module.part_count(ty)) {
            (Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV, _) => {
                self.compose(ty, &[part])
            }
            (_, Some(count)) => self.compose(ty, &Ids::from_elem(part, count as usize)),
            (_, None) => self.replicate(ty, part),
        }
    }

    pub(super) fn local(&mut self, ty: Id) -> Id {
        let pointer = self.module.pointer_type(StorageClass::Function, ty);
        let variable = self.module.add(
            Op::Variable,
            Some(pointer),
            &[StorageClass::Function.0.into()],
            self.body.span,
        );
        self.body.variables.push(variable);
        variable
    }

    pub(super) fn region(&mut self, fill: impl FnOnce(&mut Self)) -> Region {
        let outer = self.body.open();
        fill(self);
        self.body.close(outer)
    }

    /// The value of one of two branches.
    pub(super) fn choose(
        &mut self,
        condition: Id,
        ty: Option<Id>,
        mut branch: impl FnMut(&mut Self, bool) -> Id,
    ) -> Id {
        let [then, otherwise] = [true, false].map(|side| {
            self.region(|this| {
                let value = branch(this, side);
                this.body
                    .leave(Exit::Yield(ty.map(|_| value).into_iter().collect()));
            })
        });
        let result = ty.map(|ty| self.module.add(Op::Phi, Some(ty), &[], self.body.span));
        self.body.push(Node::If(Box::new(If {
            condition,
            control: 0,
            then,
            otherwise,
            results: result.into_iter().collect(),
        })));
        result.unwrap_or(condition)
    }

    pub(super) fn refuse(&mut self, message: impl Into<String>) {
        if !self.session.diagnostics.has_errors() {
            self.session.diagnostics.error(self.body.span, message);
        }
    }
}

//! Unary and binary operators.

use smallvec::SmallVec;

use super::{Ids, Lowering, expr::Typed};
use crate::{
    codes::Op,
    ir::Id,
    tree::{BinaryOp, ExprId, ExprKind, Number, Scalar, Shape, TypeId, UnaryOp},
};

impl Lowering<'_> {
    /// Applies an operation to each column if `ty` is a matrix. `operation` gets the type of what
    /// it must give.
    pub(super) fn by_column(
        &mut self,
        ty: TypeId,
        operands: &[Typed],
        mut operation: impl FnMut(&mut Self, TypeId, &[Typed]) -> Id,
    ) -> Id {
        let Some(Shape::Matrix { columns, .. }) = ty.shape().map(Shape::machine) else {
            return operation(self, ty, operands);
        };
        let parts: Ids = (0..columns.into())
            .map(|index| {
                let columns: SmallVec<[Typed; 3]> = operands
                    .iter()
                    .map(|&operand| {
                        if operand.1.is_matrix() {
                            self.part(operand, index)
                        } else {
                            operand
                        }
                    })
                    .collect();
                operation(self, self.unit.types.part(ty, index), &columns)
            })
            .collect();
        let ty = self.ty(ty);
        self.compose(ty, &parts)
    }

    pub(super) fn unary(&mut self, expr: ExprId, op: UnaryOp, operand: ExprId) -> Id {
        let ty = self.unit[operand].ty;
        let scalar = self.unit.types.component(ty).unwrap_or(Scalar::I32);
        if !op.writes() {
            let operand = self.typed(operand);
            self.at(expr);
            return self.by_column(ty, &[operand], |this, ty, operands| {
                let ty = this.ty(ty);
                this.op(op.opcode(scalar), ty, &[operands[0].0])
            });
        }
        let place = self.place(operand);
        self.at(expr);
        let (old, one) = (self.load(&place), self.number(scalar, Number::Int(1)));
        let step = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
            BinaryOp::Add
        } else {
            BinaryOp::Subtract
        };
        let new = self.binary(step, Typed(old, ty), Typed(one, TypeId::of(scalar)), ty);
        self.store(&place, new);
        if matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) {
            new
        } else {
            old
        }
    }

    /// A binary operator, and all those down its left side.
    pub(super) fn chain(&mut self, expr: ExprId) -> Id {
        let (mut spine, mut first) = (SmallVec::<[_; 8]>::new(), expr);
        while let ExprKind::Binary(op, left, right) = self.unit[first].kind
            && (self.body.specialising || !self.unit.is_specialised(first))
        {
            spine.push((first, op, right));
            first = left;
        }
        let mut left = self.typed(first);
        for (expr, op, right) in spine.into_iter().rev() {
            let value = match op {
                BinaryOp::Comma => self.value(right),
                BinaryOp::LogicalAnd | BinaryOp::LogicalOr if !self.is_harmless(right, 3) => {
                    let ty = self.module.bool_type();
                    self.choose(left.0, Some(ty), |this, side| {
                        if side == (op == BinaryOp::LogicalAnd) {
                            this.value(right)
                        } else {
                            left.0
                        }
                    })
                }
                _ => {
                    let right = self.typed(right);
                    self.at(expr);
                    self.binary(op, left, right, self.unit[expr].ty)
                }
            };
            left = Typed(value, self.unit[expr].ty);
        }
        left.0
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Typed, right: Typed, ty: TypeId) -> Id {
        let Some(scalar) = self
            .unit
            .types
            .component(left.1)
            .filter(|_| !ty.is_scalar() || left.1.is_scalar() || !op.is_comparison())
        else {
            return if op.is_comparison() {
                self.compare_whole(op, left, right)
            } else {
                self.offset_reference(op, left, right, ty)
            };
        };
        if op == BinaryOp::MatrixProduct {
            return self.matrix_product(left, right, ty);
        }
        if op == BinaryOp::Multiply
            && left.1.is_scalar() != right.1.is_scalar()
            && !self.body.specialising
        {
            let (result, [whole, factor]) = (
                self.ty(ty),
                if left.1.is_scalar() {
                    [right.0, left.0]
                } else {
                    [left.0, right.0]
                },
            );
            match self.module[result].op {
                Op::TypeVector | Op::TypeVectorIdEXT if scalar.is_float() => {
                    return self.op(Op::VectorTimesScalar, result, &[whole, factor]);
                }
                Op::TypeMatrix | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                    return self.op(Op::MatrixTimesScalar, result, &[whole, factor]);
                }
                _ => {}
            }
        }
        self.by_column(ty, &[left, right], |this, ty, operands| {
            let widened: Ids = operands
                .iter()
                .map(|&Typed(value, held)| {
                    match held
                        .scalar()
                        .filter(|_| held.is_scalar() && !ty.is_scalar())
                    {
                        Some(scalar) => {
                            let wide = this.shaped_type(ty, scalar);
                            this.splat(value, wide)
                        }
                        None => value,
                    }
                })
                .collect();
            let ty = this.ty(ty);
            this.op(op.opcode(scalar), ty, &widened)
        })
    }

    /// `==` or `!=` on whole composites.
    fn compare_whole(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Id {
        let (boolean, is_equal) = (self.module.bool_type(), op == BinaryOp::Equal);
        if let Some(scalar) = self.unit.types.component(left.1).filter(|_| {
            left.1
                .shape()
                .is_none_or(|shape| !shape.machine().is_matrix())
        }) {
            let ty = self.shaped_type(left.1, Scalar::Bool);
            let each = self.op(op.opcode(scalar), ty, &[left.0, right.0]);
            return self.reduce(if is_equal { Op::All } else { Op::Any }, each);
        }
        if self.unit.types.is_reference(left.1) {
            let address = TypeId::of(Scalar::U64);
            let [left, right] =
                [left, right].map(|side| Typed(self.convert(side, address), address));
            return self.compare_whole(op, left, right);
        }
        let mut result = None;
        for index in 0..self.listed_count(left.1) {
            let [left, right] = [left, right].map(|side| self.part(side, index));
            let next = self.compare_whole(op, left, right);
            result = Some(result.map_or(next, |so_far| {
                self.op(
                    if is_equal {
                        Op::LogicalAnd
                    } else {
                        Op::LogicalOr
                    },
                    boolean,
                    &[so_far, next],
                )
            }));
        }
        result.unwrap_or_else(|| self.module.bool(is_equal))
    }

    /// `OpAll` or `OpAny`, of a scalar or an array of vectors too.
    pub(super) fn reduce(&mut self, op: Op, booleans: Id) -> Id {
        let (boolean, ty) = (self.module.bool_type(), self.module.type_of(booleans));
        if self.module[ty].op != Op::TypeArray {
            return if ty == boolean {
                booleans
            } else {
                self.op(op, boolean, &[booleans])
            };
        }
        let columns: Ids = (0..self.module.part_count(ty).unwrap_or(0))
            .map(|index| {
                let column = self.extract(booleans, index);
                self.reduce(op, column)
            })
            .collect();
        let ty = self.module.vector_type(boolean, columns.len() as u32);
        let joined = self.compose(ty, &columns);
        self.op(op, boolean, &[joined])
    }

    fn offset_reference(&mut self, op: BinaryOp, reference: Typed, bytes: Typed, ty: TypeId) -> Id {
        let address = TypeId::of(Scalar::U64);
        let [start, bytes] =
            [reference, bytes].map(|side| Typed(self.convert(side, address), address));
        let moved = self.binary(op, start, bytes, address);
        self.convert(Typed(moved, address), ty)
    }

    fn matrix_product(&mut self, left: Typed, right: Typed, ty: TypeId) -> Id {
        let [a, b] = [left, right].map(|side| self.module[self.module.type_of(side.0)].op);
        let is_plain = |side: Typed| side.1.shape().is_some_and(|shape| shape == shape.machine());
        let op = match (a, b) {
            _ if !is_plain(left) || !is_plain(right) => None,
            (Op::TypeMatrix, Op::TypeMatrix) => Some(Op::MatrixTimesMatrix),
            (Op::TypeMatrix, _) => Some(Op::MatrixTimesVector),
            (_, Op::TypeMatrix) => Some(Op::VectorTimesMatrix),
            _ => None,
        };
        if let Some(op) = op {
            let ty = self.ty(ty);
            return self.op(op, ty, &[left.0, right.0]);
        }
        // SPIR-V has no matrices of integers, nor any with a side of 1.
        let count = |ty: TypeId| ty.shape().map_or(1, |shape| u32::from(shape.components()));
        let rows = if let Some(Shape::Matrix { rows, .. }) = left.1.shape() {
            rows.into()
        } else {
            1
        };
        let (inner, scalar) = (
            count(left.1) / rows,
            TypeId::of(ty.scalar().unwrap_or(Scalar::F32)),
        );
        let entries: SmallVec<[Id; 16]> = (0..count(ty))
            .map(|at| {
                let pairs =
                    (0..inner).map(|step| (step * rows + at % rows, at / rows * inner + step));
                self.sum_of_products(left, right, pairs, scalar)
            })
            .collect();
        self.assemble(ty, &entries)
    }

    pub(super) fn sum_of_products(
        &mut self,
        left: Typed,
        right: Typed,
        pairs: impl Iterator<Item = (u32, u32)>,
        scalar: TypeId,
    ) -> Id {
        let mut sum = None;
        for (a, b) in pairs {
            let (a, b) = (
                Typed(self.component(left, a), scalar),
                Typed(self.component(right, b), scalar),
            );
            let product = Typed(self.binary(BinaryOp::Multiply, a, b, scalar), scalar);
            sum = Some(sum.map_or(product, |sum| {
                Typed(self.binary(BinaryOp::Add, sum, product, scalar), scalar)
            }));
        }
        sum.map_or(left.0, |sum| sum.0)
    }
}

//! Products, transposes and reductions, for the shapes and scalars that SPIR-V has no instruction
//! for too.

use super::{Intrinsics, Values};
use crate::{
    hlsl::sema::Steps,
    source::Span,
    tree::{BinaryOp, ExprId, Scalar, Shape, TypeId},
};

/// HLSL's rows and columns.
fn matrix(height: u8, width: u8) -> Shape {
    Shape::Matrix {
        columns: height,
        rows: width,
    }
}

impl Intrinsics<'_, '_> {
    /// A vector is a row on the left and a column on the right. The longer inner side is cut to the
    /// other.
    pub(super) fn mul(&mut self, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let shapes = [
            self.sema.b.ty(left).shape()?,
            self.sema.b.ty(right).shape()?,
        ];
        let (height, inner, width) = match shapes {
            [Shape::Scalar, _] | [_, Shape::Scalar] => {
                return self.sema.arithmetic(BinaryOp::Multiply, left, right, span);
            }
            [Shape::Vector(_), Shape::Vector(_)] => {
                return Some(self.call_rows("dot", &[left, right], span));
            }
            [Shape::Vector(size), Shape::Matrix { columns, rows }] => (1, size.min(columns), rows),
            [Shape::Matrix { columns, rows }, Shape::Vector(size)] => (columns, size.min(rows), 1),
            [
                Shape::Matrix { columns, rows },
                Shape::Matrix {
                    columns: inner,
                    rows: width,
                },
            ] => (columns, rows.min(inner), width),
        };
        let scalar = self.sema.common_scalar([left, right]).map(|scalar| {
            if scalar == Scalar::Bool {
                Scalar::I32
            } else {
                scalar
            }
        })?;
        let [left, right] = [(left, matrix(height, inner)), (right, matrix(inner, width))].map(
            |(operand, shape)| {
                let is_matrix = self.sema.b.ty(operand).is_matrix();
                let operand = self.sema.implicit(
                    operand,
                    TypeId::new(
                        scalar,
                        if is_matrix {
                            shape
                        } else {
                            Shape::Vector(inner)
                        },
                    ),
                );
                self.without_unit_sides(operand)
            },
        );
        let product = match (height, inner, width) {
            (1, _, 1) => self.call_rows("dot", &[left, right], span),
            // HLSL's matrices are SPIR-V's transposed, so the operands change places.
            (_, 2.., _) if scalar.is_float() => self.swapped_product(left, right, span),
            _ => self.product_by_rows(
                [(left, matrix(height, inner)), (right, matrix(inner, width))],
                scalar,
                span,
            ),
        };
        let shape = if shapes.iter().all(|shape| shape.is_matrix()) {
            matrix(height, width)
        } else {
            Shape::Vector(height * width)
        };
        Some(self.sema.convert(product, TypeId::new(scalar, shape)))
    }

    fn swapped_product(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let mut steps = Steps::default();
        let left = if self.has_effects(left) || self.has_effects(right) {
            steps.copy(&mut self.sema.b, left)
        } else {
            left
        };
        let product = self
            .sema
            .b
            .binary(BinaryOp::MatrixProduct, right, left, span);
        steps.then(&mut self.sema.b, product)
    }

    /// Whether the order in which an operand is computed may matter. It looks only a few nodes
    /// deep.
    fn has_effects(&self, value: ExprId) -> bool {
        use crate::tree::ExprKind::{Assign, Call, Unary};
        let (mut pending, mut budget) = (Values::from_slice(&[value]), 32);
        while let Some(next) = pending.pop() {
            budget -= 1;
            match self.sema.b.unit[next].kind {
                Assign { .. } | Call { .. } => return true,
                Unary(op, _) if op.writes() => return true,
                _ if budget == 0 => return true,
                kind => pending.extend(self.sema.b.unit.operands(kind)),
            }
        }
        false
    }

    /// Each row of the product is a sum of the right side's rows.
    fn product_by_rows(
        &mut self,
        operands: [(ExprId, Shape); 2],
        scalar: Scalar,
        span: Span,
    ) -> ExprId {
        let mut steps = Steps::default();
        let [left, right] = operands.map(|(operand, shape)| {
            let shaped = self.sema.convert(operand, TypeId::new(scalar, shape));
            steps.hold(&mut self.sema.b, shaped)
        });
        let [height, inner] = [left, right]
            .map(|operand| self.sema.piece_count(self.sema.b.ty(operand)).unwrap_or(1));
        let rows: Values = (0..height)
            .filter_map(|row| {
                let weights = self.sema.b.part(left, row, span);
                let terms: Values = (0..inner)
                    .map(|at| {
                        let (weight, term) = (
                            self.sema.b.part(weights, at, span),
                            self.sema.b.part(right, at, span),
                        );
                        self.sema.b.binary(BinaryOp::Multiply, term, weight, span)
                    })
                    .collect();
                terms
                    .into_iter()
                    .reduce(|sum, term| self.sema.b.binary(BinaryOp::Add, sum, term, span))
            })
            .collect();
        let width = self.sema.piece_count(self.sema.b.ty(rows[0])).unwrap_or(1);
        let product = self.sema.b.construct(
            TypeId::new(scalar, matrix(height as u8, width as u8)),
            &rows,
            span,
        );
        steps.then(&mut self.sema.b, product)
    }

    pub(super) fn transpose(&mut self, value: ExprId, span: Span) -> Option<ExprId> {
        let (
            scalar,
            Shape::Matrix {
                columns: height,
                rows: width,
            },
        ) = self.sema.b.ty(value).numeric()?
        else {
            return self.sema.b.ty(value).is_scalar().then_some(value);
        };
        if scalar.is_float() && height > 1 && width > 1 {
            return Some(self.call_rows("matrix.transpose", &[value], span));
        }
        let mut steps = Steps::default();
        let held = steps.hold(&mut self.sema.b, value);
        let components: Values = (0..height * width)
            .map(|at| {
                let row = self.sema.b.part(held, (at % height).into(), span);
                self.sema.b.part(row, (at / height).into(), span)
            })
            .collect();
        let transposed = self.sema.build_from(
            TypeId::new(scalar, matrix(width, height)),
            &components,
            span,
        );
        Some(steps.then(&mut self.sema.b, transposed))
    }

    /// Lanes match in a matrix if they do in every row.
    pub(super) fn wave_match(&mut self, value: ExprId, span: Span) -> ExprId {
        let Some(Shape::Matrix { columns, .. }) = self.sema.b.ty(value).shape() else {
            return self.call_rows("WaveMatch", &[value], span);
        };
        let mut steps = Steps::default();
        let (held, mut lanes) = (
            steps.hold(&mut self.sema.b, value),
            self.sema.b.uint(u32::MAX, span),
        );
        for index in 0..columns.into() {
            let row = self.sema.b.part(held, index, span);
            let matched = self.call_rows("WaveMatch", &[row], span);
            lanes = self.sema.b.binary(BinaryOp::And, lanes, matched, span);
        }
        steps.then(&mut self.sema.b, lanes)
    }

    /// `all` and `any`. The rows of a matrix are first joined with `op`.
    pub(super) fn reduce(
        &mut self,
        row: &str,
        op: BinaryOp,
        value: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let shape = self.sema.b.ty(value).shape()?.machine();
        let (mut steps, mut truths) = (
            Steps::default(),
            self.sema.convert(value, TypeId::new(Scalar::Bool, shape)),
        );
        if let Shape::Matrix { columns, .. } = shape {
            let held = steps.hold(&mut self.sema.b, truths);
            let rows: Values = (0..columns.into())
                .map(|index| self.sema.b.part(held, index, span))
                .collect();
            truths = rows
                .into_iter()
                .reduce(|first, second| self.sema.b.binary(op, first, second, span))?;
        }
        let reduced = self.call_rows(row, &[truths], span);
        Some(steps.then(&mut self.sema.b, reduced))
    }
}

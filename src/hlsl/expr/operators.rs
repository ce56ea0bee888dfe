//! The operators, which all work by component, and the methods that overload them.

use crate::{
    hlsl::{Checker, sema::Steps},
    preprocess::Punct,
    source::Span,
    syntax::ast,
    tree::{BinaryOp, EvaluationOrder, ExprId, ExprKind, Number, Scalar, Shape, TypeId, UnaryOp},
};

impl Checker<'_, '_> {
    /// A chain of operators, without recursion down its left side.
    pub(super) fn chain(&mut self, last: ast::ExprId) -> ExprId {
        let (first, links) = self.ast.chain(last);
        let first = self.expression(first);
        links.fold(first, |left, (operator, right, span)| {
            let right = match operator {
                Punct::AmpAmp | Punct::PipePipe => {
                    self.guarded(right, left, operator == Punct::AmpAmp)
                }
                _ => self.expression(right),
            };
            self.binary(operator, left, right, span)
        })
    }

    fn binary(&mut self, operator: Punct, left: ExprId, right: ExprId, span: Span) -> ExprId {
        match BinaryOp::of(operator) {
            Some(BinaryOp::Comma) => self.sema.b.binary(BinaryOp::Comma, left, right, span),
            _ if let Some(call) = self.overloaded(operator.text(), left, &[right], span) => call,
            Some(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr)) => {
                self.sema.logical(op, left, right, span)
            }

            Some(op @ (BinaryOp::Equal | BinaryOp::NotEqual))
                if self.sema.conventions.compares_aggregates
                    && self.sema.is_comparable_aggregate(left, right) =>
            {
                self.sema
                    .b
                    .node(ExprKind::Binary(op, left, right), TypeId::BOOL, span)
            }
            op => op
                .and_then(|op| self.sema.arithmetic(op, left, right, span))
                .unwrap_or_else(|| {
                    self.sema
                        .report_operands(operator.text(), &[left, right], span)
                }),
        }
    }

    pub(super) fn unary(
        &mut self,
        operator: Punct,
        is_prefix: bool,
        operand: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operand = self.expression(operand);
        let postfix_mark = (!is_prefix).then(|| self.sema.b.int(0, span));
        if let Some(call) = self.overloaded(operator.text(), operand, postfix_mark.as_slice(), span)
        {
            return call;
        }
        let op = UnaryOp::of(operator, is_prefix);
        let scalar = match (op, self.sema.b.ty(operand).scalar()) {
            (Some(UnaryOp::Negate), _) if let Some(value) = self.sema.literal_value(operand) => {
                return self.sema.untyped(
                    match value {
                        Number::Int(value) => Number::Int(-value),
                        Number::Float(value) => Number::Float(-value),
                    },
                    span,
                );
            }
            (Some(UnaryOp::Complement), _)
                if self.sema.conventions.literal_never_widens
                    && let Some(Number::Int(value)) = self.sema.literal_value(operand) =>
            {
                return self
                    .sema
                    .untyped(Number::Int(!(value as i64) as i128), span);
            }
            (Some(UnaryOp::Not), Some(_)) => Scalar::Bool,
            (Some(UnaryOp::Complement), Some(scalar)) if scalar.is_float() => {
                return self.sema.report_operands(operator.text(), &[operand], span);
            }
            (Some(op), Some(scalar)) if op.writes() && scalar != Scalar::Bool => {
                return self.step(op, operand, span);
            }
            (None | Some(UnaryOp::Negate | UnaryOp::Complement), Some(Scalar::Bool)) => Scalar::I32,
            (None | Some(UnaryOp::Negate | UnaryOp::Complement), Some(scalar)) => scalar,
            _ => return self.sema.report_operands(operator.text(), &[operand], span),
        };
        let operand = if self.sema.b.ty(operand) == TypeId::of(scalar) {
            operand
        } else {
            self.sema.operand(
                operand,
                scalar,
                self.sema.b.ty(operand).shape().unwrap_or(Shape::Scalar),
            )
        };
        op.map_or(operand, |op| self.sema.b.unary(op, operand, span))
    }

    /// `++` and `--`
    fn step(&mut self, op: UnaryOp, target: ExprId, span: Span) -> ExprId {
        let mut steps = Steps::default();
        let target = self.sema.settled(target, &mut steps);
        if !self.sema.require_writable(target, &self.wiring) {
            return self.sema.b.poison(span);
        }
        if self.sema.container(target).is_none() {
            let stepped = self.sema.b.unary(op, target, span);
            return steps.then(&mut self.sema.b, stepped);
        }
        let target = self.sema.pin_target(target, &mut steps);
        let (held, is_postfix) = (
            steps.copy(&mut self.sema.b, target),
            matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement),
        );
        let (stepped, one) = (
            if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
                BinaryOp::Add
            } else {
                BinaryOp::Subtract
            },
            self.sema.untyped(Number::Int(1), span),
        );
        let value = self
            .sema
            .arithmetic(stepped, held, one, span)
            .unwrap_or(held);
        self.sema.store(target, value, &mut steps);
        steps.then(&mut self.sema.b, if is_postfix { held } else { target })
    }

    pub(super) fn assignment(
        &mut self,
        operator: Punct,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expression(target), self.expression(value));
        if let Some(call) = self.overloaded(operator.text(), target, &[value], span) {
            return call;
        }
        let mut steps = Steps::default();
        let target = self.sema.settled(target, &mut steps);
        if self.sema.has_error(&[target, value])
            || !self.sema.require_writable(target, &self.wiring)
        {
            return self.sema.b.poison(span);
        }
        let (op, ty) = (BinaryOp::of(operator), self.sema.b.ty(target));
        if let Some((op, scalar)) = op.zip(ty.scalar()) {
            self.sema
                .restrict(|it| it.operator(op, scalar, Some(ty), span));
        }
        // A shift is computed in its left operand's type, which `bool` cannot be.
        let shifts_bool = ty.scalar() == Some(Scalar::Bool) && op.is_some_and(BinaryOp::is_shift);
        let assigned = match op {
            _ if shifts_bool || self.sema.container(target).is_some() => {
                let value = match self.sema.conventions.assignment_order {
                    EvaluationOrder::RightFirst => steps.copy(&mut self.sema.b, value),
                    EvaluationOrder::LeftFirst => value,
                };
                let target = self.sema.pin_target(target, &mut steps);
                op.map_or(Some(value), |op| {
                    self.sema.arithmetic(op, target, value, span)
                })
                .map(|value| {
                    let value = self.sema.implicit(value, ty);
                    self.sema.store(target, value, &mut steps);
                    target
                })
            }
            Some(op) => self
                .sema
                .operation_scalar(op, target, value)
                .zip(ty.shape())
                .map(|(scalar, shape)| {
                    let value = self.sema.right_operand(op, value, scalar, shape);
                    self.sema.b.assign(Some(op), target, value, span)
                }),
            None => {
                let value = self.sema.implicit(value, ty);
                Some(self.sema.b.assign(None, target, value, span))
            }
        };
        let assigned = assigned.unwrap_or_else(|| {
            self.sema
                .report_operands(operator.text(), &[target, value], span)
        });
        steps.then(&mut self.sema.b, assigned)
    }

    pub(super) fn conditional(&mut self, operands: [ast::ExprId; 3], span: Span) -> ExprId {
        let condition = self.expression(operands[0]);
        let operands = [
            condition,
            self.guarded(operands[1], condition, true),
            self.guarded(operands[2], condition, false),
        ];
        if self.sema.dialect.short_circuits() && self.sema.has_components(operands[0]) {
            self.sema
                .b
                .error(span, "in HLSL 2021, the condition of `?:` is a scalar")
                .help("use `select(condition, a, b)`, or pass `-HV 2018`");
            return self.sema.b.poison(span);
        }
        self.sema
            .select(operands, !self.sema.dialect.short_circuits(), span)
    }
}

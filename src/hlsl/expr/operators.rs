//! The operators, which all work by component, and the methods that overload them.

use smallvec::SmallVec;

use super::{Steps, literals::is_literal, promotion::common_shape};
use crate::{
    hlsl::Checker,
    preprocess::Punct,
    source::{Span, limits},
    syntax::ast,
    tree::{
        BinaryOp, EvaluationOrder, ExprFlags, ExprId, ExprKind, Number, Scalar, Shape, TypeId,
        UnaryOp,
    },
};

impl Checker<'_> {
    /// A chain of operators, without recursion down its left side.
    pub(super) fn chain(&mut self, last: ast::ExprId) -> ExprId {
        let (first, links) = self.ast.chain(last);
        let first = self.expression(first);
        links.fold(first, |left, (operator, right, span)| {
            let right = self.expression(right);
            self.binary(operator, left, right, span)
        })
    }

    fn binary(&mut self, operator: Punct, left: ExprId, right: ExprId, span: Span) -> ExprId {
        match BinaryOp::of(operator) {
            Some(BinaryOp::Comma) => self.b.binary(BinaryOp::Comma, left, right, span),
            _ if let Some(call) = self.overloaded(operator.text(), left, &[right], span) => call,
            Some(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr)) => {
                self.logical(op, left, right, span)
            }

            Some(op @ (BinaryOp::Equal | BinaryOp::NotEqual))
                if self.conventions.compares_aggregates
                    && self.is_comparable_aggregate(left, right) =>
            {
                self.b
                    .node(ExprKind::Binary(op, left, right), TypeId::BOOL, span)
            }
            op => op
                .and_then(|op| self.arithmetic(op, left, right, span))
                .unwrap_or_else(|| self.report_operands(operator.text(), &[left, right], span)),
        }
    }

    fn is_comparable_aggregate(&self, left: ExprId, right: ExprId) -> bool {
        let ty = self.b.ty(left);
        ty == self.b.ty(right)
            && ty.numeric().is_none()
            && self
                .b
                .unit
                .types
                .scalar_count(ty, limits::FLATTENED_SCALARS)
                .is_some()
    }

    #[cold]
    pub(in crate::hlsl) fn report_operands(
        &mut self,
        operator: &str,
        operands: &[ExprId],
        span: Span,
    ) -> ExprId {
        if !self.has_error(operands) {
            let types: SmallVec<[TypeId; 2]> =
                operands.iter().map(|&operand| self.b.ty(operand)).collect();
            let wants_product = operator.starts_with('*') && types.iter().any(|ty| ty.is_matrix());
            let message = format!("`{operator}` cannot take {}", self.b.type_list(types));
            self.b
                .error(span, message)
                .helps
                .extend(wants_product.then(|| {
                    "`*` multiplies by component; `mul(a, b)` is the matrix product".to_owned()
                }));
        }
        self.b.poison(span)
    }

    /// An operand in the operation's scalar and shape. A scalar stays one.
    fn operand(&mut self, value: ExprId, scalar: Scalar, shape: Shape) -> ExprId {
        let is_scalar = self.b.ty(value).is_scalar();
        let ty = TypeId::new(scalar, if is_scalar { Shape::Scalar } else { shape });
        self.implicit(value, ty)
    }

    /// The right operand. Only the low bits of a shift's count matter.
    fn right_operand(
        &mut self,
        op: BinaryOp,
        value: ExprId,
        scalar: Scalar,
        shape: Shape,
    ) -> ExprId {
        let (value, span) = (self.operand(value, scalar, shape), self.b.span(value));
        if !op.is_shift() {
            return value;
        }
        let mask = self
            .b
            .scalar(scalar, Number::Int((scalar.bits() - 1).into()), span);
        self.b.binary(BinaryOp::And, value, mask, span)
    }

    /// None if the operator cannot take the operands.
    pub(in crate::hlsl) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let (scalar, shape) = (
            self.operation_scalar(op, left, right)?,
            common_shape(self.b.ty(left).shape()?, self.b.ty(right).shape()?)?,
        );
        self.restrict(|it| it.operator(op, scalar, None, span));
        if !op.is_comparison()
            && let Some(literal) = self.literal_arithmetic(op, left, right, span)
        {
            return Some(literal);
        }
        let (left, right) = (
            self.operand(left, scalar, shape),
            self.right_operand(op, right, scalar, shape),
        );
        let result = self.b.binary(op, left, right, span);
        Some(match scalar {
            Scalar::Bool if !op.is_comparison() => self.b.convert_component(result, Scalar::I32),
            _ => result,
        })
    }

    fn logical(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (eager, text, function) = if op == BinaryOp::LogicalAnd {
            (BinaryOp::And, "&&", "and")
        } else {
            (BinaryOp::Or, "||", "or")
        };
        if !self.dialect.short_circuits() {
            return self
                .eager_logical(eager, left, right, span)
                .unwrap_or_else(|| self.report_operands(text, &[left, right], span));
        }
        if [left, right]
            .iter()
            .any(|&operand| self.has_components(operand))
        {
            self.b
                .error(span, format!("in HLSL 2021, `{text}` takes scalars"))
                .help(format!("use `{function}(a, b)`, or pass `-HV 2018`"));
            return self.b.poison(span);
        }
        let [left, right] = [left, right].map(|operand| self.implicit(operand, TypeId::BOOL));
        self.b.binary(op, left, right, span)
    }

    fn has_components(&self, value: ExprId) -> bool {
        self.b
            .ty(value)
            .shape()
            .is_some_and(|shape| shape.components() > 1)
    }

    /// `op` is [`BinaryOp::And`] or [`BinaryOp::Or`].
    pub(in crate::hlsl) fn eager_logical(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let shape = common_shape(self.b.ty(left).shape()?, self.b.ty(right).shape()?)?;
        let [left, right] = [left, right].map(|operand| self.operand(operand, Scalar::Bool, shape));
        Some(self.b.binary(op, left, right, span))
    }

    pub(super) fn unary(
        &mut self,
        operator: Punct,
        is_prefix: bool,
        operand: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operand = self.expression(operand);
        let postfix_mark = (!is_prefix).then(|| self.b.int(0, span));
        if let Some(call) = self.overloaded(operator.text(), operand, postfix_mark.as_slice(), span)
        {
            return call;
        }
        let op = UnaryOp::of(operator, is_prefix);
        let scalar = match (op, self.b.ty(operand).scalar()) {
            (Some(UnaryOp::Negate), _) if let Some(value) = self.literal_value(operand) => {
                return self.untyped(
                    match value {
                        Number::Int(value) => Number::Int(-value),
                        Number::Float(value) => Number::Float(-value),
                    },
                    span,
                );
            }
            (Some(UnaryOp::Complement), _)
                if self.conventions.literal_never_widens
                    && let Some(Number::Int(value)) = self.literal_value(operand) =>
            {
                return self.untyped(Number::Int(!(value as i64) as i128), span);
            }
            (Some(UnaryOp::Not), Some(_)) => Scalar::Bool,
            (Some(UnaryOp::Complement), Some(scalar)) if scalar.is_float() => {
                return self.report_operands(operator.text(), &[operand], span);
            }
            (Some(op), Some(scalar)) if op.writes() && scalar != Scalar::Bool => {
                return self.step(op, operand, span);
            }
            (None | Some(UnaryOp::Negate | UnaryOp::Complement), Some(Scalar::Bool)) => Scalar::I32,
            (None | Some(UnaryOp::Negate | UnaryOp::Complement), Some(scalar)) => scalar,
            _ => return self.report_operands(operator.text(), &[operand], span),
        };
        let operand = if self.b.ty(operand) == TypeId::of(scalar) {
            operand
        } else {
            self.operand(
                operand,
                scalar,
                self.b.ty(operand).shape().unwrap_or(Shape::Scalar),
            )
        };
        op.map_or(operand, |op| self.b.unary(op, operand, span))
    }

    /// `++` and `--`
    fn step(&mut self, op: UnaryOp, target: ExprId, span: Span) -> ExprId {
        let mut steps = Steps::default();
        let target = self.settled(target, &mut steps);
        if !self.require_writable(target) {
            return self.b.poison(span);
        }
        if self.container(target).is_none() && !self.wiring.is_mesh_output(&self.b.unit, target) {
            let stepped = self.b.unary(op, target, span);
            return steps.then(&mut self.b, stepped);
        }
        let target = self.pin_target(target, &mut steps);
        let (held, is_postfix) = (
            steps.copy(&mut self.b, target),
            matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement),
        );
        let (stepped, one) = (
            if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
                BinaryOp::Add
            } else {
                BinaryOp::Subtract
            },
            self.untyped(Number::Int(1), span),
        );
        let value = self.arithmetic(stepped, held, one, span).unwrap_or(held);
        self.store(target, value, &mut steps);
        steps.then(&mut self.b, if is_postfix { held } else { target })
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
        let target = self.settled(target, &mut steps);
        if self.has_error(&[target, value]) || !self.require_writable(target) {
            return self.b.poison(span);
        }
        let (op, ty) = (BinaryOp::of(operator), self.b.ty(target));
        if let Some((op, scalar)) = op.zip(ty.scalar()) {
            self.restrict(|it| it.operator(op, scalar, Some(ty), span));
        }
        // A shift is computed in its left operand's type, which `bool` cannot be.
        let shifts_bool = ty.scalar() == Some(Scalar::Bool) && op.is_some_and(BinaryOp::is_shift);
        let assigned = match op {
            _ if shifts_bool || self.container(target).is_some() => {
                let value = match self.conventions.assignment_order {
                    EvaluationOrder::RightFirst => steps.copy(&mut self.b, value),
                    EvaluationOrder::LeftFirst => value,
                };
                let target = self.pin_target(target, &mut steps);
                op.map_or(Some(value), |op| self.arithmetic(op, target, value, span))
                    .map(|value| {
                        let value = self.implicit(value, ty);
                        self.store(target, value, &mut steps);
                        target
                    })
            }
            Some(op) => self
                .operation_scalar(op, target, value)
                .zip(ty.shape())
                .map(|(scalar, shape)| {
                    let value = self.right_operand(op, value, scalar, shape);
                    self.b.assign(Some(op), target, value, span)
                }),
            None => {
                let value = self.implicit(value, ty);
                Some(self.b.assign(None, target, value, span))
            }
        };
        let assigned = assigned
            .unwrap_or_else(|| self.report_operands(operator.text(), &[target, value], span));
        steps.then(&mut self.b, assigned)
    }

    /// The place that `++a` or `a = b` stands for, once that has been done; anything else as it is.
    pub(super) fn settled(&mut self, target: ExprId, steps: &mut Steps) -> ExprId {
        use ExprKind::{Assign, Binary, Unary};
        let (place, kind) = match self.b.unit[target].kind {
            Unary(op @ (UnaryOp::PreIncrement | UnaryOp::PreDecrement), place) => {
                let place = steps.pin(&mut self.b, place);
                (place, Unary(op, place))
            }
            Assign { op, target, value } => {
                let target = steps.pin(&mut self.b, target);
                (target, Assign { op, target, value })
            }
            Binary(BinaryOp::Comma, first, last)
                if !matches!(self.b.unit[last].kind, Binary(..)) =>
            {
                steps.push(first);
                return self.settled(last, steps);
            }
            _ => return target,
        };
        steps.push(self.b.leaf(kind, self.b.ty(target), self.b.span(target)));
        place
    }

    pub(super) fn conditional(&mut self, operands: [ast::ExprId; 3], span: Span) -> ExprId {
        let operands = operands.map(|operand| self.expression(operand));
        if self.dialect.short_circuits() && self.has_components(operands[0]) {
            self.b
                .error(span, "in HLSL 2021, the condition of `?:` is a scalar")
                .help("use `select(condition, a, b)`, or pass `-HV 2018`");
            return self.b.poison(span);
        }
        self.select(operands, !self.dialect.short_circuits(), span)
    }

    /// `?:` and `select`
    pub(in crate::hlsl) fn select(
        &mut self,
        [condition, then, otherwise]: [ExprId; 3],
        eager: bool,
        span: Span,
    ) -> ExprId {
        let types = [condition, then, otherwise].map(|operand| self.b.ty(operand));
        let chosen = match types.map(TypeId::shape) {
            _ if types[1] == types[2] && !self.has_components(condition) => Some(types[1]),
            [Some(tested), Some(first), Some(second)] => common_shape(first, second)
                .and_then(|shape| {
                    common_shape(
                        shape,
                        if tested.components() == 1 {
                            Shape::Scalar
                        } else {
                            tested
                        },
                    )
                })
                .zip(self.common_scalar([then, otherwise]))
                .map(|(shape, scalar)| TypeId::new(scalar, shape)),
            _ if self.has_components(condition) => None,
            _ => [types[1], types[2]]
                .into_iter()
                .find(|&ty| self.converts(then, ty) && self.converts(otherwise, ty)),
        };
        let Some(ty) = chosen else {
            return self.report_operands("?:", &[condition, then, otherwise], span);
        };
        let tested = if self.has_components(condition) {
            self.b.unit.types.with_component(ty, Scalar::Bool)
        } else {
            TypeId::BOOL
        };
        let (condition, written) = (self.implicit(condition, tested), [then, otherwise]);
        let are_literals =
            ty.is_scalar() && written.iter().all(|&arm| is_literal(&self.b.unit, arm));
        if are_literals
            && let Some(known) = self.b.unit.number(condition)
            && self.b.ty(then) == self.b.ty(otherwise)
        {
            return written[usize::from(!known.is_true())];
        }
        let [then, otherwise] = written.map(|arm| self.implicit(arm, ty));
        let chosen = self.b.select(
            condition,
            then,
            otherwise,
            eager && ty.numeric().is_some(),
            span,
        );
        if are_literals && !self.b.unit.is_constant(chosen) {
            self.b.unit[chosen].flags |= ExprFlags::LITERAL;
            self.facts.literal_arms.insert((then, otherwise), written);
        }
        chosen
    }
}

//! The operators, on operands that have been checked. All work by component.

use smallvec::SmallVec;

use super::{Sema, Steps, literals::is_literal, promotion::common_shape};
use crate::{
    source::{Span, limits},
    tree::{BinaryOp, ExprFlags, ExprId, ExprKind, Number, Scalar, Shape, TypeId, UnaryOp},
};

impl Sema<'_> {
    pub fn is_comparable_aggregate(&self, left: ExprId, right: ExprId) -> bool {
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
    pub fn report_operands(&mut self, operator: &str, operands: &[ExprId], span: Span) -> ExprId {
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
    pub fn operand(&mut self, value: ExprId, scalar: Scalar, shape: Shape) -> ExprId {
        let is_scalar = self.b.ty(value).is_scalar();
        let ty = TypeId::new(scalar, if is_scalar { Shape::Scalar } else { shape });
        self.implicit(value, ty)
    }

    /// The right operand. Only the low bits of a shift's count matter.
    pub fn right_operand(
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
    pub fn arithmetic(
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
        if (!op.is_comparison() || self.conventions.literals_compare_in_64_bits)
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

    pub fn logical(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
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
        let [left, right] = [left, right].map(|operand| {
            self.restrict(|it| it.condition(operand));
            self.implicit(operand, TypeId::BOOL)
        });
        self.b.binary(op, left, right, span)
    }

    pub fn has_components(&self, value: ExprId) -> bool {
        self.b
            .ty(value)
            .shape()
            .is_some_and(|shape| shape.components() > 1)
    }

    /// `op` is [`BinaryOp::And`] or [`BinaryOp::Or`].
    pub fn eager_logical(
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

    /// The place that `++a` or `a = b` stands for, once that has been done; anything else as it is.
    pub fn settled(&mut self, target: ExprId, steps: &mut Steps) -> ExprId {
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

    /// `?:` and `select`
    pub fn select(
        &mut self,
        [condition, then, otherwise]: [ExprId; 3],
        eager: bool,
        span: Span,
    ) -> ExprId {
        if !eager {
            self.restrict(|it| it.condition(condition));
        }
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

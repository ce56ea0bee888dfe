//! Operators, on operands that the language has converted as [`ExprKind`] asks.

use super::Builder;
use crate::{
    preprocess::Punct,
    source::Span,
    tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, TypeId, UnaryOp},
};

impl BinaryOp {
    /// What a binary or a compound assignment operator does, where `*` is by component and `%` a
    /// remainder.
    pub fn of(operator: Punct) -> Option<BinaryOp> {
        use Punct::*;
        Some(match operator {
            Plus | PlusEqual => Self::Add,
            Minus | MinusEqual => Self::Subtract,
            Star | StarEqual => Self::Multiply,
            Slash | SlashEqual => Self::Divide,
            Percent | PercentEqual => Self::Remainder,
            ShiftLeft | ShiftLeftEqual => Self::ShiftLeft,
            ShiftRight | ShiftRightEqual => Self::ShiftRight,
            Amp | AmpEqual => Self::And,
            Pipe | PipeEqual => Self::Or,
            Caret | CaretEqual | CaretCaret => Self::Xor,
            AmpAmp => Self::LogicalAnd,
            PipePipe => Self::LogicalOr,
            EqualEqual => Self::Equal,
            BangEqual => Self::NotEqual,
            Less => Self::Less,
            Greater => Self::Greater,
            LessEqual => Self::LessEqual,
            GreaterEqual => Self::GreaterEqual,
            Comma => Self::Comma,
            _ => return None,
        })
    }
}

impl UnaryOp {
    /// None for `+`, which does nothing.
    pub fn of(operator: Punct, is_prefix: bool) -> Option<UnaryOp> {
        Some(match (operator, is_prefix) {
            (Punct::Minus, _) => Self::Negate,
            (Punct::Bang, _) => Self::Not,
            (Punct::Tilde, _) => Self::Complement,
            (Punct::PlusPlus, true) => Self::PreIncrement,
            (Punct::MinusMinus, true) => Self::PreDecrement,
            (Punct::PlusPlus, false) => Self::PostIncrement,
            (Punct::MinusMinus, false) => Self::PostDecrement,
            _ => return None,
        })
    }
}

impl Builder<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        self.node(ExprKind::Unary(op, operand), self.ty(operand), span)
    }

    /// The type of an operation by component, or of a product of matrices; none if the shapes do
    /// not fit.
    pub fn binary_type(&mut self, op: BinaryOp, left: TypeId, right: TypeId) -> Option<TypeId> {
        let ty = match op {
            BinaryOp::Comma => right,
            BinaryOp::MatrixProduct => TypeId::new(
                left.scalar()?,
                product_shape(left.shape()?, right.shape()?)?,
            ),
            _ if left == right || right.is_scalar() => left,
            _ => {
                let like_right = self
                    .unit
                    .types
                    .with_component(right, self.unit.types.component(left)?);
                (left.is_scalar() || left == like_right).then_some(like_right)?
            }
        };
        Some(if op.is_comparison() {
            self.unit.types.with_component(ty, Scalar::Bool)
        } else {
            ty
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let types = [self.ty(left), self.ty(right)];
        match self.binary_type(op, types[0], types[1]) {
            Some(ty) => self.node(ExprKind::Binary(op, left, right), ty, span),
            None if types.contains(&TypeId::ERROR) => self.poison(span),
            None => self.fail(
                span,
                format!(
                    "the shapes of the operands do not fit: {}",
                    self.type_list(types)
                ),
            ),
        }
    }

    /// `first, second`
    pub fn sequence(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.binary(BinaryOp::Comma, first, second, self.span(second))
    }

    /// Does not ask whether the target can be written, so it serves for initialisers too.
    pub fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        self.node(
            ExprKind::Assign { op, target, value },
            self.ty(target),
            span,
        )
    }

    /// Both sides have one type.
    pub fn select(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        eager: bool,
        span: Span,
    ) -> ExprId {
        if self.ty(then) == TypeId::STRING {
            return self.fail(span, "`?:` cannot choose between strings");
        }
        self.node(
            ExprKind::Select {
                condition,
                then,
                otherwise,
                eager,
            },
            self.ty(then),
            span,
        )
    }
}

fn product_shape(left: Shape, right: Shape) -> Option<Shape> {
    use Shape::{Matrix, Vector};
    match (left, right) {
        (
            Matrix {
                columns: inner,
                rows,
            },
            Matrix {
                columns,
                rows: other,
            },
        ) if inner == other => Some(Matrix { columns, rows }),
        (Matrix { columns, rows }, Vector(size)) if columns == size => Some(Vector(rows)),
        (Vector(size), Matrix { columns, rows }) if rows == size => Some(Vector(columns)),
        _ => None,
    }
}

//! Identities that hold for every value, NaNs, infinities and signed zeros among them.

use super::Simplifier;
use crate::{
    codes::Op,
    ir::Id,
    passes::constants,
    scalar::{Number, Scalar},
};

/// The right operand of an identity. All ones is also `true`.
const ZERO: Number = Number::Int(0);
pub const ONE: Number = Number::Int(1);
const ALL_ONES: Number = Number::Int(-1);

/// `x op constant` is `x`. Adding 0.0 is not here, since it turns -0.0 into 0.0.
const NEUTRAL: [(Op, Number); 21] = [
    (Op::IAdd, ZERO),
    (Op::ISub, ZERO),
    (Op::IMul, ONE),
    (Op::UDiv, ONE),
    (Op::SDiv, ONE),
    (Op::ShiftLeftLogical, ZERO),
    (Op::ShiftRightLogical, ZERO),
    (Op::ShiftRightArithmetic, ZERO),
    (Op::BitwiseOr, ZERO),
    (Op::BitwiseXor, ZERO),
    (Op::BitwiseAnd, ALL_ONES),
    (Op::LogicalOr, ZERO),
    (Op::LogicalAnd, ALL_ONES),
    (Op::LogicalEqual, ALL_ONES),
    (Op::LogicalNotEqual, ZERO),
    (Op::FAdd, Number::Float(-0.0)),
    (Op::FSub, ZERO),
    (Op::FMul, ONE),
    (Op::FDiv, ONE),
    (Op::VectorTimesScalar, ONE),
    (Op::MatrixTimesScalar, ONE),
];

/// `x op constant` is the constant.
const ABSORBING: [(Op, Number); 5] = [
    (Op::IMul, ZERO),
    (Op::BitwiseAnd, ZERO),
    (Op::BitwiseOr, ALL_ONES),
    (Op::LogicalAnd, ZERO),
    (Op::LogicalOr, ALL_ONES),
];

/// Each is true exactly when the other is false.
pub const OPPOSITES: [(Op, Op); 7] = [
    (Op::IEqual, Op::INotEqual),
    (Op::LogicalEqual, Op::LogicalNotEqual),
    (Op::FOrdEqual, Op::FUnordNotEqual),
    (Op::SLessThan, Op::SGreaterThanEqual),
    (Op::ULessThan, Op::UGreaterThanEqual),
    (Op::SGreaterThan, Op::SLessThanEqual),
    (Op::UGreaterThan, Op::ULessThanEqual),
];

fn is_associative(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd
            | Op::IMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::LogicalAnd
            | Op::LogicalOr
    )
}

fn is_commutative(op: Op) -> bool {
    is_associative(op)
        || matches!(
            op,
            Op::FAdd
                | Op::FMul
                | Op::Dot
                | Op::IEqual
                | Op::INotEqual
                | Op::LogicalEqual
                | Op::LogicalNotEqual
        )
}

impl Simplifier<'_> {
    pub(super) fn algebra(&mut self, id: Id) -> Option<Id> {
        let value = match self.module[id].op {
            Op::Select => self.select(id),
            Op::Bitcast => self.bitcast(id),
            Op::LogicalNot => self.twice(id).or_else(|| self.opposite(id)),
            Op::Not | Op::SNegate | Op::FNegate | Op::Transpose => self.twice(id),
            op if (Op::IAdd..=Op::BitwiseAnd).contains(&op) && self.may_compute(id) => {
                self.binary(id)
            }
            _ => None,
        };
        // An integer instruction may change signedness on the way.
        value.filter(|&value| {
            self.module[value].ty == self.module[id].ty
                || self
                    .opaque
                    .holds_handle(self.module, self.module.type_of(id))
        })
    }

    /// Whether each scalar of `value` is `number`, to the bit.
    fn is_all(&self, value: Id, number: Number) -> bool {
        constants::read(self.module, value).is_some_and(|(scalar, scalars): (Scalar, _)| {
            scalars.iter().all(|&bits| bits == scalar.encode(number))
        })
    }

    fn twice(&self, id: Id) -> Option<Id> {
        self.made_by(self.module.operand(id, 0), self.module[id].op)
            .map(|[value]| value)
    }

    fn opposite(&mut self, id: Id) -> Option<Id> {
        let test = self.module.operand(id, 0);
        let op = self.module[test].op;
        let &(a, b) = OPPOSITES.iter().find(|&&(a, b)| a == op || b == op)?;
        let [left, right] = self.made_by(test, op)?;
        self.rewrite(
            id,
            if op == a { b } else { a },
            &[left.into(), right.into()],
        )
    }

    fn bitcast(&mut self, id: Id) -> Option<Id> {
        let source = self.module.operand(id, 0);
        Some(self.twice(id).unwrap_or(source))
    }

    fn select(&mut self, id: Id) -> Option<Id> {
        let [condition, a, b] = self.made_by(id, Op::Select)?;
        let is_undefined = |value: Id| self.module[value].op == Op::Undef;
        if a == b || self.is_all(condition, ONE) || is_undefined(b) {
            return Some(a);
        }
        if self.is_all(condition, ZERO) || is_undefined(a) {
            return Some(b);
        }
        if self.module[condition].ty != self.module[id].ty {
            return None;
        }
        match (
            self.is_all(a, ONE) || a == condition,
            self.is_all(b, ZERO) || b == condition,
        ) {
            (true, true) => Some(condition),
            (true, _) => self.rewrite(id, Op::LogicalOr, &[condition.into(), b.into()]),
            (_, true) => self.rewrite(id, Op::LogicalAnd, &[condition.into(), a.into()]),
            _ if self.is_all(a, ZERO) && self.is_all(b, ONE) => {
                self.rewrite(id, Op::LogicalNot, &[condition.into()])
            }
            _ => None,
        }
    }

    fn binary(&mut self, id: Id) -> Option<Id> {
        let op = self.module[id].op;
        let [mut left, mut right] = self.made_by(id, op)?;
        // One order, with a constant on the right, so that equal values look equal.
        let rank = |value: Id| (self.module.is_constant(value), value);
        if is_commutative(op) && rank(left) > rank(right) {
            (left, right) = (right, left);
            self.module.operands_mut(id).swap(0, 1);
        }
        if !self.module.is_constant(right) {
            return self.of_values(id, left, right);
        }
        let has_row = |table: &[(Op, Number)]| {
            table
                .iter()
                .any(|&(row, number)| row == op && self.is_all(right, number))
        };
        if has_row(&NEUTRAL) {
            return Some(left);
        }
        if has_row(&ABSORBING) {
            return Some(right);
        }
        // `(x op a) op b` is `x op (a op b)`.
        let [inner, constant] = self.made_by(left, op).filter(|_| is_associative(op))?;
        let joined = constants::evaluate(self.module, id, |operand| {
            if operand == left { constant } else { operand }
        })?;
        self.rewrite(id, op, &[inner.into(), joined.into()])
    }

    fn of_values(&mut self, id: Id, left: Id, right: Id) -> Option<Id> {
        let ty = self.module.type_of(id);
        constants::scalar_of(self.module, ty)?;
        match self.module[id].op {
            Op::BitwiseAnd | Op::BitwiseOr | Op::LogicalAnd | Op::LogicalOr if left == right => {
                Some(left)
            }
            Op::ISub | Op::BitwiseXor | Op::INotEqual if left == right => {
                Some(constants::splat(self.module, ty, 0))
            }
            Op::IEqual if left == right => Some(constants::splat(self.module, ty, 1)),
            op @ (Op::FAdd | Op::FSub) => {
                let [negated] = self.made_by(right, Op::FNegate)?;
                self.rewrite(
                    id,
                    if op == Op::FAdd { Op::FSub } else { Op::FAdd },
                    &[left.into(), negated.into()],
                )
            }
            Op::FMul if self.module[ty].op == Op::TypeVector => {
                let (vector, scalar) = self
                    .splatted(right)
                    .map(|scalar| (left, scalar))
                    .or_else(|| Some((right, self.splatted(left)?)))?;
                self.rewrite(id, Op::VectorTimesScalar, &[vector.into(), scalar.into()])
            }
            _ => None,
        }
    }

    /// The scalar that is each component of `vector`.
    fn splatted(&self, vector: Id) -> Option<Id> {
        let first = self
            .module
            .id_operands(vector)
            .next()
            .filter(|_| self.module[vector].op == Op::CompositeConstruct)?;
        let is_scalar = self.module.part_count(self.module.type_of(first)).is_none();
        (is_scalar && self.module.id_operands(vector).all(|part| part == first)).then_some(first)
    }
}

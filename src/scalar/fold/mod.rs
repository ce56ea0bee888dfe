//! SPIR-V's instructions on constants, each result rounded to its own width.
//!
//! The tree's operators, the recipes of built-ins and the passes all fold through here.

mod extended;
mod linear;

pub use extended::extended;
use smallvec::SmallVec;

use crate::{
    codes::Op,
    scalar::{Bits, Number, Scalar},
};

pub type Scalars = SmallVec<[Bits; 4]>;

/// A scalar, vector or matrix. A scalar stands for each component of a larger operand beside it.
#[derive(Clone, Copy, Debug)]
pub struct Constant<'a> {
    pub scalar: Scalar,
    pub bits: &'a [Bits],
    /// The size of a matrix's column; of anything else, its length.
    pub rows: usize,
}

impl<'a> Constant<'a> {
    pub fn vector(scalar: Scalar, bits: &'a [Bits]) -> Self {
        Self {
            scalar,
            bits,
            rows: bits.len(),
        }
    }

    fn raw(&self, index: usize) -> Bits {
        self.bits[index.min(self.bits.len() - 1)]
    }

    fn float(&self, index: usize) -> f64 {
        self.scalar.decode(self.raw(index)).to_f64()
    }

    /// An instruction says how it reads an integer, whatever the operand's type.
    fn signed(&self, index: usize) -> i128 {
        let spare = 128 - self.scalar.bits();
        self.unsigned(index) << spare >> spare
    }

    fn unsigned(&self, index: usize) -> i128 {
        self.raw(index).0.into()
    }
}

/// `compute` for each component of the widest operand.
fn each(
    operands: &[Constant],
    result: Scalar,
    compute: impl Fn(usize) -> Option<Number>,
) -> Option<Scalars> {
    let count = operands.iter().map(|operand| operand.bits.len()).max()?;
    (0..count)
        .map(|index| Some(result.encode(compute(index)?)))
        .collect()
}

/// The result of a core instruction, if it is one that can be folded. An undefined one is some
/// value.
pub fn core(op: Op, operands: &[Constant], result: Scalar) -> Option<Scalars> {
    let whole = |value: bool| Some(Scalars::from_slice(&[Bits(value.into())]));
    match (op, operands) {
        (Op::All, [x]) => whole(x.bits.iter().all(|bits| bits.0 != 0)),
        (Op::Any, [x]) => whole(x.bits.iter().any(|bits| bits.0 != 0)),
        (Op::CopyObject, [x]) => Some(x.bits.into()),
        (Op::Bitcast, [x]) => Some(regroup(x.bits, x.scalar.bits(), result.bits())),
        (Op::Select, [condition, then, otherwise]) => {
            let chosen = |index| {
                if condition.unsigned(index) != 0 {
                    then
                } else {
                    otherwise
                }
                .raw(index)
            };
            Some(
                (0..then.bits.len().max(condition.bits.len()))
                    .map(chosen)
                    .collect(),
            )
        }
        (Op::CompositeConstruct, _) => Some(
            operands
                .iter()
                .flat_map(|part| part.bits)
                .copied()
                .collect(),
        ),
        _ => linear::core(op, operands, result).or_else(|| {
            each(operands, result, |index| match operands {
                [x] => unary(op, x, index),
                [a, b] => {
                    integer(op, a, b, index).or_else(|| float(op, a.float(index), b.float(index)))
                }
                _ => bit_field(op, operands, index),
            })
        }),
    }
}

/// The same bits, least significant first, in scalars of another width.
fn regroup(scalars: &[Bits], from: u32, to: u32) -> Scalars {
    let bit = |at: u32| scalars[(at / from) as usize].0 >> (at % from) & 1;
    let scalar = |index| Bits((0..to).map(|at| bit(index * to + at) << at).sum());
    (0..scalars.len() as u32 * from / to).map(scalar).collect()
}

fn unary(op: Op, x: &Constant, index: usize) -> Option<Number> {
    let (float, signed, unsigned) = (x.float(index), x.signed(index), x.unsigned(index));
    Some(match op {
        Op::FNegate => Number::Float(-float),
        Op::FConvert | Op::ConvertFToS | Op::ConvertFToU => Number::Float(float),
        Op::SConvert | Op::ConvertSToF => Number::Int(signed),
        Op::UConvert | Op::ConvertUToF => Number::Int(unsigned),
        Op::SNegate => Number::Int(-signed),
        Op::Not => Number::Int(!signed),
        Op::LogicalNot => (unsigned == 0).into(),
        Op::IsNan => float.is_nan().into(),
        Op::IsInf => float.is_infinite().into(),
        Op::BitCount => Number::Int(unsigned.count_ones().into()),
        Op::BitReverse => {
            Number::Int(((unsigned as u64).reverse_bits() >> (64 - x.scalar.bits())).into())
        }
        // A constant is the same in every invocation.
        Op::DPdx
        | Op::DPdy
        | Op::Fwidth
        | Op::DPdxFine
        | Op::DPdyFine
        | Op::FwidthFine
        | Op::DPdxCoarse
        | Op::DPdyCoarse
        | Op::FwidthCoarse => Number::Float(0.0),
        _ => return None,
    })
}

fn integer(op: Op, a: &Constant, b: &Constant, index: usize) -> Option<Number> {
    let (sa, sb, ua, ub) = (
        a.signed(index),
        b.signed(index),
        a.unsigned(index),
        b.unsigned(index),
    );
    let shift = ub % i128::from(a.scalar.bits());
    Some(Number::Int(match op {
        Op::IAdd => ua + ub,
        Op::ISub => ua - ub,
        Op::IMul => ua.wrapping_mul(ub),
        Op::SDiv => sa
            .checked_div(sb)
            .unwrap_or((1 << (a.scalar.bits() - 1)) - 1),
        Op::UDiv => ua.checked_div(ub).unwrap_or(-1),
        Op::SRem => sa.checked_rem(sb).unwrap_or(sa),
        Op::SMod => sa.checked_rem(sb).map_or(sa, |rest| (rest + sb) % sb),
        Op::UMod => ua.checked_rem(ub).unwrap_or(ua),
        Op::ShiftLeftLogical => ua << shift,
        Op::ShiftRightLogical => ua >> shift,
        Op::ShiftRightArithmetic => sa >> shift,
        Op::BitwiseAnd | Op::LogicalAnd => ua & ub,
        Op::BitwiseOr | Op::LogicalOr => ua | ub,
        Op::BitwiseXor => ua ^ ub,
        Op::IEqual | Op::LogicalEqual => (ua == ub).into(),
        Op::INotEqual | Op::LogicalNotEqual => (ua != ub).into(),
        Op::SLessThan => (sa < sb).into(),
        Op::ULessThan => (ua < ub).into(),
        Op::SGreaterThan => (sa > sb).into(),
        Op::UGreaterThan => (ua > ub).into(),
        Op::SLessThanEqual => (sa <= sb).into(),
        Op::ULessThanEqual => (ua <= ub).into(),
        Op::SGreaterThanEqual => (sa >= sb).into(),
        Op::UGreaterThanEqual => (ua >= ub).into(),
        _ => return None,
    }))
}

/// A double has over twice the digits of any narrower float, so rounding twice is exact for these.
fn float(op: Op, a: f64, b: f64) -> Option<Number> {
    Some(match op {
        Op::FAdd => Number::Float(a + b),
        Op::FSub => Number::Float(a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => Number::Float(a * b),
        Op::FDiv => Number::Float(a / b),
        Op::FRem => Number::Float(a % b),
        Op::FMod => Number::Float(a - b * (a / b).floor()),
        Op::FOrdEqual => (a == b).into(),
        Op::FUnordNotEqual => (a != b).into(),
        Op::FOrdNotEqual => a.partial_cmp(&b).is_some_and(|order| order.is_ne()).into(),
        Op::FOrdLessThan => (a < b).into(),
        Op::FOrdGreaterThan => (a > b).into(),
        Op::FOrdLessThanEqual => (a <= b).into(),
        Op::FOrdGreaterThanEqual => (a >= b).into(),
        _ => return None,
    })
}

fn bit_field(op: Op, operands: &[Constant], index: usize) -> Option<Number> {
    let [base, .., offset, count] = operands else {
        return None;
    };
    let (offset, count) = (offset.unsigned(0), count.unsigned(0));
    let mask = (offset + count <= base.scalar.bits().into()).then(|| (1 << count) - 1)?;
    let field = base.unsigned(index) >> offset & mask;
    Some(Number::Int(match op {
        Op::BitFieldInsert => {
            base.unsigned(index) & !(mask << offset)
                | (operands[1].unsigned(index) & mask) << offset
        }
        Op::BitFieldSExtract if field > mask / 2 => field | !mask,
        Op::BitFieldSExtract | Op::BitFieldUExtract => field,
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn folded(op: Op, scalar: Scalar, operands: [u64; 2]) -> Option<u64> {
        let bits = operands.map(|bits| [Bits(bits)]);
        Some(
            core(
                op,
                &[
                    Constant::vector(scalar, &bits[0]),
                    Constant::vector(scalar, &bits[1]),
                ],
                scalar,
            )?[0]
                .0,
        )
    }

    /// Holds folding against Rust's own arithmetic in a signed type and its unsigned twin.
    macro_rules! integers {
        ($($name:ident: $signed:ty, $unsigned:ty;)*) => {$(proptest! {
            #![proptest_config(config())]

            #[test]
            fn $name(a: $signed, b: $signed) {
                let (x, y, by) = (a.cast_unsigned(), b.cast_unsigned(), b.cast_unsigned() % <$unsigned>::BITS as $unsigned);
                let [signed, unsigned] = [true, false].map(|signed| Scalar::integer(<$signed>::BITS, signed));
                let due = [
                    (Op::IAdd, signed, y, Some(x.wrapping_add(y))),
                    (Op::ISub, unsigned, y, Some(x.wrapping_sub(y))),
                    (Op::IMul, signed, y, Some(x.wrapping_mul(y))),
                    (Op::IMul, unsigned, y, Some(x.wrapping_mul(y))),
                    (Op::SDiv, signed, y, a.checked_div(b).map(<$signed>::cast_unsigned)),
                    (Op::SRem, signed, y, a.checked_rem(b).map(<$signed>::cast_unsigned)),
                    (Op::UDiv, unsigned, y, x.checked_div(y)),
                    (Op::UMod, unsigned, y, x.checked_rem(y)),
                    (Op::ShiftLeftLogical, signed, by, Some(x << by)),
                    (Op::ShiftRightLogical, unsigned, by, Some(x >> by)),
                    (Op::ShiftRightArithmetic, signed, by, Some((a >> by).cast_unsigned())),
                ];
                for (op, scalar, second, due) in due.into_iter().filter(|row| row.3.is_some()) {
                    prop_assert_eq!(folded(op, scalar, [x, second].map(u64::from)), due.map(u64::from), "{:?}", op);
                }
            }
        })*};
    }

    fn config() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        }
    }

    integers! {
        bytes_wrap_in_their_width: i8, u8;
        shorts_wrap_in_their_width: i16, u16;
        words_wrap_in_their_width: i32, u32;
        longs_wrap_in_their_width: i64, u64;
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn floats_round_in_their_width(a: f32, b: f32) {
            let due = [(Op::FAdd, a + b), (Op::FSub, a - b), (Op::FMul, a * b), (Op::FDiv, a / b)];
            for (op, due) in due.into_iter().filter(|row| !row.1.is_nan()) {
                prop_assert_eq!(folded(op, Scalar::F32, [a, b].map(|it| it.to_bits().into())), Some(due.to_bits().into()));
            }
        }
    }
}

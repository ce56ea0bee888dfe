//! The instructions of `GLSL.std.450` on constants.

use super::{Constant, Scalars, each, linear, regroup};
use crate::{
    codes::Glsl450,
    scalar::{Number, Scalar},
};

/// Each pair of packing instructions, and the type of a packed component.
const PACKINGS: [(Glsl450, Glsl450, Scalar); 5] = [
    (Glsl450::PackSnorm4x8, Glsl450::UnpackSnorm4x8, Scalar::I8),
    (Glsl450::PackUnorm4x8, Glsl450::UnpackUnorm4x8, Scalar::U8),
    (
        Glsl450::PackSnorm2x16,
        Glsl450::UnpackSnorm2x16,
        Scalar::I16,
    ),
    (
        Glsl450::PackUnorm2x16,
        Glsl450::UnpackUnorm2x16,
        Scalar::U16,
    ),
    (Glsl450::PackHalf2x16, Glsl450::UnpackHalf2x16, Scalar::F16),
];

/// The result of an extended instruction, if it is one that can be folded.
pub fn extended(op: Glsl450, operands: &[Constant], result: Scalar) -> Option<Scalars> {
    if let (Some(&(pack, _, packed)), [x]) = (
        PACKINGS.iter().find(|row| row.0 == op || row.1 == op),
        operands,
    ) {
        return packing(op == pack, packed, x, result);
    }
    if let (Glsl450::PackDouble2x32 | Glsl450::UnpackDouble2x32, [x]) = (op, operands) {
        return Some(regroup(x.bits, x.scalar.bits(), result.bits()));
    }
    let by_component = each(operands, result, |index| {
        let float = match operands {
            [x] => unary(op, x.float(index)),
            [a, b] => binary(op, a.float(index), b.float(index)),
            [a, b, c] => ternary(op, a.float(index), b.float(index), c.float(index)),
            _ => None,
        };
        float
            .map(Number::Float)
            .or_else(|| integer(op, operands, index).map(Number::Int))
    });
    by_component.or_else(|| linear::extended(op, operands, result))
}

fn packing(packs: bool, packed: Scalar, x: &Constant, result: Scalar) -> Option<Scalars> {
    let least = if packed.is_signed() { -1.0 } else { 0.0 };
    let scale = f64::from((1 << (packed.bits() - u32::from(packed.is_signed()))) - 1);
    if packs {
        let normalise = |value: f64| {
            if packed.is_float() {
                value
            } else {
                (value.clamp(least, 1.0) * scale).round_ties_even()
            }
        };
        let parts = each(&[*x], packed, |index| {
            Some(Number::Float(normalise(x.float(index))))
        })?;
        return Some(regroup(&parts, packed.bits(), 32));
    }
    let parts = regroup(x.bits, 32, packed.bits());
    let parts = Constant::vector(packed, &parts);
    let normalise = |value: f64| {
        if packed.is_float() {
            value
        } else {
            (value / scale).max(least)
        }
    };
    each(&[parts], result, |index| {
        Some(Number::Float(normalise(parts.float(index))))
    })
}

fn unary(op: Glsl450, x: f64) -> Option<f64> {
    Some(match op {
        // Which way `round` takes a half is the implementation's choice, and GPUs take it to even.
        Glsl450::Round | Glsl450::RoundEven => x.round_ties_even(),
        Glsl450::Trunc => x.trunc(),
        Glsl450::FAbs => x.abs(),
        Glsl450::FSign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Glsl450::Floor => x.floor(),
        Glsl450::Ceil => x.ceil(),
        Glsl450::Fract => x - x.floor(),
        Glsl450::Radians => x.to_radians(),
        Glsl450::Degrees => x.to_degrees(),
        Glsl450::Sin => libm::sin(x),
        Glsl450::Cos => libm::cos(x),
        Glsl450::Tan => libm::tan(x),
        Glsl450::Asin => libm::asin(x),
        Glsl450::Acos => libm::acos(x),
        Glsl450::Atan => libm::atan(x),
        Glsl450::Sinh => libm::sinh(x),
        Glsl450::Cosh => libm::cosh(x),
        Glsl450::Tanh => libm::tanh(x),
        Glsl450::Asinh => libm::asinh(x),
        Glsl450::Acosh => libm::acosh(x),
        Glsl450::Atanh => libm::atanh(x),
        Glsl450::Exp => libm::exp(x),
        Glsl450::Log => libm::log(x),
        Glsl450::Exp2 => libm::exp2(x),
        Glsl450::Log2 => libm::log2(x),
        Glsl450::Sqrt => x.sqrt(),
        Glsl450::InverseSqrt => x.sqrt().recip(),
        _ => return None,
    })
}

fn binary(op: Glsl450, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Glsl450::Atan2 => libm::atan2(a, b),
        Glsl450::Pow => libm::pow(a, b),
        Glsl450::FMin | Glsl450::NMin => a.min(b),
        Glsl450::FMax | Glsl450::NMax => a.max(b),
        Glsl450::Step => u8::from(b >= a).into(),
        Glsl450::Ldexp => a * libm::exp2(b),
        _ => return None,
    })
}

fn ternary(op: Glsl450, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(match op {
        Glsl450::FClamp | Glsl450::NClamp => a.max(b).min(c),
        Glsl450::FMix => a * (1.0 - c) + b * c,
        Glsl450::Fma => a.mul_add(b, c),
        Glsl450::SmoothStep => {
            let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}

fn integer(op: Glsl450, operands: &[Constant], index: usize) -> Option<i128> {
    let signed = |at: usize| operands.get(at).map(|operand| operand.signed(index));
    let unsigned = |at: usize| operands.get(at).map(|operand| operand.unsigned(index));
    let highest_bit = |value: i128| value.checked_ilog2().map_or(-1, i128::from);
    Some(match op {
        Glsl450::SAbs => signed(0)?.abs(),
        Glsl450::SSign => signed(0)?.signum(),
        Glsl450::SMin => signed(0)?.min(signed(1)?),
        Glsl450::UMin => unsigned(0)?.min(unsigned(1)?),
        Glsl450::SMax => signed(0)?.max(signed(1)?),
        Glsl450::UMax => unsigned(0)?.max(unsigned(1)?),
        Glsl450::SClamp => signed(0)?.max(signed(1)?).min(signed(2)?),
        Glsl450::UClamp => unsigned(0)?.max(unsigned(1)?).min(unsigned(2)?),
        Glsl450::FindILsb => highest_bit(unsigned(0)? & -unsigned(0)?),
        Glsl450::FindUMsb => highest_bit(unsigned(0)?),
        Glsl450::FindSMsb => highest_bit(signed(0)?.max(!signed(0)?)),
        _ => return None,
    })
}

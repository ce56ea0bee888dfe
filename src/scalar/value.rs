//! Constant values. A constant of any type is the flat list of its scalars, column by column.

use half::{bf16, f16};

use super::{Class, Scalar};

/// One scalar as its type stores it, zero-extended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub u64);

/// One scalar, widened without loss so that it can be computed with. A boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// A float is cut towards zero.
    pub fn to_int(self) -> i128 {
        match self {
            Self::Int(value) => value,
            Self::Float(value) => value as i128,
        }
    }

    pub fn is_true(self) -> bool {
        self.to_f64() != 0.0
    }
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        Self::Int(value.into())
    }
}

impl Scalar {
    pub fn decode(self, Bits(bits): Bits) -> Number {
        let spare = 64 - self.bits();
        match (self.class(), self.machine()) {
            (Class::Signed, _) => Number::Int(((bits << spare).cast_signed() >> spare).into()),
            (Class::Bool | Class::Unsigned, _) => Number::Int(bits.into()),
            (_, Self::F64) => Number::Float(f64::from_bits(bits)),
            (_, Self::F32) => Number::Float(f32::from_bits(bits as u32).into()),
            (_, Self::F16) => Number::Float(f16::from_bits(bits as u16).into()),
            (_, Self::BF16) => Number::Float(bf16::from_bits(bits as u16).into()),
            (_, small) => Number::Float(decode_small(small, bits as u8)),
        }
    }

    /// Converts as a constructor does: an integer wraps, and a float is rounded to nearest even.
    pub fn encode(self, number: Number) -> Bits {
        Bits(match (self.class(), self.machine()) {
            (Class::Bool, _) => number.is_true().into(),
            (Class::Signed | Class::Unsigned, _) => {
                number.to_int() as u64 & (u64::MAX >> (64 - self.bits()))
            }
            (_, Self::F64) => number.to_f64().to_bits(),
            (_, Self::F32) => match number {
                Number::Int(value) => (value as f32).to_bits().into(),
                Number::Float(value) => (value as f32).to_bits().into(),
            },
            (_, Self::F16) => f16::from_f64(number.to_f64()).to_bits().into(),
            (_, Self::BF16) => bf16::from_f64(number.to_f64()).to_bits().into(),
            (_, small) => encode_small(small, number.to_f64()).into(),
        })
    }
}

/// The floats of 8 bits and fewer, by the OCP's FP8 and Microscaling specifications.
fn decode_small(scalar: Scalar, bits: u8) -> f64 {
    let (mantissa_bits, bias) = match (scalar, bits) {
        (Scalar::UE8M0, 0xff) | (Scalar::E4M3, 0x7f | 0xff) => return f64::NAN,
        (Scalar::UE8M0, _) => return 2f64.powi(i32::from(bits) - 127),
        (Scalar::MxInt8, _) => return f64::from(bits.cast_signed()) / 64.0,
        (Scalar::E5M2, _) => return f16::from_bits(u16::from(bits) << 8).into(),
        (Scalar::E4M3, _) => (3, 7),
        (Scalar::E3M2, _) => (2, 3),
        (Scalar::E2M3, _) => (3, 1),
        _ => (1, 1),
    };
    let sign = 1 << (scalar.bits() - 1);
    let exponent = i32::from((bits & (sign - 1)) >> mantissa_bits);
    let mantissa = bits & ((1 << mantissa_bits) - 1) | u8::from(exponent != 0) << mantissa_bits;
    let magnitude = f64::from(mantissa) * 2f64.powi(exponent.max(1) - bias - mantissa_bits);
    if bits & sign == 0 {
        magnitude
    } else {
        -magnitude
    }
}

/// There are at most 256 values, so the nearest is found by looking at each.
fn encode_small(scalar: Scalar, value: f64) -> u8 {
    let codes =
        || (0..=u8::MAX >> (8 - scalar.bits())).map(|code| (code, decode_small(scalar, code)));
    let same = codes()
        .find(|&(_, held)| held.to_bits() == value.to_bits() || held.is_nan() && value.is_nan());
    let finite = codes().filter(|(_, held)| held.is_finite());
    let clamped = value.clamp(
        finite.clone().map(|(_, held)| held).fold(0.0, f64::min),
        finite.clone().map(|(_, held)| held).fold(0.0, f64::max),
    );
    let distance = |&(code, held): &(u8, f64)| {
        (
            (held - clamped).abs().to_bits(),
            code & 1,
            held.is_sign_negative() != value.is_sign_negative(),
        )
    };
    same.or_else(|| finite.min_by_key(distance))
        .map_or(0, |(code, _)| code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(scalar: Scalar, value: f64) -> f64 {
        scalar.decode(scalar.encode(Number::Float(value))).to_f64()
    }

    #[test]
    fn integers_wrap_to_their_width() {
        assert_eq!(
            Scalar::I8.decode(Scalar::I8.encode(Number::Int(200))),
            Number::Int(-56)
        );
        assert_eq!(Scalar::U16.encode(Number::Int(-1)), Bits(0xffff));
        assert_eq!(
            Scalar::U64.decode(Bits(u64::MAX)),
            Number::Int(u64::MAX.into())
        );
    }

    #[test]
    fn small_floats_round_to_even_and_saturate() {
        assert_eq!(through(Scalar::E4M3, 1000.0), 448.0);
        assert_eq!(through(Scalar::E4M3, 1.0625), 1.0);
        assert_eq!(through(Scalar::E5M2, 1.375), 1.5);
        assert_eq!(through(Scalar::E2M1, -5.5), -6.0);
        assert_eq!(through(Scalar::E3M2, 0.0625), 0.0625);
    }
}

//! Literal numbers to and from text, without losing a bit.

use std::fmt::Write;

use crate::{
    codes::FpEncoding,
    scalar::{Bits, Number, Scalar},
    spirv::layout::NumberType,
};

/// Each float: its width and encoding, its arithmetic, and the bits of its fraction.
const FLOATS: [(u32, Option<FpEncoding>, Scalar, u32); 11] = [
    (16, None, Scalar::F16, 10),
    (32, None, Scalar::F32, 23),
    (64, None, Scalar::F64, 52),
    (16, Some(FpEncoding::BFloat16KHR), Scalar::BF16, 7),
    (8, Some(FpEncoding::Float8E4M3EXT), Scalar::E4M3, 3),
    (8, Some(FpEncoding::Float8E5M2EXT), Scalar::E5M2, 2),
    (6, Some(FpEncoding::Float6E2M3EXT), Scalar::E2M3, 3),
    (6, Some(FpEncoding::Float6E3M2EXT), Scalar::E3M2, 2),
    (4, Some(FpEncoding::Float4E2M1EXT), Scalar::E2M1, 1),
    (8, Some(FpEncoding::Float8UnsignedE8M0EXT), Scalar::UE8M0, 0),
    (8, Some(FpEncoding::MXInt8EXT), Scalar::MxInt8, 0),
];

#[derive(Clone, Copy)]
struct Format {
    scalar: Scalar,
    fraction_bits: u32,
}

impl Format {
    fn of(ty: NumberType) -> Option<Self> {
        let row = FLOATS
            .iter()
            .find(|&&(bits, encoding, ..)| ty == NumberType::Float { bits, encoding })?;
        Some(Self {
            scalar: row.2,
            fraction_bits: row.3,
        })
    }

    fn sign(self) -> u64 {
        1 << (self.scalar.bits() - 1)
    }

    /// The exponent that infinities and NaNs are written with, and their exponent field in place.
    fn top(self) -> (i32, u64) {
        let exponent_bits = self.scalar.bits() - 1 - self.fraction_bits;
        (
            1 << (exponent_bits - 1),
            ((1 << exponent_bits) - 1) << self.fraction_bits,
        )
    }

    /// Whether it has a sign, an exponent and a fraction, in that order.
    fn has_fields(self) -> bool {
        self.fraction_bits > 0
    }
}

pub fn push_integer(out: &mut String, mut value: u64) {
    let mut digits = [0; 20];
    let mut start = digits.len();
    while value > 0 || start == digits.len() {
        start -= 1;
        digits[start] = b'0' + (value % 10) as u8;
        value /= 10;
    }
    out.extend(digits[start..].iter().copied().map(char::from));
}

/// The value of a number, for those who want to compute with it.
pub fn decode(bits: u64, ty: NumberType) -> Number {
    match (ty, Format::of(ty)) {
        (
            NumberType::Int {
                bits: width,
                signed: true,
            },
            _,
        ) => Number::Int(((bits << (64 - width)).cast_signed() >> (64 - width)).into()),
        (_, Some(Format { scalar, .. })) => {
            scalar.decode(Bits(bits & u64::MAX >> (64 - scalar.bits())))
        }
        _ => Number::Int(bits.into()),
    }
}

pub fn push_number(out: &mut String, bits: u64, ty: NumberType) {
    match (decode(bits, ty), Format::of(ty)) {
        (Number::Float(value), Some(format)) => match format.scalar {
            Scalar::F32 if value == 0.0 || (value as f32).is_normal() => {
                push_decimal(out, value, 9)
            }
            Scalar::F64 if value == 0.0 || value.is_normal() => push_decimal(out, value, 17),
            _ if value.is_finite() => push_hexadecimal(out, value),
            _ if format.has_fields() => {
                let fraction = bits << (64 - format.fraction_bits) >> 12;
                push_hex_parts(out, bits & format.sign() != 0, 1, fraction, format.top().0);
            }
            _ => out.push_str("0x1p+128"),
        },
        (number, _) => {
            out.extend((number.to_int() < 0).then_some('-'));
            push_integer(out, number.to_int().unsigned_abs() as u64);
        }
    }
}

/// As C's `%.{digits}g`.
fn push_decimal(out: &mut String, value: f64, digits: usize) {
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let trim = |text: &str| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        }
        .to_owned()
    };
    match (-4..digits as i32).contains(&exponent) {
        true => {
            *out += &trim(&format!(
                "{value:.*}",
                (digits as i32 - 1 - exponent) as usize
            ))
        }
        false => _ = write!(out, "{}e{exponent:+03}", trim(mantissa)),
    }
}

fn push_hexadecimal(out: &mut String, value: f64) {
    // Scaled, a subnormal double has its leading 1 too.
    let (scaled, shift) = if value.is_subnormal() {
        (value * 2f64.powi(64), 64)
    } else {
        (value, 0)
    };
    let exponent = if value == 0.0 {
        0
    } else {
        (scaled.to_bits() >> 52 & 0x7ff) as i32 - 1023 - shift
    };
    push_hex_parts(
        out,
        value.is_sign_negative(),
        u8::from(value != 0.0),
        scaled.to_bits() << 12 >> 12,
        exponent,
    );
}

/// `fraction` has 52 bits.
fn push_hex_parts(out: &mut String, is_negative: bool, whole: u8, fraction: u64, exponent: i32) {
    let fraction = format!(".{fraction:013x}");
    let (sign, fraction) = (
        if is_negative { "-" } else { "" },
        fraction.trim_end_matches('0').trim_end_matches('.'),
    );
    _ = write!(out, "{sign}0x{whole}{fraction}p{exponent:+}");
}

/// The bits of the number that `text` spells, if it is one that `ty` can hold.
pub fn parse(text: &str, ty: NumberType) -> Option<u64> {
    let (is_negative, digits) = text
        .strip_prefix('-')
        .map_or((false, text.strip_prefix('+').unwrap_or(text)), |digits| {
            (true, digits)
        });
    let hexadecimal = digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"));
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let NumberType::Int { bits, signed } = ty else {
        return parse_float(is_negative, digits, hexadecimal, Format::of(ty)?);
    };
    let radix = if hexadecimal.is_some() {
        16
    } else if digits.starts_with('0') {
        8
    } else {
        10
    };
    let magnitude = u64::from_str_radix(hexadecimal.unwrap_or(digits), radix).ok()?;
    // A hexadecimal number gives the bits, so it may set the sign.
    let largest = match (is_negative, signed) {
        (true, false) => 0,
        (true, true) => 1 << (bits - 1),
        (false, _) => u64::MAX >> (64 - bits) >> u32::from(signed && hexadecimal.is_none()),
    };
    (magnitude <= largest).then_some(if is_negative {
        magnitude.wrapping_neg()
    } else {
        magnitude
    })
}

fn parse_float(
    is_negative: bool,
    digits: &str,
    hexadecimal: Option<&str>,
    format: Format,
) -> Option<u64> {
    let magnitude = match hexadecimal {
        Some(digits) => {
            let (mantissa, exponent) = parse_hexadecimal(digits)?;
            let leading = mantissa.checked_ilog2().unwrap_or(0);
            if format.has_fields() && mantissa != 0 && exponent + leading as i32 == format.top().0 {
                let fraction = (mantissa << (63 - leading) << 1) >> (64 - format.fraction_bits);
                return Some((u64::from(is_negative) * format.sign()) | format.top().1 | fraction);
            }
            // In two steps, since the scale alone may be out of range.
            mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
        }
        None if format.scalar == Scalar::F32 => digits.parse::<f32>().ok()?.into(),
        None => digits.parse().ok()?,
    };
    let value = if format.scalar == Scalar::UE8M0 && magnitude >= 2f64.powi(128) {
        f64::NAN
    } else {
        magnitude
    };
    let sign = if is_negative { -1.0 } else { 1.0 };
    let encode = |value: f64| format.scalar.encode(Number::Float(sign * value));
    let magnitude_of = |bits| format.scalar.decode(bits).to_f64().abs();
    // A format without infinities gives its largest number for what is too large.
    let bits = encode(value);
    let overflows = magnitude_of(bits).is_infinite() || value > magnitude_of(encode(f64::MAX));
    (!overflows).then_some(bits.0)
}

/// `1.8p+3` as a mantissa and a power of two.
fn parse_hexadecimal(text: &str) -> Option<(u64, i32)> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let mantissa = u64::from_str_radix(&format!("0{whole}{fraction}"), 16).ok()?;
    Some((
        mantissa,
        i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i32,
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn float(bits: u32) -> NumberType {
        NumberType::Float {
            bits,
            encoding: None,
        }
    }

    fn text(bits: u64, ty: NumberType) -> String {
        let mut out = String::new();
        push_number(&mut out, bits, ty);
        out
    }

    #[test]
    fn floats_are_spelled_as_spirv_dis_spells_them() {
        assert_eq!(text(0.1f32.to_bits().into(), float(32)), "0.100000001");
        assert_eq!(text(1e20f32.to_bits().into(), float(32)), "1.00000002e+20");
        assert_eq!(text(0xffc0_0000, float(32)), "-0x1.8p+128");
        assert_eq!(text(1, float(32)), "0x1p-149");
        assert_eq!(text(0x3e00, float(16)), "0x1.8p+0");
    }

    #[test]
    fn a_number_must_fit_its_type() {
        let short = NumberType::Int {
            bits: 16,
            signed: true,
        };
        assert_eq!(parse("-32768", short), Some(-32768_i64 as u64));
        assert_eq!(parse("0xffff", short), Some(0xffff));
        assert_eq!(parse("32768", short), None);
        assert_eq!(parse("-1", NumberType::WORD), None);
        assert_eq!(parse("1e39", float(32)), None);
        let e4m3 = NumberType::Float {
            bits: 8,
            encoding: Some(FpEncoding::Float8E4M3EXT),
        };
        assert_eq!([parse("448", e4m3), parse("500", e4m3)], [Some(0x7e), None]);
    }

    #[test]
    fn every_narrow_float_survives_its_text() {
        for (bits, encoding, ..) in FLOATS.into_iter().filter(|row| row.0 <= 16) {
            let ty = NumberType::Float { bits, encoding };
            for value in (0..1 << bits).step_by(if bits == 16 { 7 } else { 1 }) {
                assert_eq!(
                    parse(&text(value, ty), ty),
                    Some(value),
                    "{ty:?} {}",
                    text(value, ty)
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn wide_floats_survive_their_text(bits: u64, shift in 0..64_u32) {
            for value in [bits, bits >> shift, !(bits >> shift)] {
                prop_assert_eq!(parse(&text(value, float(64)), float(64)), Some(value));
                prop_assert_eq!(parse(&text(value >> 32, float(32)), float(32)), Some(value >> 32));
            }
        }
    }
}

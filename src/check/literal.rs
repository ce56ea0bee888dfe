//! Reads a number as C writes it. What its suffix means is for the language to say.

use crate::tree::{Bits, Number, Scalar};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Literal<'a> {
    pub value: Number,
    pub is_decimal: bool,
    pub suffix: &'a str,
    digits: &'a str,
}

impl<'a> Literal<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let run = |from: usize, radix| {
            from + text[from..]
                .bytes()
                .take_while(|&byte| char::from(byte).is_digit(radix))
                .count()
        };
        let (radix, start) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, 2),
            [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 2),
            _ => (10, 0),
        };
        let whole = run(start, radix);
        let mut end = whole;
        if radix != 2 && text[end..].starts_with('.') {
            end = run(end + 1, radix);
        }
        let mantissa = end;
        if text[end..].starts_with(if radix == 16 { ['p', 'P'] } else { ['e', 'E'] }) {
            end = run(
                end + 1 + usize::from(text[end + 1..].starts_with(['+', '-'])),
                10,
            );
        }
        let (digits, suffix) = text.split_at(end);
        let malformed = || format!("`{text}` is not a number");
        let radix = if radix == 10 && end == whole && digits.starts_with('0') && whole > 1 {
            8
        } else {
            radix
        };
        let value = match (end == whole, radix) {
            (true, _) => Number::Int(
                u64::from_str_radix(&digits[start..], radix)
                    .map_err(|error| match error.kind() {
                        std::num::IntErrorKind::PosOverflow => {
                            format!("`{text}` does not fit in 64 bits")
                        }
                        _ if radix == 8 => format!(
                            "`{text}` is octal, since it starts with 0, but has a digit over 7"
                        ),
                        _ => malformed(),
                    })?
                    .into(),
            ),
            (false, 16) => Number::Float(
                hexadecimal(&text[start..mantissa], &digits[mantissa..]).ok_or_else(malformed)?,
            ),
            (false, _) => Number::Float(digits.parse().map_err(|_| malformed())?),
        };
        Ok(Self {
            value,
            is_decimal: radix == 10,
            suffix,
            digits,
        })
    }

    pub fn is_float(&self) -> bool {
        matches!(self.value, Number::Float(_))
    }

    /// Its value in a type. A `float` is read from the digits, since rounding through a double can
    /// differ.
    pub fn encode(&self, scalar: Scalar) -> Bits {
        let single = (scalar.machine() == Scalar::F32 && self.is_decimal)
            .then(|| self.digits.parse::<f32>().ok());
        single.flatten().map_or_else(
            || scalar.encode(self.value),
            |value| Bits(value.to_bits().into()),
        )
    }
}

/// The text of a string literal, with C's escapes replaced.
pub fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let (radix, start, most) = if after.starts_with('x') {
            (16, 1, 8)
        } else {
            (8, 0, 3)
        };
        let digits = after[start..]
            .chars()
            .take(most)
            .take_while(|digit| digit.is_digit(radix))
            .count();
        let (character, length) = match u8::from_str_radix(&after[start..start + digits], radix) {
            Ok(code) => (char::from(code), start + digits),
            Err(_) => {
                let letter = after.chars().next().unwrap_or('\\');
                let control = "abtnvfr".find(letter).map(|at| char::from(7 + at as u8));
                (
                    control.unwrap_or(letter),
                    letter.len_utf8().min(after.len()),
                )
            }
        };
        // A module's strings end at the first NUL.
        plain.extend(Some(character).filter(|&character| character != '\0'));
        rest = &after[length..];
    }
    plain + rest
}

/// `1.8` and `p3`
fn hexadecimal(mantissa: &str, exponent: &str) -> Option<f64> {
    let exponent: i32 = exponent.get(1..)?.parse().ok()?;
    let fraction = mantissa
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len() as i32);
    let digits = mantissa.chars().filter_map(|digit| digit.to_digit(16));
    let scale = exponent.saturating_sub(4 * fraction);
    // In two steps, since the scale of a subnormal is itself out of range.
    Some(
        digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit))
            * 2f64.powi(scale / 2)
            * 2f64.powi(scale - scale / 2),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Number, &str) {
        Literal::parse(text)
            .map(|literal| (literal.value, literal.suffix))
            .unwrap()
    }

    #[test]
    fn reads_each_radix_and_leaves_the_suffix() {
        assert_eq!(read("0x1Fu"), (Number::Int(31), "u"));
        assert_eq!(read("017"), (Number::Int(15), ""));
        assert_eq!(read("09.5e-1lf"), (Number::Float(0.95), "lf"));
        assert_eq!(read("0x1.8p3f"), (Number::Float(12.0), "f"));
    }

    #[test]
    fn refuses_what_is_malformed() {
        for text in ["089", "0x", "1e", "1e+", "18446744073709551616"] {
            assert!(Literal::parse(text).is_err(), "{text}");
        }
    }
}

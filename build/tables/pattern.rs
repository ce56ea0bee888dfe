//! The types of a signature, as `builtins::Pattern`s.

use std::collections::HashMap;

use super::cursor::Cursor;

/// The lists of scalars and of image kinds that `set` rows have named.
#[derive(Default)]
pub struct Sets(HashMap<String, Vec<String>>);

impl Sets {
    pub fn define(&mut self, name: &str, words: &[&str]) {
        self.0.insert(name.to_owned(), self.expand(words));
    }

    fn expand(&self, words: &[&str]) -> Vec<String> {
        let members = |word: &&str| {
            self.0
                .get(*word)
                .cloned()
                .unwrap_or_else(|| vec![(*word).to_owned()])
        };
        words.iter().flat_map(members).collect()
    }

    pub fn scalars(&self, cursor: &mut Cursor) -> String {
        let names = self.expand(&cursor.words());
        let bit = |name: &String| format!("1 << Scalar::{} as u32", scalar(name).unwrap_or(name));
        names.iter().map(bit).collect::<Vec<_>>().join(" | ")
    }
}

const SCALARS: [(&str, &str); 20] = [
    ("bool", "Bool"),
    ("int", "I32"),
    ("uint", "U32"),
    ("float", "F32"),
    ("double", "F64"),
    ("half", "F16"),
    ("i8", "I8"),
    ("u8", "U8"),
    ("i16", "I16"),
    ("u16", "U16"),
    ("i64", "I64"),
    ("u64", "U64"),
    ("bfloat", "BF16"),
    ("e5m2", "E5M2"),
    ("e4m3", "E4M3"),
    ("e3m2", "E3M2"),
    ("e2m3", "E2M3"),
    ("e2m1", "E2M1"),
    ("ue8m0", "UE8M0"),
    ("mxint8", "MxInt8"),
];

const SHAPES: [(&str, &str); 12] = [
    ("N", "ScalarOrVector"),
    ("V", "Vector"),
    ("A", "Any"),
    ("CxR", "Matrix"),
    ("RxC", "Transposed"),
    ("CxC", "Square"),
    ("C", "Columns"),
    ("R", "Rows"),
    ("P", "Coordinate"),
    ("Q", "LongCoordinate"),
    ("D", "Direction"),
    ("E", "Extent"),
];

fn scalar(word: &str) -> Option<&'static str> {
    SCALARS.iter().find(|row| row.0 == word).map(|row| row.1)
}

pub fn fixed_shape(text: &str) -> Option<String> {
    Some(match text.as_bytes() {
        [] => "Shape::Scalar".into(),
        [b'1'..=b'4'] => format!("Shape::Vector({text})"),
        [b'1'..=b'4', b'x', b'1'..=b'4'] => format!(
            "Shape::Matrix {{ columns: {}, rows: {} }}",
            &text[..1],
            &text[2..]
        ),
        _ => return None,
    })
}

/// `float4` as a `TypeId`.
pub fn fixed_type(word: &str) -> Option<String> {
    SCALARS.iter().find_map(|(name, scalar)| {
        Some(format!(
            "TypeId::new(Scalar::{scalar}, {})",
            fixed_shape(word.strip_prefix(name)?)?
        ))
    })
}

/// `floatN` as the two arguments of `Pattern::Numeric`.
pub fn numeric(word: &str) -> Option<String> {
    let fixed = SCALARS
        .iter()
        .map(|(name, scalar)| (*name, format!("Fixed(Scalar::{scalar})")));
    let variables = [
        ("T", "Variable(0)".to_owned()),
        ("U", "Variable(1)".to_owned()),
    ];
    fixed.chain(variables).find_map(|(name, scalar)| {
        let rest = word.strip_prefix(name)?;
        let shape = match SHAPES.iter().find(|row| row.0 == rest) {
            Some(row) => row.1.to_owned(),
            None => format!("Fixed({})", fixed_shape(rest)?),
        };
        Some(format!("ScalarPattern::{scalar}, ShapePattern::{shape}"))
    })
}

pub fn pattern(cursor: &mut Cursor, sets: &Sets, parameters: &[&str]) -> String {
    let word = cursor.word();
    let mut argument = || {
        cursor.expect("(");
        cursor.until(')')
    };
    let code = match word {
        "void" | "string" | "function" | "any" | "texel_pointer" | "footprint" => {
            super::cursor::variant(word)
        }
        "samplerState" => "Sampler { comparison: false }".into(),
        "comparisonState" => "Sampler { comparison: true }".into(),
        "opaque" => format!("Opaque(Opaque::{})", argument()),
        "parametric" => format!("Parametric(Op::{})", argument()),
        "long" => {
            let (name, length) = argument().split_once(' ').unwrap_or_default();
            format!("Long(Scalar::{}, {length})", scalar(name).unwrap_or(name))
        }
        "typeof" => {
            let name = argument();
            let index = parameters.iter().position(|&parameter| parameter == name);
            format!(
                "SameAs({})",
                index.unwrap_or_else(|| cursor.fail("no such parameter"))
            )
        }
        "sampler" | "shadow" | "texture" | "image" => image(word, cursor, sets),
        _ => {
            let element =
                numeric(word).unwrap_or_else(|| cursor.fail(&format!("`{word}` is not a type")));
            match cursor.eat("[").then(|| cursor.until(']')) {
                Some(length) => format!("Array({element}, {})", length.parse().unwrap_or(0)),
                None => format!("Numeric({element})"),
            }
        }
    };
    format!("Pattern::{code}")
}

fn image(first: &str, cursor: &mut Cursor, sets: &Sets) -> String {
    let mut flags = vec![first.to_owned()];
    while cursor.eat("+") {
        flags.push(cursor.word().to_owned());
    }
    cursor.expect("(");
    flags.extend(
        sets.expand(&cursor.words())
            .iter()
            .map(|kind| format!("DIM_{kind}")),
    );
    cursor.expect(")");
    let bits: Vec<_> = flags
        .iter()
        .map(|flag| format!("ImageSet::{}.bits()", flag.to_uppercase()))
        .collect();
    format!("Image(ImageSet::from_bits_retain({}))", bits.join(" | "))
}

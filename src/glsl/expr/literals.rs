//! Numbers and strings.

use crate::{
    check::Literal,
    glsl::{Feature, Sema, reject},
    source::{Span, Symbol},
    tree::{ExprFlags, ExprId, ExprKind, Number, Scalar, TypeId},
};

/// Each suffix, in lower case, with its type and what that needs.
const INTEGER_SUFFIXES: [(&str, Scalar, Option<Feature>); 6] = [
    ("", Scalar::I32, None),
    ("u", Scalar::U32, Some(Feature::Unsigned)),
    ("l", Scalar::I64, Some(Feature::Int64)),
    ("ul", Scalar::U64, Some(Feature::Int64)),
    ("s", Scalar::I16, Some(Feature::Int16Arithmetic)),
    ("us", Scalar::U16, Some(Feature::Int16Arithmetic)),
];

const FLOAT_SUFFIXES: [(&str, Scalar, Option<Feature>); 9] = [
    ("", Scalar::F32, None),
    ("f", Scalar::F32, Some(Feature::FloatSuffix)),
    ("lf", Scalar::F64, Some(Feature::Double)),
    ("hf", Scalar::F16, Some(Feature::Float16Arithmetic)),
    ("fe2m1", Scalar::E2M1, Some(Feature::NarrowFloats)),
    ("fe2m3", Scalar::E2M3, Some(Feature::NarrowFloats)),
    ("fe3m2", Scalar::E3M2, Some(Feature::NarrowFloats)),
    ("fue8m0", Scalar::UE8M0, Some(Feature::NarrowFloats)),
    ("fmxint8", Scalar::MxInt8, Some(Feature::NarrowFloats)),
];

pub fn number(sema: &mut Sema, text: Symbol, span: Span) -> ExprId {
    let literal = match Literal::parse(sema.b.name(text)) {
        Ok(literal) => literal,
        Err(message) => return sema.b.fail(span, message),
    };
    let suffixes = if literal.is_float() {
        &FLOAT_SUFFIXES[..]
    } else {
        &INTEGER_SUFFIXES
    };
    let Some(&(_, scalar, feature)) = suffixes
        .iter()
        .find(|row| row.0.eq_ignore_ascii_case(literal.suffix))
    else {
        let help = literal
            .suffix
            .eq_ignore_ascii_case("f")
            .then(|| "a float needs a `.` or an exponent, as in `1.0f`".to_owned());
        sema.b
            .error(span, format!("`{}` is not a number", sema.b.name(text)))
            .helps
            .extend(help);
        return sema.b.poison(span);
    };
    let (bits, is_too_large) = (
        literal.encode(scalar),
        matches!(literal.value, Number::Int(value) if value >> scalar.bits() != 0),
    );
    if is_too_large {
        sema.b
            .error(span, format!("this does not fit in {} bits", scalar.bits()));
    }
    feature.map(|feature| sema.require(feature, span));
    let value = sema.b.constant(TypeId::of(scalar), [bits], span);
    sema.b.unit[value].flags = ExprFlags::LITERAL;
    value
}

pub fn string(sema: &mut Sema, text: Symbol, span: Span) -> ExprId {
    sema.require(Feature::Strings, span);
    let mut escapes = sema
        .b
        .name(text)
        .split("\\\\")
        .flat_map(|run| run.split('\\').skip(1));
    let is_escape = |rest: &str| match rest.strip_prefix('x') {
        Some(digits) => digits.starts_with(|digit: char| digit.is_ascii_hexdigit()),
        None => rest.starts_with(|letter| "abfnrtv01234567'\"?".contains(letter)),
    };
    let is_malformed = escapes.any(|rest| !is_escape(rest));
    reject! { sema, span; is_malformed => "this string has a `\\` that starts no escape"; };
    let text = crate::check::unescape(sema.b.name(text));
    let text = sema.b.session.names.intern(&text);
    sema.b.leaf(ExprKind::String(text), TypeId::STRING, span)
}

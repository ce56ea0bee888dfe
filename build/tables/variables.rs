//! The rows of GLSL's built-in variables, as `glsl::Predeclared`s.

use super::{
    cursor::{Cursor, variant},
    functions::precision,
    pattern::fixed_type,
    rows::Row,
};

/// `NAME STORAGE [PRECISION] TYPE[LENGTH] [BUILTIN | = VALUE, …] [@CAPABILITY] [+FLAG …]`
pub fn variable(row: &Row) -> String {
    let cursor = &mut Cursor::new(row);
    let name = cursor.word();
    let kind = variant(cursor.word());
    let precision = precision(cursor);
    let ty = fixed_type(cursor.word()).unwrap_or_else(|| cursor.fail("expected a type"));
    let limit = match kind == "Limit" {
        true => format!("Some(Limit::{})", limit_of(name, row.text.ends_with('3'))),
        false => "None".into(),
    };
    let length = match cursor.eat("[").then(|| cursor.until(']')) {
        Some(length) => format!("Some({})", length.parse().unwrap_or(0)),
        None => "None".into(),
    };
    let mut values = Vec::new();
    while cursor.eat("=") || cursor.eat(",") {
        let sign = if cursor.eat("-") { "-" } else { "" };
        values.push(format!("{sign}{}i64 as i32", cursor.word()));
    }
    values.resize(3, "0".into());
    let builtin = cursor
        .words()
        .first()
        .map_or("None".into(), |name| format!("Some(BuiltIn::{name})"));
    let capability = match cursor.eat("@") {
        true => format!("Some(Capability::{})", cursor.word()),
        false => "None".into(),
    };
    let mut flags = "Flags::empty()".to_owned();
    while cursor.eat("+") {
        flags += &format!(".union(Flags::{})", cursor.word().to_uppercase());
    }
    format!(
        "Predeclared {{ kind: Kind::{kind}, precision: Precision::{precision}, ty: {ty}, length: {length}, \
         builtin: {builtin}, values: [{}], limit: {limit}, capability: {capability}, \
         flags: {flags}, order: {} }}",
        values.join(", "),
        row.order
    )
}

/// The `options::Limit` that a constant shows. A vector starts with the one for X.
fn limit_of(constant: &str, is_vector: bool) -> String {
    let name = constant.trim_start_matches("gl_");
    let stem = name.trim_end_matches("NV").trim_end_matches("EXT");
    let axis = if is_vector { "X" } else { "" };
    let vendor = name[stem.len()..].replace("NV", "Nv").replace("EXT", "Ext");
    format!("{stem}{axis}{vendor}")
}

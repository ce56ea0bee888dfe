//! The rows of GLSL's built-in variables, as `glsl::Predeclared`s.

use super::{
    cursor::{Cursor, variant},
    functions::precision,
    pattern::fixed_type,
    rows::Row,
};

/// `NAME STORAGE [PRECISION] TYPE[LENGTH] [BUILTIN | = VALUE, …] [+FLAG …]`
pub fn variable(row: &Row) -> String {
    let cursor = &mut Cursor::new(row);
    cursor.word();
    let kind = variant(cursor.word());
    let precision = precision(cursor);
    let ty = fixed_type(cursor.word()).unwrap_or_else(|| cursor.fail("expected a type"));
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
    let mut flags = "Flags::PREDECLARED".to_owned();
    while cursor.eat("+") {
        flags += &format!(".union(Flags::{})", cursor.word().to_uppercase());
    }
    format!(
        "Predeclared {{ kind: Kind::{kind}, precision: Precision::{precision}, ty: {ty}, length: {length}, \
         builtin: {builtin}, values: [{}], flags: {flags}, order: {} }}",
        values.join(", "),
        row.order
    )
}

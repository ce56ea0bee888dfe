//! Says what a parser missed in the user's words, and not as a list of terminals.

use lalrpop_util::ParseError;

use crate::source::{Diagnostics, Files, Span};

/// What to ask for if the grammar would take the terminal, most telling first.
const WANTED: [(&str, &str); 9] = [
    ("\"if\"", "a statement"),
    ("Number", "an expression"),
    ("\";\"", "`;`"),
    ("\")\"", "`)`"),
    ("\"]\"", "`]`"),
    ("BuiltinType", "a type"),
    ("Identifier", "a name"),
    ("\"}\"", "`}`"),
    ("\":\"", "`:`"),
];

/// Reports a syntax error. A parser's locations are offsets, and `end` is that of the main file.
pub fn report<T>(
    error: ParseError<u32, T, &str>,
    end: Span,
    files: &Files,
    diagnostics: &mut Diagnostics,
) {
    let (found, expected) = match error {
        ParseError::UnrecognizedToken {
            token: (start, _, end),
            expected,
        } => (Some(Span { start, end }), expected),
        ParseError::UnrecognizedEof { expected, .. } => (None, expected),
        // The streams yield no errors, and the grammars end only at the end.
        _ => (None, Vec::new()),
    };
    let wanted = WANTED
        .iter()
        .find(|(terminal, _)| expected.iter().any(|name| name == terminal));
    let wanted = match (wanted, expected.first()) {
        (Some((_, words)), _) => (*words).to_owned(),
        (None, Some(terminal)) => format!("`{}`", terminal.trim_matches('"')),
        (None, None) => "a declaration".to_owned(),
    };
    match found {
        Some(span) => diagnostics.error(
            span,
            format!("expected {wanted}, found `{}`", files.text(span)),
        ),
        None => diagnostics.error(end, format!("expected {wanted}, but the file ends here")),
    };
}

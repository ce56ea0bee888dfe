//! Says what a parser missed in the user's words, and not as a list of terminals.

use super::{
    brackets::{closed_by, misindented, unclosed},
    recovery::Stuck,
};
use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::{Files, Session, Span},
};

/// What to ask for if the grammar would take the terminal, most telling first.
const WANTED: [(&str, &str); 12] = [
    ("\"if\"", "a statement"),
    ("Number", "an expression"),
    ("\"struct\"", "a declaration"),
    ("\"template >\"", "`>`"),
    ("\";\"", "`;`"),
    ("\")\"", "`)`"),
    ("\"]\"", "`]`"),
    ("BuiltinType", "a type"),
    ("Identifier", "a name"),
    ("\"}\"", "`}`"),
    ("\"{\"", "`{`"),
    ("\":\"", "`:`"),
];

pub struct Mistake<'a> {
    /// From the start of a declaration to the end of the source.
    tokens: &'a [Token],
    before: &'a [Token],
    /// None at the end of the file.
    found: Option<Token>,
    expected: &'a [String],
}

impl<'a> Mistake<'a> {
    pub fn new(tokens: &'a [Token], stuck: &'a Stuck) -> Self {
        Self {
            tokens,
            before: &tokens[..stuck.at],
            found: tokens.get(stuck.at).copied(),
            expected: &stuck.expected,
        }
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name == terminal)
    }

    fn wanted(&self) -> String {
        let telling = WANTED.iter().find(|(terminal, _)| self.expects(terminal));
        match (telling, self.expected.first()) {
            (Some((_, words)), _) => (*words).to_owned(),
            (None, Some(terminal)) => format!("`{}`", terminal.trim_matches('"')),
            (None, None) => "a declaration".to_owned(),
        }
    }

    /// The token after which a `;` is missing at the end of a line.
    fn lacks_semicolon(&self, files: &Files) -> Option<Token> {
        let line = |offset| files.locate(offset).map(|place| (place.file, place.line));
        let ends_line =
            |token: Token, next: Token| line(files.end_of(token.span)) != line(next.span.start);
        match *self.before {
            _ if self.wanted() != "`;`" => None,
            [.., last] if ends_line(last, self.found?) => Some(last),
            // The type that starts the next declaration was taken for a variable of the struct.
            [.., brace, name]
                if closed_by(brace) == Some(Punct::LeftBrace) && ends_line(brace, name) =>
            {
                Some(brace)
            }
            _ => None,
        }
    }

    fn describe(&self, end: Span, files: &Files) -> (Span, String) {
        let (wanted, open) = (self.wanted(), unclosed(self.before));
        let Some(found) = self.found else {
            let lacks_brace = open.is_some() && self.expects("\"}\"");
            let wanted = if lacks_brace { "`}`" } else { &wanted };
            return (end, format!("expected {wanted}, but the file ends here"));
        };
        if let Some(last) = self.lacks_semicolon(files) {
            return (
                last.span,
                format!("expected `;` after `{}`", files.text(last.span)),
            );
        }
        let text = files.text(found.span);
        let wants_name = self.expects("Identifier") && matches!(&*wanted, "`;`" | "`)`" | "a name");
        let message = match found.kind {
            TokenKind::Stray('"') => "this string has no closing `\"` on its line".to_owned(),
            TokenKind::Stray(stray) if !stray.is_ascii_graphic() => {
                format!(
                    "the character U+{:04X} can stand only in a comment",
                    stray as u32
                )
            }
            _ if open.is_none() && closed_by(found).is_some() => {
                format!("this `{text}` closes nothing")
            }
            TokenKind::Identifier(_) if wants_name => {
                format!("expected a name, found `{text}`, which is a keyword or a type")
            }
            _ => format!("expected {wanted}, found `{text}`"),
        };
        (found.span, message)
    }

    /// `end` is that of the source.
    pub fn report(&self, end: Span, session: &mut Session) {
        let (span, message) = self.describe(end, &session.files);
        let error = session.diagnostics.error(span, message);
        let is_in_brackets = matches!(&*self.wanted(), "`)`" | "`]`");
        if let Some(open) = unclosed(self.before).filter(|_| is_in_brackets) {
            error.label(open.span, "to close this");
        } else if let Some(suspects) = misindented(self.tokens, &session.files)
            && let Some(open) = suspects.open.map(|at| self.tokens[at])
            && let Some(place) = session.files.locate(open.span.start)
            && open.span.start < span.start
        {
            error.label(open.span, "no `}` closes this at its own indentation");
            error.help(format!(
                "the block that opens on line {} seems to lack a brace, or to have a spare one",
                place.line
            ));
        }
    }
}

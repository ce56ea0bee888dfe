//! Says what a parser missed in the user's words, and not as a list of terminals.
//!
//! A parser that recovers may lose its place, so the errors that only echo an earlier one are left
//! out.

use lalrpop_util::ParseError;

use crate::{
    preprocess::{Preprocessed, Punct, Token, TokenKind},
    source::{Files, Session, Span},
};

/// After this many, the rest of the file is not read.
pub const LIMIT: usize = 20;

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

const BRACKETS: [(Punct, Punct); 3] = [
    (Punct::LeftParen, Punct::RightParen),
    (Punct::LeftBracket, Punct::RightBracket),
    (Punct::LeftBrace, Punct::RightBrace),
];

/// Reports a parser's errors, which are in the order of the tokens. Its locations are offsets.
pub fn report<T, E>(
    errors: impl IntoIterator<Item = ParseError<u32, T, E>>,
    source: &Preprocessed,
    session: &mut Session,
) {
    let tokens = &source.tokens[..];
    let mut resumed = None;
    for error in errors.into_iter().take(LIMIT) {
        let (start, expected) = match error {
            ParseError::UnrecognizedToken { token, expected } => (Some(token.0), expected),
            ParseError::UnrecognizedEof { expected, .. } => (None, expected),
            // The streams yield no errors, and the grammars end only at the end.
            _ => (None, Vec::new()),
        };
        let is_found = |&at: &usize| Some(tokens[at].span.start) == start;
        let at = (resumed.unwrap_or(0)..tokens.len()).find(is_found);
        let mistake = Mistake {
            before: &tokens[..at.unwrap_or(tokens.len())],
            found: at.map(|at| tokens[at]),
            expected,
        };
        if resumed.is_some() && mistake.is_at_closer() {
            return;
        }
        mistake.report(source, session);
        resumed = mistake.resumption(tokens);
        if resumed.is_none() {
            return;
        }
    }
}

struct Mistake<'a> {
    before: &'a [Token],
    /// None at the end of the file.
    found: Option<Token>,
    expected: Vec<String>,
}

impl Mistake<'_> {
    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name == terminal)
    }

    fn is_at_closer(&self) -> bool {
        self.found.is_none_or(|found| closer(found).is_some())
    }

    /// Where the parser goes on, if it can be trusted to: it skips to a `;`, and pairs no brackets
    /// on the way.
    fn resumption(&self, tokens: &[Token]) -> Option<usize> {
        let is = |token: &Token, marks: &[Punct]| {
            marks
                .iter()
                .any(|&mark| token.kind == TokenKind::Punct(mark))
        };
        let marks = [Punct::Semicolon, Punct::LeftBrace, Punct::RightBrace];
        let end = (self.before.len()..tokens.len()).find(|&at| is(&tokens[at], &marks))?;
        let is_in_braces = unclosed(&tokens[..end]).is_none_or(|open| is(&open, &marks));
        (is(&tokens[end], &marks[..1]) && is_in_braces).then_some(end + 1)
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
                if closer(brace) == Some(Punct::LeftBrace) && ends_line(brace, name) =>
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
            _ if open.is_none() && closer(found).is_some() => {
                format!("this `{text}` closes nothing")
            }
            TokenKind::Identifier(_) if wants_name => {
                format!("expected a name, found `{text}`, which is a keyword or a type")
            }
            _ => format!("expected {wanted}, found `{text}`"),
        };
        (found.span, message)
    }

    fn report(&self, source: &Preprocessed, session: &mut Session) {
        let (span, message) = self.describe(source.end, &session.files);
        let error = session.diagnostics.error(span, message);
        let is_in_brackets = matches!(&*self.wanted(), "`)`" | "`]`");
        if let Some(open) = unclosed(self.before).filter(|_| is_in_brackets) {
            error.label(open.span, "to close this");
        } else if let Some(open) = misindented_brace(&source.tokens, &session.files)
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

/// Whether more braces close than open. Then a function has ended early, and what follows it is
/// misread.
pub fn has_spare_brace(tokens: &[Token]) -> bool {
    let count = |punct| {
        tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Punct(punct))
            .count()
    };
    count(Punct::RightBrace) > count(Punct::LeftBrace)
}

/// The bracket that this token closes.
fn closer(token: Token) -> Option<Punct> {
    let pair = BRACKETS
        .iter()
        .find(|pair| token.kind == TokenKind::Punct(pair.1));
    pair.map(|pair| pair.0)
}

/// The innermost bracket that is still open after these tokens.
fn unclosed(tokens: &[Token]) -> Option<Token> {
    let mut closed = 0_usize;
    for &token in tokens.iter().rev() {
        if closer(token).is_some() {
            closed += 1;
        } else if BRACKETS
            .iter()
            .any(|pair| token.kind == TokenKind::Punct(pair.0))
        {
            let Some(fewer) = closed.checked_sub(1) else {
                return Some(token);
            };
            closed = fewer;
        }
    }
    None
}

/// If the braces do not add up, the first `{` whose `}` is indented otherwise: the likeliest to
/// have lost its own.
fn misindented_brace(tokens: &[Token], files: &Files) -> Option<Token> {
    let indentation = |token: Token| {
        let start = token.span.start + 1 - files.locate(token.span.start)?.column;
        let line = files.text(Span {
            start,
            ..token.span
        });
        Some(line.len() - line.trim_start().len())
    };
    let (mut open, mut suspect, mut has_spare) = (Vec::new(), None, false);
    for &token in tokens {
        match token.kind {
            TokenKind::Punct(Punct::LeftBrace) => open.push(token),
            TokenKind::Punct(Punct::RightBrace) => match open.pop() {
                Some(left) if suspect.is_none() && indentation(left) != indentation(token) => {
                    suspect = Some(left)
                }
                left => has_spare |= left.is_none(),
            },
            _ => {}
        }
    }
    (has_spare || !open.is_empty()).then(|| suspect.or(open.pop()))?
}

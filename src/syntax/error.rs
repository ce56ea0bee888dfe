//! Says what a parser missed in the user's words, and not as a list of terminals.
//!
//! A parser that recovers may lose its place, so the errors that only echo an earlier one are left out.

use lalrpop_util::ParseError;

use crate::{
    preprocess::{Preprocessed, Punct, Token, TokenKind},
    source::{Files, Session, Span},
};

/// After this many, the rest of the file is not read.
pub const LIMIT: usize = 20;

/// What to ask for if the grammar would take the terminal, most telling first.
const WANTED: [(&str, &str); 11] = [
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
    ("\":\"", "`:`"),
];

const BRACKETS: [(Punct, Punct); 3] = [
    (Punct::LeftParen, Punct::RightParen),
    (Punct::LeftBracket, Punct::RightBracket),
    (Punct::LeftBrace, Punct::RightBrace),
];

/// Reports a parser's errors, which are in the order of the tokens. Its locations are offsets.
pub fn report<'a, T>(
    errors: impl IntoIterator<Item = ParseError<u32, T, &'a str>>,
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

    /// Where the parser goes on, if it can be trusted to: it skips to a `;`, and pairs no brackets on the way.
    fn resumption(&self, tokens: &[Token]) -> Option<usize> {
        let is = |token: &Token, marks: &[Punct]| matches!(token.kind, TokenKind::Punct(punct) if marks.contains(&punct));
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

    fn report(&self, source: &Preprocessed, session: &mut Session) {
        let (files, diagnostics) = (&session.files, &mut session.diagnostics);
        let (wanted, open) = (self.wanted(), unclosed(self.before));
        let spelled = |token: Token| token.kind.spelling(&session.names);
        let unpaired = || misindented_brace(&source.tokens, files);
        let Some(found) = self.found else {
            let missing = open.filter(|_| self.expects("\"}\"")).map(|_| "`}`");
            let wanted = missing.unwrap_or(&wanted);
            let message = format!("expected {wanted}, but the file ends here");
            let error = diagnostics.error(source.end, message);
            if let Some(open) = unpaired().or(open) {
                error.label(open.span, format!("this `{}` is not closed", spelled(open)));
            }
            return;
        };
        // A macro's tokens share one span, which then does not tell which of them was found.
        let text = files.text(found.span);
        let line = |offset| files.locate(offset).map(|place| (place.file, place.line));
        let last = self.before.last();
        let starts_line = last.is_some_and(|last| line(last.span.end) != line(found.span.start));
        let error = match (found.kind, last) {
            (TokenKind::Stray('"'), _) => {
                diagnostics.error(found.span, "this string has no closing `\"` on its line")
            }
            (TokenKind::Stray(stray), _) if !stray.is_ascii_graphic() => diagnostics.error(
                found.span,
                format!(
                    "the character U+{:04X} can stand only in a comment",
                    stray as u32
                ),
            ),
            _ if open.is_none() && closer(found).is_some() && text.len() == 1 => {
                diagnostics.error(found.span, format!("this `{text}` closes nothing"))
            }
            (_, Some(&last)) if starts_line && wanted == "`;`" => diagnostics.error(
                last.span,
                format!("expected `;` after `{}`", files.text(last.span)),
            ),
            _ => diagnostics.error(found.span, format!("expected {wanted}, found `{text}`")),
        };
        if let Some(open) = open.filter(|_| wanted == "`)`" || wanted == "`]`") {
            error.label(open.span, format!("to close this `{}`", spelled(open)));
        } else if let Some(open) = unpaired().filter(|open| open.span.start < found.span.start) {
            let number = line(open.span.start).map_or(0, |place| place.1);
            error.label(
                open.span,
                "this `{` pairs with no `}` at its own indentation",
            );
            error.help(format!(
                "a brace may be missing or spare after line {number}"
            ));
        } else if matches!(found.kind, TokenKind::Identifier(_))
            && self.expects("Identifier")
            && text == spelled(found)
        {
            error.help(format!(
                "`{text}` is a keyword or a type, and cannot be a name"
            ));
        }
    }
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

/// If the braces do not add up, the first `{` whose `}` is indented otherwise: the likeliest to have lost its own.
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

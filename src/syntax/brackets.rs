//! Pairs brackets in tokens that may not parse, by counting and by indentation.

use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::{Files, Span},
};

const BRACKETS: [(Punct, Punct); 3] = [
    (Punct::LeftParen, Punct::RightParen),
    (Punct::LeftBracket, Punct::RightBracket),
    (Punct::LeftBrace, Punct::RightBrace),
];

/// Whether a statement can start after this token.
pub fn is_stop(token: &Token) -> bool {
    use Punct::{LeftBrace, RightBrace, Semicolon};
    matches!(
        token.kind,
        TokenKind::Punct(Semicolon | LeftBrace | RightBrace)
    )
}

/// The bracket that this token closes.
pub fn closed_by(token: Token) -> Option<Punct> {
    let pair = (BRACKETS.iter()).find(|pair| token.kind == TokenKind::Punct(pair.1));
    pair.map(|pair| pair.0)
}

/// The innermost bracket that is still open after these tokens.
pub fn unclosed(tokens: &[Token]) -> Option<Token> {
    let mut closed = 0_usize;
    for &token in tokens.iter().rev() {
        if closed_by(token).is_some() {
            closed += 1;
        } else if (BRACKETS.iter()).any(|pair| token.kind == TokenKind::Punct(pair.0)) {
            let Some(fewer) = closed.checked_sub(1) else {
                return Some(token);
            };
            closed = fewer;
        }
    }
    None
}

fn brace_step(token: &Token) -> isize {
    match token.kind {
        TokenKind::Punct(Punct::LeftBrace) => 1,
        TokenKind::Punct(Punct::RightBrace) => -1,
        _ => 0,
    }
}

/// Negative if more close than open.
pub fn unclosed_braces(tokens: &[Token]) -> isize {
    tokens.iter().map(brace_step).sum()
}

/// The place after the `}` of the `{` at `open`, or else the end.
pub fn after_braces(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let close = tokens[open..].iter().position(|token| {
        depth += brace_step(token);
        depth == 0
    });
    close.map_or(tokens.len(), |close| open + close + 1)
}

/// Whether a line ends between the token at `at` and the one before.
pub fn starts_line(tokens: &[Token], at: usize, files: &Files) -> bool {
    let line = |token: &Token| {
        let file = files.file_at(token.span.start)?;
        Some((file, files[file].physical_line(token.span.start).0))
    };
    match (tokens[..at].last(), tokens.get(at)) {
        (Some(before), Some(token)) => line(before) != line(token),
        _ => false,
    }
}

/// Of the line that a token is on.
fn indentation(token: Token, files: &Files) -> Option<usize> {
    let start = token.span.start + 1 - files.locate(token.span.start)?.column;
    let line = files.text(Span {
        start,
        ..token.span
    });
    Some(line.len() - line.trim_start().len())
}

/// The first line after the `{` at `open` that is not indented under it.
pub fn dedent_after(tokens: &[Token], open: usize, files: &Files) -> Option<usize> {
    let outer = indentation(tokens[open], files);
    (open + 1..tokens.len())
        .find(|&at| starts_line(tokens, at, files) && indentation(tokens[at], files) <= outer)
}

/// The braces that are likeliest to be the reason why not all are paired.
pub struct Misindented {
    pub open: Option<usize>,
    pub close: Option<usize>,
}

/// The first pair whose two lines are indented differently, or else a brace without a partner.
/// None if the braces add up.
pub fn misindented(tokens: &[Token], files: &Files) -> Option<Misindented> {
    let (mut open, mut pair, mut spare) = (Vec::new(), None, None);
    for (at, &token) in tokens.iter().enumerate() {
        match brace_step(&token) {
            0 => {}
            1 => open.push(at),
            _ => match open.pop() {
                None => spare = spare.or(Some(at)),
                Some(left) => {
                    let differs = || indentation(tokens[left], files) != indentation(token, files);
                    pair = pair.or_else(|| differs().then_some((left, at)));
                }
            },
        }
    }
    (spare.is_some() || !open.is_empty()).then(|| Misindented {
        open: pair.map(|pair| pair.0).or(open.pop()),
        close: pair.map(|pair| pair.1).or(spare),
    })
}

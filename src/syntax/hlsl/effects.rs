//! Finds the syntax of the effects framework, which says nothing to a shader and is skipped.

use crate::preprocess::{Punct, Token, TokenKind};

/// How far the end of annotations is looked for.
const ANNOTATION_TOKENS: usize = 4096;

fn punct(token: Option<&Token>) -> Option<Punct> {
    match token?.kind {
        TokenKind::Punct(punct) => Some(punct),
        _ => None,
    }
}

fn is_name(token: Option<&Token>) -> bool {
    matches!(
        token.map(|token| token.kind),
        Some(TokenKind::Identifier(_))
    )
}

/// How many tokens there are up to and with the `}` that closes the first `{`.
pub fn through_braces(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| match punct(Some(token)) {
        Some(Punct::LeftBrace) => {
            depth += 1;
            false
        }
        Some(Punct::RightBrace) => {
            depth -= 1;
            depth <= 0
        }
        _ => false,
    };
    tokens
        .iter()
        .position(closes)
        .map_or(tokens.len(), |at| at + 1)
}

/// How many tokens there are up to and with the first `;` outside all braces.
pub fn through_declaration(tokens: &[Token]) -> usize {
    let mut at = 0;
    while at < tokens.len() {
        match punct(tokens.get(at)) {
            Some(Punct::Semicolon) => return at + 1,
            Some(Punct::LeftBrace) => at += through_braces(&tokens[at..]),
            Some(Punct::Less) => at += annotations(&tokens[at..]).unwrap_or(1),
            _ => at += 1,
        }
    }
    tokens.len()
}

/// Whether `tokens` are `{ Filter = …` or `{ Name[0] = …`. No struct or buffer starts so.
pub fn is_state_block(tokens: &[Token]) -> bool {
    is_name(tokens.get(1))
        && matches!(
            punct(tokens.get(2)),
            Some(Punct::Equal | Punct::LeftBracket)
        )
}

/// The length of annotations: `< string name = "value"; >`. No comparison starts as they do.
pub fn annotations(tokens: &[Token]) -> Option<usize> {
    let starts = matches!(
        punct(tokens.get(1)),
        Some(Punct::Greater | Punct::Semicolon)
    ) || is_name(tokens.get(1)) && is_name(tokens.get(2));
    if !starts {
        return None;
    }
    let ends = |pair: &[Token]| {
        matches!(punct(pair.first()), Some(Punct::Less | Punct::Semicolon))
            && punct(pair.get(1)) == Some(Punct::Greater)
    };
    Some(tokens.windows(2).take(ANNOTATION_TOKENS).position(ends)? + 2)
}

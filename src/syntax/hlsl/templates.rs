//! Finds the names of function templates ahead of the parser, since a method may use one that its
//! struct declares later.

use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::Symbol,
};

/// The name before the parameters in each declaration that starts with `keyword`, which is
/// `template`.
pub fn function_names(tokens: &[Token], keyword: Symbol) -> Vec<Symbol> {
    let mut names = Vec::new();
    // Inside a template's head, how many `<` and how many other brackets are open.
    let mut open = None;
    for pair in tokens.windows(2) {
        let TokenKind::Punct(punct) = pair[1].kind else {
            continue;
        };
        if pair[0].kind == TokenKind::Identifier(keyword) && punct == Punct::Less {
            open.get_or_insert((0, 0));
        }
        let Some((angles, brackets)) = &mut open else {
            continue;
        };
        match (punct, pair[0].kind) {
            (Punct::LeftParen, TokenKind::Identifier(name)) if (*angles, *brackets) == (0, 0) => {
                names.push(name);
                open = None;
            }
            (Punct::Semicolon | Punct::LeftBrace, _) => open = None,
            (Punct::LeftParen | Punct::LeftBracket, _) => *brackets += 1,
            (Punct::RightParen | Punct::RightBracket, _) => *brackets -= 1,
            _ if *brackets > 0 => {}
            (Punct::Equal, _) if *angles == 0 => open = None,
            (Punct::Less, _) => *angles += 1,
            (Punct::Greater, _) => *angles -= 1,
            (Punct::ShiftRight, _) => *angles -= 2,
            _ => {}
        }
    }
    names
}

//! Finds the names of function templates ahead of the parser, since a method may use one that its
//! struct declares later.

use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::Symbol,
};

/// The name before the parameters in each declaration that starts with `keyword`, which is
/// `template`.
pub fn function_names(tokens: &[Token], keyword: Symbol) -> Vec<Symbol> {
    let (mut names, mut pairs) = (Vec::new(), tokens.array_windows());
    let opens_head = |[first, second]: &[Token; 2]| {
        first.kind == TokenKind::Identifier(keyword) && second.kind == TokenKind::Punct(Punct::Less)
    };
    while pairs.any(opens_head) {
        // How many `<` and how many other brackets are open.
        let (mut angles, mut brackets) = (1, 0);
        for [first, second] in &mut pairs {
            let TokenKind::Punct(punct) = second.kind else {
                continue;
            };
            match (punct, first.kind) {
                (Punct::LeftParen, TokenKind::Identifier(name)) if (angles, brackets) == (0, 0) => {
                    names.push(name);
                    break;
                }
                (Punct::Semicolon | Punct::LeftBrace, _) => break,
                (Punct::LeftParen | Punct::LeftBracket, _) => brackets += 1,
                (Punct::RightParen | Punct::RightBracket, _) => brackets -= 1,
                _ if brackets > 0 => {}
                (Punct::Equal, _) if angles == 0 => break,
                (Punct::Less, _) => angles += 1,
                (Punct::Greater, _) => angles -= 1,
                (Punct::ShiftRight, _) => angles -= 2,
                _ => {}
            }
        }
    }
    names
}

//! A file's tokens as they are written, with no directive obeyed and no macro expanded.

use super::{
    Punct, TokenKind,
    lexer::{Lexer, Next},
};
use crate::source::{File, Names, Span};

#[derive(Clone, Copy, Debug)]
pub struct RawToken {
    pub kind: TokenKind,
    pub span: Span,
    /// The offset of the `#` of the directive that it is part of.
    pub directive: Option<u32>,
}

pub fn raw_tokens(file: &File, names: &mut Names) -> Vec<RawToken> {
    let (mut lexer, mut tokens) = (Lexer::new(file, true), Vec::new());
    let mut add = |kind, span, directive| {
        tokens.push(RawToken {
            kind,
            span,
            directive,
        })
    };
    loop {
        match lexer.next(names) {
            Next::Token(lexeme) => add(lexeme.kind, lexeme.span, None),
            Next::Directive(hash) => {
                add(TokenKind::Punct(Punct::Hash), hash, Some(hash.start));
                while let Some(lexeme) = lexer.next_on_line(names) {
                    add(lexeme.kind, lexeme.span, Some(hash.start));
                }
            }
            Next::End => return tokens,
        }
    }
}

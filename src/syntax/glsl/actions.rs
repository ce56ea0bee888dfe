//! What the actions of GLSL's grammar need beyond the builder: the tokens that locations stand for.

use super::Stop;
use crate::{
    preprocess::{self, Punct, TokenKind},
    source::Span,
    syntax::{
        ast::{DeclarationId, Item, Name, StmtId, StmtKind},
        batches::add_item,
        build::Builder,
    },
};

pub struct Context<'a> {
    tokens: &'a [preprocess::Token],
    /// The parser stops after the first item that ends beyond this token.
    horizon: usize,
}

impl<'a> Context<'a> {
    pub fn new(tokens: &'a [preprocess::Token], horizon: usize) -> Self {
        Self { tokens, horizon }
    }

    #[inline]
    pub fn span(&self, start: u32, end: u32) -> Span {
        Span {
            start: self.tokens[start as usize].span.start,
            end: self.tokens[end as usize - 1].span.end,
        }
    }

    /// The text of a word, a number or a string.
    #[inline]
    pub fn name(&self, at: u32) -> Name {
        use TokenKind::{Identifier, Number, String};
        let preprocess::Token {
            kind: Identifier(symbol) | Number(symbol) | String(symbol),
            span,
        } = self.tokens[at as usize]
        else {
            unreachable!("the stream gives these terminals for tokens with a text alone")
        };
        Name { symbol, span }
    }

    #[inline]
    pub fn mark(&self, at: u32) -> (Punct, Span) {
        let preprocess::Token {
            kind: TokenKind::Punct(punct),
            span,
        } = self.tokens[at as usize]
        else {
            unreachable!("the stream gives these terminals for punctuation alone")
        };
        (punct, span)
    }

    pub fn item(
        &self,
        builder: &mut Builder,
        declaration: DeclarationId,
        end: u32,
    ) -> Result<(), Stop> {
        add_item(builder.ast, Item { declaration, end }, self.horizon)
    }

    /// From the start of `first` to the token before `end`.
    pub fn through(&self, first: Span, end: u32) -> Span {
        Span {
            end: self.tokens[end as usize - 1].span.end,
            ..first
        }
    }

    /// A statement that is a scope, and ends before the token `end`.
    pub fn scope(&self, builder: &mut Builder, kind: StmtKind, span: Span, end: u32) -> StmtId {
        builder.extent(Span::NONE, self.through(span, end));
        builder.stmt(kind, span)
    }
}

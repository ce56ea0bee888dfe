//! What the actions of GLSL's grammar need beyond the builder: the tokens that locations stand for.

use std::cell::RefCell;

use lalrpop_util::{ErrorRecovery, ParseError};

use super::{Stop, Token};
use crate::{
    preprocess::{self, Punct, TokenKind},
    source::Span,
    syntax::{
        ast::{DeclarationId, ExprKind, Item, Name, StmtId, StmtKind},
        build::Builder,
        error,
    },
};

pub struct Context<'a> {
    tokens: &'a [preprocess::Token],
    /// The parser stops after the first item that ends beyond this token.
    horizon: usize,
    pub errors: RefCell<Vec<ParseError<u32, Token, Stop>>>,
}

impl<'a> Context<'a> {
    pub fn new(tokens: &'a [preprocess::Token], horizon: usize) -> Self {
        Self {
            tokens,
            horizon,
            errors: RefCell::default(),
        }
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
        builder.ast.items.push(Item { declaration, end });
        if end as usize > self.horizon {
            Err(Stop(end))
        } else {
            Ok(())
        }
    }

    pub fn recover(&self, recovery: ErrorRecovery<u32, Token, Stop>) {
        self.errors.borrow_mut().push(recovery.error);
    }

    pub fn is_full(&self) -> bool {
        self.errors.borrow().len() >= error::LIMIT
    }

    /// What stands for the statements that recovery skipped.
    pub fn skipped(&self, builder: &mut Builder) -> StmtId {
        let error = builder.expr(ExprKind::Error, Span::NONE);
        builder.stmt(StmtKind::Expr(error), Span::NONE)
    }
}

//! Turns the preprocessor's tokens into the grammar's terminals.

use std::cell::Cell;

use crate::{
    preprocess::{self, Directive, Preprocessed, Punct, TokenKind},
    source::{Names, Symbol, SymbolMap},
    syntax::ast::Jump,
};

/// How far a name's brackets are followed to see whether it is a type.
const DIMENSION_TOKENS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Identifier(Symbol),
    /// A built-in type, or a name that stands where only a type can.
    Type(Symbol),
    /// A built-in type before its `<`.
    Template(Symbol),
    SpelledType(Symbol),
    Qualifier(Symbol),
    /// A qualifier before its `(`.
    ListQualifier(Symbol),
    Number(Symbol),
    String(Symbol),
    Bool(bool),
    Jump(Jump),
    Operator(Punct),
    Sign(Punct),
    Negation(Punct),
    Step(Punct),
    Compound(Punct),
    Punct(Punct),
    /// `[[`
    Attributes,
    Case,
    Default,
    Do,
    Else,
    For,
    If,
    Precision,
    Return,
    Struct,
    Switch,
    While,
    Stray,
}

/// What a word is to the grammar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Name,
    Type,
    Template,
    SpelledType,
    Qualifier,
    ListQualifier,
    /// A qualifier, or before `(` a function: `nonuniformEXT`.
    QualifierOrFunction,
    /// A qualifier that this version lacks. It is a name, unless it stands where no name can.
    ForeignQualifier,
    Fixed(Token),
}

/// The keywords, which depend on the version and on the `#extension`s so far.
pub trait Lexicon {
    fn word(&self, text: &str) -> Word;
    /// Gives whether any word may have changed.
    fn obey(&mut self, directive: &Directive, names: &Names) -> bool;
}

pub struct Stream<'a, L> {
    tokens: &'a [preprocess::Token],
    directives: &'a [Directive],
    names: &'a Names,
    lexicon: L,
    words: SymbolMap<Option<Word>>,
    position: &'a Cell<u32>,
    previous: Token,
}

impl<'a, L: Lexicon> Stream<'a, L> {
    pub fn new(
        source: &'a Preprocessed,
        names: &'a Names,
        lexicon: L,
        position: &'a Cell<u32>,
    ) -> Self {
        let previous = Token::Punct(Punct::Semicolon);
        Self {
            tokens: &source.tokens,
            directives: &source.directives,
            names,
            lexicon,
            words: SymbolMap::default(),
            position,
            previous,
        }
    }

    #[cold]
    fn obey_directives(&mut self, position: u32) {
        let due = self
            .directives
            .partition_point(|directive| directive.position <= position);
        for directive in self.directives.split_off(..due).unwrap_or_default() {
            if self.lexicon.obey(directive, self.names) {
                self.words = SymbolMap::default();
            }
        }
    }

    fn word(&mut self, symbol: Symbol) -> Word {
        *self
            .words
            .slot(symbol)
            .get_or_insert_with(|| self.lexicon.word(&self.names[symbol]))
    }

    fn identifier(&mut self, symbol: Symbol, rest: &[preprocess::Token]) -> Token {
        use Punct::{Comma, Dot, Equal, LeftBracket, LeftParen, Less, RightParen};
        let next = rest.first().map(|next| next.kind);
        let following = if let Some(TokenKind::Punct(punct)) = next {
            Some(punct)
        } else {
            None
        };
        let precedes = |punct| following == Some(punct);
        let precedes_word = matches!(next, Some(TokenKind::Identifier(_)));
        match self.word(symbol) {
            _ if matches!(self.previous, Token::Punct(Dot)) => Token::Identifier(symbol),
            Word::Name if (precedes_word || precedes(LeftBracket)) && self.is_type(rest) => {
                Token::Type(symbol)
            }
            Word::Name
                if matches!(self.previous, Token::Punct(LeftParen))
                    && precedes(RightParen)
                    && self.is_cast(rest) =>
            {
                Token::Type(symbol)
            }
            Word::Template if precedes(Less) => Token::Template(symbol),
            // `float<16> x` is no expression, so the checker can say that this type takes no
            // arguments.
            Word::Type if precedes(Less) => Token::Template(symbol),
            Word::Type | Word::Template => Token::Type(symbol),
            Word::SpelledType => Token::SpelledType(symbol),
            Word::ListQualifier if precedes(LeftParen) => Token::ListQualifier(symbol),
            Word::QualifierOrFunction if precedes(LeftParen) => Token::Identifier(symbol),
            // `layout(shared)`
            Word::Qualifier
                if matches!(self.previous, Token::Punct(LeftParen | Comma))
                    && [Comma, RightParen, Equal].into_iter().any(precedes) =>
            {
                Token::Identifier(symbol)
            }
            Word::Qualifier | Word::ListQualifier | Word::QualifierOrFunction => {
                Token::Qualifier(symbol)
            }
            Word::ForeignQualifier if precedes_word && !matches!(self.previous, Token::Type(_)) => {
                Token::Qualifier(symbol)
            }
            Word::Fixed(Token::Precision) if !precedes_word => Token::Identifier(symbol),
            Word::Name | Word::ForeignQualifier => Token::Identifier(symbol),
            Word::Fixed(token) => token,
        }
    }

    /// `(name)` between an operator and an operand.
    #[cold]
    fn is_cast(&self, rest: &[preprocess::Token]) -> bool {
        let before = (self.position.get() as usize)
            .checked_sub(2)
            .map(|at| self.tokens[at].kind);
        matches!(before, Some(TokenKind::Punct(_)))
            && matches!(
                rest.get(1).map(|after| after.kind),
                Some(
                    TokenKind::Identifier(_)
                        | TokenKind::Number(_)
                        | TokenKind::Punct(Punct::LeftParen)
                )
            )
    }

    /// No expression has a name before another name, nor brackets before a name or a `(`.
    #[inline(never)]
    fn is_type(&mut self, rest: &[preprocess::Token]) -> bool {
        use Punct::*;
        let starts_declaration = matches!(
            self.previous,
            Token::Punct(
                Semicolon
                    | LeftBrace
                    | RightBrace
                    | LeftParen
                    | RightParen
                    | RightBracket
                    | Comma
                    | Colon
            ) | Token::Qualifier(_)
                | Token::Else
                | Token::Do
        );
        let mut depth = 0_usize;
        for token in rest.iter().take(DIMENSION_TOKENS) {
            match token.kind {
                TokenKind::Punct(LeftBracket) => depth += 1,
                TokenKind::Punct(RightBracket) if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Identifier(name) => {
                    return starts_declaration
                        && matches!(self.word(name), Word::Name | Word::ForeignQualifier);
                }
                other => return other == TokenKind::Punct(LeftParen),
            }
        }
        false
    }
}

impl<L: Lexicon> Iterator for Stream<'_, L> {
    type Item = (u32, Token, u32);

    fn next(&mut self) -> Option<Self::Item> {
        let position = self.position.get();
        if self
            .directives
            .first()
            .is_some_and(|next| next.position <= position)
        {
            self.obey_directives(position);
        }
        let (token, rest) = self.tokens.get(position as usize..)?.split_first()?;
        let is_bracket =
            |token: &preprocess::Token| matches!(token.kind, TokenKind::Punct(Punct::LeftBracket));
        self.previous = match token.kind {
            TokenKind::Identifier(symbol) => self.identifier(symbol, rest),
            TokenKind::Number(text) => Token::Number(text),
            TokenKind::String(text) => Token::String(text),
            _ if is_bracket(token) && rest.first().is_some_and(is_bracket) => Token::Attributes,
            TokenKind::Punct(punct) => punctuation(punct),
            TokenKind::Character(_) | TokenKind::Stray(_) => Token::Stray,
        };
        self.position
            .set(position + 1 + u32::from(matches!(self.previous, Token::Attributes)));
        Some((token.span.start, self.previous, token.span.end))
    }
}

fn punctuation(punct: Punct) -> Token {
    use Punct::*;
    match punct {
        Plus | Minus => Token::Sign(punct),
        Bang | Tilde => Token::Negation(punct),
        PlusPlus | MinusMinus => Token::Step(punct),
        Star | Slash | Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight | AmpAmp
        | PipePipe | CaretCaret | LessEqual | GreaterEqual | EqualEqual | BangEqual => {
            Token::Operator(punct)
        }
        PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual | PipeEqual
        | CaretEqual | ShiftLeftEqual | ShiftRightEqual => Token::Compound(punct),
        ColonColon | Hash | HashHash => Token::Stray,
        _ => Token::Punct(punct),
    }
}

//! Turns the preprocessor's tokens into the grammar's terminals.

use crate::{
    preprocess::{self, Directive, Punct, TokenKind},
    source::{Names, Symbol, SymbolMap},
};

/// How far a name's brackets are followed to see whether it is a type.
const DIMENSION_TOKENS: usize = 256;

/// In the order of the grammar's list, so that the parser needs no table to number them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Identifier,
    /// A built-in type, or a name that stands where only a type can.
    Type,
    /// A built-in type before its `<`.
    Template,
    SpelledType,
    Qualifier,
    /// A qualifier before its `(`.
    ListQualifier,
    Number,
    String,
    True,
    False,
    Break,
    Continue,
    Discard,
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
    Operator,
    Sign,
    Negation,
    Step,
    Compound,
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
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Less,
    Greater,
    Dot,
    Comma,
    Colon,
    Semicolon,
    Question,
    Equal,
    Ellipsis,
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

/// What each name is at the place that the parser has reached.
pub struct Words<'a, L> {
    /// Those that are still to come.
    directives: &'a [Directive],
    /// The position of the first of them.
    horizon: usize,
    lexicon: L,
    known: SymbolMap<Option<Word>>,
}

impl<'a, L: Lexicon> Words<'a, L> {
    pub fn new(directives: &'a [Directive], lexicon: L) -> Self {
        Self {
            directives,
            horizon: 0,
            lexicon,
            known: SymbolMap::default(),
        }
    }

    #[cold]
    fn obey_directives(&mut self, position: usize, names: &Names) {
        let due = self
            .directives
            .partition_point(|directive| directive.position as usize <= position);
        for directive in self.directives.split_off(..due).unwrap_or_default() {
            if self.lexicon.obey(directive, names) {
                self.known = SymbolMap::default();
            }
        }
        self.horizon = self
            .directives
            .first()
            .map_or(usize::MAX, |next| next.position as usize);
    }

    #[inline(never)]
    fn learn(&mut self, symbol: Symbol, names: &Names) -> Word {
        *self
            .known
            .slot(symbol)
            .insert(self.lexicon.word(&names[symbol]))
    }
}

pub struct Stream<'a, 's, L> {
    tokens: &'a [preprocess::Token],
    names: &'a Names,
    words: &'a mut Words<'s, L>,
    at: usize,
    previous: Token,
}

impl<'a, 's, L: Lexicon> Stream<'a, 's, L> {
    /// `at` is where a global declaration starts.
    pub fn new(
        tokens: &'a [preprocess::Token],
        at: usize,
        words: &'a mut Words<'s, L>,
        names: &'a Names,
    ) -> Self {
        Self {
            tokens,
            names,
            words,
            at,
            previous: Token::Semicolon,
        }
    }

    #[inline]
    fn word(&mut self, symbol: Symbol) -> Word {
        self.words
            .known
            .get(symbol)
            .unwrap_or_else(|| self.words.learn(symbol, self.names))
    }

    #[inline(always)]
    fn identifier(&mut self, symbol: Symbol, rest: &[preprocess::Token]) -> Token {
        let next = rest.first().map(|next| next.kind);
        match self.word(symbol) {
            _ if self.previous == Token::Dot => Token::Identifier,
            Word::Name => {
                let is_type = match next {
                    Some(TokenKind::Identifier(_) | TokenKind::Punct(Punct::LeftBracket)) => {
                        self.is_type(rest)
                    }
                    Some(TokenKind::Punct(Punct::RightParen)) => {
                        self.previous == Token::LeftParen && self.is_cast(rest)
                    }
                    _ => false,
                };
                if is_type {
                    Token::Type
                } else {
                    Token::Identifier
                }
            }
            Word::Type if next != Some(TokenKind::Punct(Punct::Less)) => Token::Type,
            word => self.keyword(word, next),
        }
    }

    #[inline(never)]
    fn keyword(&self, word: Word, next: Option<TokenKind>) -> Token {
        use Punct::{Comma, Equal, LeftParen, Less, RightParen};
        let precedes = |punct| next == Some(TokenKind::Punct(punct));
        let precedes_word = matches!(next, Some(TokenKind::Identifier(_)));
        match word {
            // `float<16> x` is no expression, so the checker can say that this type takes no
            // arguments.
            Word::Type | Word::Template if precedes(Less) => Token::Template,
            Word::Type | Word::Template => Token::Type,
            Word::SpelledType => Token::SpelledType,
            Word::ListQualifier if precedes(LeftParen) => Token::ListQualifier,
            Word::QualifierOrFunction if precedes(LeftParen) => Token::Identifier,
            // `layout(shared)`
            Word::Qualifier
                if matches!(self.previous, Token::LeftParen | Token::Comma)
                    && [Comma, RightParen, Equal].into_iter().any(precedes) =>
            {
                Token::Identifier
            }
            Word::Qualifier | Word::ListQualifier | Word::QualifierOrFunction => Token::Qualifier,
            Word::ForeignQualifier if precedes_word && !matches!(self.previous, Token::Type) => {
                Token::Qualifier
            }
            Word::Fixed(Token::Precision) if !precedes_word => Token::Identifier,
            Word::Name | Word::ForeignQualifier => Token::Identifier,
            Word::Fixed(token) => token,
        }
    }

    /// `(name)` between an operator and an operand.
    #[cold]
    fn is_cast(&self, rest: &[preprocess::Token]) -> bool {
        let before = self.at.checked_sub(3).map(|at| self.tokens[at].kind);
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
        use Token::*;
        let starts_declaration = matches!(
            self.previous,
            Semicolon
                | LeftBrace
                | RightBrace
                | LeftParen
                | RightParen
                | RightBracket
                | Comma
                | Colon
                | Qualifier
                | Else
                | Do
        );
        let mut depth = 0_usize;
        for token in rest.iter().take(DIMENSION_TOKENS) {
            match token.kind {
                TokenKind::Punct(Punct::LeftBracket) => depth += 1,
                TokenKind::Punct(Punct::RightBracket) if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Identifier(name) => {
                    return starts_declaration
                        && matches!(self.word(name), Word::Name | Word::ForeignQualifier);
                }
                other => return other == TokenKind::Punct(Punct::LeftParen),
            }
        }
        false
    }
}

impl<L: Lexicon> Iterator for Stream<'_, '_, L> {
    type Item = (u32, Token, u32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let start = self.at;
        if self.words.horizon <= start {
            self.words.obey_directives(start, self.names);
        }
        let (token, rest) = self.tokens.get(start..)?.split_first()?;
        let is_bracket =
            |next: &preprocess::Token| next.kind == TokenKind::Punct(Punct::LeftBracket);
        self.at += 1;
        self.previous = if let TokenKind::Punct(punct) = token.kind {
            if punct == Punct::LeftBracket && rest.first().is_some_and(is_bracket) {
                self.at += 1;
                Token::Attributes
            } else {
                punctuation(punct)
            }
        } else if let TokenKind::Identifier(symbol) = token.kind {
            self.identifier(symbol, rest)
        } else {
            literal(token.kind)
        };
        Some((start as u32, self.previous, self.at as u32))
    }
}

#[inline(never)]
fn literal(kind: TokenKind) -> Token {
    match kind {
        TokenKind::Number(_) => Token::Number,
        TokenKind::String(_) => Token::String,
        _ => Token::Stray,
    }
}

/// Inlined, this would be a jump by table, and not a load from one.
#[inline(never)]
fn punctuation(punct: Punct) -> Token {
    use Punct::*;
    match punct {
        Plus | Minus => Token::Sign,
        Bang | Tilde => Token::Negation,
        PlusPlus | MinusMinus => Token::Step,
        Star | Slash | Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight | AmpAmp
        | PipePipe | CaretCaret | LessEqual | GreaterEqual | EqualEqual | BangEqual => {
            Token::Operator
        }
        PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual | PipeEqual
        | CaretEqual | ShiftLeftEqual | ShiftRightEqual => Token::Compound,
        ColonColon | Hash | HashHash => Token::Stray,
        LeftParen => Token::LeftParen,
        RightParen => Token::RightParen,
        LeftBracket => Token::LeftBracket,
        RightBracket => Token::RightBracket,
        LeftBrace => Token::LeftBrace,
        RightBrace => Token::RightBrace,
        Less => Token::Less,
        Greater => Token::Greater,
        Dot => Token::Dot,
        Comma => Token::Comma,
        Colon => Token::Colon,
        Semicolon => Token::Semicolon,
        Question => Token::Question,
        Equal => Token::Equal,
        Ellipsis => Token::Ellipsis,
    }
}

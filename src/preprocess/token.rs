//! Tokens as the preprocessor knows them: a keyword is still an identifier, and a number is text.

use crate::source::{Names, Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// Each kind has one word, so that a token is moved in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier(Symbol),
    /// A C preprocessing number, suffix and all.
    Number(Symbol),
    /// The text between the quotes, escapes as written.
    String(Symbol),
    Character(Symbol),
    Punct(Punct),
    /// A character that starts no token. It is an error only if it reaches the parser.
    Stray(char),
}

impl TokenKind {
    /// Appends the token as the source spells it.
    pub fn spell(self, names: &Names, text: &mut String) {
        match self {
            Self::Identifier(word) | Self::Number(word) => *text += &names[word],
            Self::String(inside) => text.extend(["\"", &names[inside], "\""]),
            Self::Character(inside) => text.extend(["'", &names[inside], "'"]),
            Self::Punct(punct) => *text += punct.text(),
            Self::Stray(character) => text.push(character),
        }
    }

    pub fn spelling(self, names: &Names) -> String {
        let mut text = String::new();
        self.spell(names, &mut text);
        text
    }
}

macro_rules! punctuation {
    ($($name:ident $($byte:literal)+)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Punct { $($name),* }

        impl Punct {
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => concat!($($byte),+)),* }
            }

            /// By its byte, the punctuation that starts no longer token.
            pub(super) const LONE: [Option<Self>; 256] = {
                let mut table = [None; _];
                $(if let [only] = [$($byte),+].as_slice() { table[*only as usize] = Some(Self::$name) })*
                $(if let [first, _, ..] = [$($byte),+].as_slice() { table[*first as usize] = None })*
                table
            };

            /// The punctuation that `bytes` start with, and its length.
            #[inline]
            pub(super) fn at_start_of(bytes: &[u8]) -> Option<(Self, usize)> {
                let character = |at: usize| bytes.get(at).map_or('\0', |&byte| char::from(byte));
                match [character(0), character(1), character(2)] {
                    $([$($byte),+, ..] => Some((Self::$name, [$($byte),+].len())),)*
                    _ => None,
                }
            }
        }
    };
}

// The longest come first.
punctuation! {
    Ellipsis '.' '.' '.' ShiftLeftEqual '<' '<' '=' ShiftRightEqual '>' '>' '=' ColonColon ':' ':'
    PlusPlus '+' '+' MinusMinus '-' '-' ShiftLeft '<' '<' ShiftRight '>' '>' AmpAmp '&' '&'
    PipePipe '|' '|' CaretCaret '^' '^' LessEqual '<' '=' GreaterEqual '>' '=' EqualEqual '=' '='
    BangEqual '!' '=' PlusEqual '+' '=' MinusEqual '-' '=' StarEqual '*' '=' SlashEqual '/' '='
    PercentEqual '%' '=' AmpEqual '&' '=' PipeEqual '|' '=' CaretEqual '^' '=' HashHash '#' '#'
    LeftParen '(' RightParen ')' LeftBracket '[' RightBracket ']' LeftBrace '{' RightBrace '}'
    Dot '.' Comma ',' Colon ':' Semicolon ';' Question '?' Plus '+' Minus '-' Star '*' Slash '/'
    Percent '%' Tilde '~' Bang '!' Amp '&' Pipe '|' Caret '^' Less '<' Greater '>' Equal '='
    Hash '#'
}

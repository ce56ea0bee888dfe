//! Tokens as the preprocessor knows them: a keyword is still an identifier, and a number is text.

use crate::source::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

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

macro_rules! punctuation {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punct { $($name),* }

        impl Punct {
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text),* }
            }
        }
    };
}

punctuation! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Ellipsis "..." Comma "," Colon ":" ColonColon "::" Semicolon ";" Question "?"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Tilde "~" Bang "!"
    PlusPlus "++" MinusMinus "--" Amp "&" Pipe "|" Caret "^" ShiftLeft "<<" ShiftRight ">>"
    AmpAmp "&&" PipePipe "||" CaretCaret "^^"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
    Hash "#" HashHash "##"
}

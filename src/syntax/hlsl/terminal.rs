//! The terminals of HLSL's grammar.

use crate::{preprocess::Punct, source::Symbol};

/// Every terminal has the same fields, so that the parser takes one without a branch.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub terminal: Terminal,
    /// Of a word, a number or a string.
    pub text: Symbol,
    /// Of an operator.
    pub punct: Punct,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Terminal {
    Identifier,
    Qualifier,
    Layout,
    Block,
    TypeOf,
    /// One that no `(` follows.
    SizeOf,
    Number,
    String,
    True,
    False,
    Break,
    Continue,
    Discard,
    /// One that can only be binary, but for `<` and `>`.
    Operator,
    Sign,
    Negation,
    Step,
    Compound,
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
    ColonColon,
    Semicolon,
    Question,
    Equal,
    /// The `(` of a cast.
    Cast,
    /// A `::` that starts a name.
    Root,
    ArgumentsOpen,
    ArgumentsClose,
    Case,
    /// The `operator` before a type.
    Conversion,
    Default,
    Do,
    Else,
    Enum,
    For,
    If,
    Namespace,
    Return,
    StaticAssert,
    Struct,
    Switch,
    Template,
    Typedef,
    Typename,
    Using,
    While,
    Stray,
}

impl Terminal {
    /// What punctuation is where its neighbours say nothing else. Inlined, this would be a jump by
    /// table, and not a load from one.
    #[inline(never)]
    pub fn of(punct: Punct) -> Self {
        use Punct::*;
        match punct {
            Plus | Minus => Self::Sign,
            Bang | Tilde => Self::Negation,
            PlusPlus | MinusMinus => Self::Step,
            Star | Slash | Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight | AmpAmp
            | PipePipe | CaretCaret | LessEqual | GreaterEqual | EqualEqual | BangEqual => {
                Self::Operator
            }
            PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual
            | PipeEqual | CaretEqual | ShiftLeftEqual | ShiftRightEqual => Self::Compound,
            Ellipsis | Hash | HashHash => Self::Stray,
            LeftParen => Self::LeftParen,
            RightParen => Self::RightParen,
            LeftBracket => Self::LeftBracket,
            RightBracket => Self::RightBracket,
            LeftBrace => Self::LeftBrace,
            RightBrace => Self::RightBrace,
            Less => Self::Less,
            Greater => Self::Greater,
            Dot => Self::Dot,
            Comma => Self::Comma,
            Colon => Self::Colon,
            ColonColon => Self::ColonColon,
            Semicolon => Self::Semicolon,
            Question => Self::Question,
            Equal => Self::Equal,
        }
    }
}

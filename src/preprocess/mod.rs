//! One C preprocessor for both languages: text in, tokens out.
//!
//! The directives that a language gives meaning to are handed on, each with its place in the
//! tokens.

mod condition;
mod conditional;
mod define;
mod directive;
mod expand;
mod headers;
mod include;
mod lexer;
mod macros;
mod raw;
mod reader;
mod scan;
mod segments;
#[cfg(test)]
mod tests;
mod text;
mod token;

pub use directive::find_version;
pub use include::{IncludeRequest, Included, Includer};
pub use raw::{RawToken, raw_tokens};
pub use reader::run;
pub use segments::Segments;
pub use text::text;
pub use token::{Punct, Token, TokenKind};

use crate::source::{Span, Symbol};

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// With every macro expanded, and no end marker.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    /// The end of the main file.
    pub end: Span,
    pub outcome: Outcome,
}

impl Preprocessed {
    /// Whether some statement could hold a chain that is longer than the limit on nesting.
    pub fn may_have_long_chain(&self) -> bool {
        let is_end = |token: &Token| token.kind == TokenKind::Punct(Punct::Semicolon);
        // A bracket after a name or an infix operator is not counted, or a table of constants would
        // pass for a chain. At most every other link has a name before its bracket.
        let is_link = |pair: &&[Token]| {
            use {Punct::*, TokenKind::Punct as P};
            matches!(
                (pair[0].kind, pair[1].kind),
                (_, P(Question | Dot))
                    | (
                        P(RightParen | RightBracket | PlusPlus | MinusMinus),
                        P(LeftBracket | LeftParen)
                    )
            )
        };
        let most = usize::from(crate::source::limits::NESTING);
        // So long a statement covers a whole chunk, and a look at the start of most rules that out.
        let mut chunks = self.tokens.chunks_exact(most / 2);
        chunks.any(|chunk| !chunk.iter().any(is_end))
            && (self.tokens.split(is_end))
                .any(|it| it.len() > most && it.windows(2).filter(is_link).count() >= most / 2)
    }
}

/// How much of the source the tokens stand for. Anything but the whole comes with an error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Whole,
    /// An included file is missing, so most further errors would be echoes of that one.
    Incomplete,
    /// A limit was passed.
    Abandoned,
}

#[derive(Clone, Debug)]
pub struct Directive {
    pub kind: DirectiveKind,
    pub span: Span,
    /// How many tokens come before it.
    pub position: u32,
}

#[derive(Clone, Debug)]
pub enum DirectiveKind {
    Version(Version),
    Extension {
        name: Symbol,
        behaviour: Symbol,
    },
    /// Any but `once`, which the preprocessor obeys itself. Not expanded.
    Pragma(Vec<Token>),
    /// GLSL allows these two only under an extension.
    Include,
    LineWithName,
}

/// `#version 310 es`
#[derive(Clone, Copy, Debug)]
pub struct Version {
    pub number: u16,
    pub profile: Option<Symbol>,
    pub span: Span,
    /// Whether anything but blanks, comments included, stands before it; ES 300 and later forbid
    /// that.
    pub after_first_line: bool,
}

/// What the language says of preprocessing.
pub struct Rules<'a> {
    /// GLSL's version and whether it is ES; none for HLSL.
    pub glsl: Option<(u16, bool)>,
    /// The value of a predefined macro. Asked once a name, so that none is defined at start-up.
    pub predefined: &'a dyn Fn(&str) -> Option<i32>,
    /// The operands of `##` are expanded first, as in FXC and glslang's HLSL.
    pub expands_before_pasting: bool,
    /// A comma between braces does not end a macro's argument, as in glslang's HLSL.
    pub braces_hide_commas: bool,
    /// `#line` is checked, and changes no place.
    pub ignores_line_directives: bool,
}

impl Rules<'_> {
    fn is_glsl(&self) -> bool {
        self.glsl.is_some()
    }

    fn is_es(&self) -> bool {
        self.glsl.is_some_and(|(_, es)| es)
    }

    /// Whether the language is HLSL, or GLSL of at least one of these versions.
    fn since(&self, desktop: u16, es: u16) -> bool {
        self.glsl
            .is_none_or(|(version, is_es)| version >= if is_es { es } else { desktop })
    }

    /// What to add to the number in `#line` to get the next line's.
    fn line_bias(&self) -> u32 {
        u32::from(!self.since(330, 100))
    }
}

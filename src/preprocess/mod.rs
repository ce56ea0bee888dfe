//! One C preprocessor for both languages: text in, tokens out.
//!
//! The directives that a language gives meaning to are handed on, each with its place in the tokens.

mod token;

pub use token::{Punct, Token, TokenKind};

use crate::source::{Span, Symbol};

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// With every macro expanded, and no end marker.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    /// The end of the main file.
    pub end: Span,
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
    /// Whether anything but blanks, comments included, stands before it; ES 300 and later forbid that.
    pub after_first_line: bool,
}

/// What the language says of preprocessing.
pub struct Rules<'a> {
    /// GLSL's version and whether it is ES; none for HLSL.
    pub glsl: Option<(u16, bool)>,
    /// The value of a predefined macro. Asked once a name, so that none is defined at start-up.
    pub predefined: &'a dyn Fn(&str) -> Option<i32>,
}

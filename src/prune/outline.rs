//! Cuts tokens into the declarations at namespace scope, by their brackets alone.
//!
//! It need not understand them. Taking two declarations for one, or a name for declared that is
//! not, only prunes less; and a form that is not recognised is [`Kind::Ambient`].

use std::ops::Range;

use smallvec::SmallVec;

use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::{Names, Symbol},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A function, a type, a constant or a template: nothing to a shader that does not name it.
    Definition,
    /// Any other that declares names, such as a resource.
    Variable,
    /// May change the meaning of all that follows, as `using namespace` and `precision` do.
    Ambient,
    OpenNamespace,
    CloseNamespace,
}

pub struct Declaration {
    pub kind: Kind,
    pub tokens: Range<usize>,
    /// All that it may declare.
    pub names: SmallVec<[Symbol; 2]>,
    /// Whether it has braces that hold declarations.
    pub has_members: bool,
    /// A template that is written before it can still find it.
    pub is_function_or_struct: bool,
    /// Those of a struct that is no template, as indices of [`Outline::methods`].
    pub methods: Range<usize>,
}

/// One with a body, and a name that a call must spell.
pub struct Method {
    pub name: Symbol,
    pub tokens: Range<usize>,
}

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Const,
    /// Declares a type that is no struct.
    Type,
    Layout,
    Namespace,
    Operator,
    Precision,
    Struct,
    Template,
    /// It has no `;` after its `}`.
    UniformBlock,
}

const KEYWORDS: [(&str, Keyword); 14] = [
    ("const", Keyword::Const),
    ("struct", Keyword::Struct),
    ("layout", Keyword::Layout),
    ("template", Keyword::Template),
    ("namespace", Keyword::Namespace),
    ("operator", Keyword::Operator),
    ("enum", Keyword::Type),
    ("typedef", Keyword::Type),
    ("using", Keyword::Type),
    ("precision", Keyword::Precision),
    ("class", Keyword::Struct),
    ("interface", Keyword::Struct),
    ("cbuffer", Keyword::UniformBlock),
    ("tbuffer", Keyword::UniformBlock),
];

impl Outline {
    pub fn of(tokens: &[Token], names: &Names) -> Self {
        let known = |&(text, keyword)| Some((names.find(text)?, keyword));
        let mut scanner = Scanner {
            tokens,
            at: 0,
            keywords: KEYWORDS.iter().filter_map(known).collect(),
            outline: Self::default(),
        };
        while scanner.at < tokens.len() {
            let declaration = scanner.at_namespace_scope();
            scanner.outline.declarations.push(declaration);
        }
        scanner.outline
    }
}

/// What has been seen of one declaration.
#[derive(Default)]
struct Seen {
    names: SmallVec<[Symbol; 2]>,
    /// The last word, which is a declared name if punctuation comes next.
    candidate: Option<Symbol>,
    /// A bit for each [`Keyword`].
    keywords: u16,
    open_angles: i32,
    /// Among semantics or bases.
    after_colon: bool,
    has_type: bool,
    has_parameters: bool,
    has_body: bool,
    has_members: bool,
    is_unusual: bool,
}

impl Seen {
    fn has(&self, keyword: Keyword) -> bool {
        self.keywords & 1 << keyword as u8 != 0
    }

    fn end_name(&mut self) {
        self.names.extend(self.candidate.take());
    }

    fn kind(&self) -> Kind {
        let is_ambient = [Keyword::Namespace, Keyword::Operator, Keyword::Precision];
        let is_lone_struct = self.has(Keyword::Struct) && self.names.len() == 1;
        if self.is_unusual || is_ambient.into_iter().any(|it| self.has(it)) {
            Kind::Ambient
        } else if self.has_parameters
            || is_lone_struct
            || self.has(Keyword::Template)
            || self.has(Keyword::Const)
            || self.has(Keyword::Type)
        {
            Kind::Definition
        } else if self.has_type || self.names.is_empty() && self.keywords == 0 {
            Kind::Variable
        } else {
            Kind::Ambient
        }
    }
}

struct Scanner<'a> {
    tokens: &'a [Token],
    at: usize,
    keywords: SmallVec<[(Symbol, Keyword); KEYWORDS.len()]>,
    outline: Outline,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<TokenKind> {
        self.tokens.get(self.at).map(|token| token.kind)
    }

    fn accept(&mut self, punct: Punct) -> bool {
        let is_next = self.peek() == Some(TokenKind::Punct(punct));
        self.at += usize::from(is_next);
        is_next
    }

    fn at_namespace_scope(&mut self) -> Declaration {
        let (start, first_method) = (self.at, self.outline.methods.len());
        let mut seen = Seen::default();
        let kind = if self.accept(Punct::RightBrace) {
            Kind::CloseNamespace
        } else {
            self.head(&mut seen, false).unwrap_or_else(|| seen.kind())
        };
        Declaration {
            kind,
            tokens: start..self.at,
            has_members: seen.has_members,
            is_function_or_struct: seen.has_parameters || seen.has(Keyword::Struct),
            names: seen.names,
            methods: first_method..self.outline.methods.len(),
        }
    }

    /// Reads to the end of a declaration, or to the start of a namespace's.
    fn head(&mut self, seen: &mut Seen, is_member: bool) -> Option<Kind> {
        loop {
            let kind = self.peek()?;
            if kind == TokenKind::Punct(Punct::RightBrace) {
                seen.end_name();
                return None;
            }
            self.at += 1;
            let punct = match kind {
                TokenKind::Punct(punct) => punct,
                TokenKind::Identifier(word) if seen.open_angles == 0 => {
                    self.word(word, seen);
                    continue;
                }
                _ => continue,
            };
            match (punct, seen.open_angles) {
                (Punct::Less, _) => seen.open_angles += 1,
                (Punct::Greater, _) => seen.open_angles -= 1,
                (Punct::ShiftRight, _) => seen.open_angles -= 2,
                (Punct::LeftParen | Punct::LeftBracket, angles) => {
                    if angles == 0 {
                        seen.has_parameters |=
                            punct == Punct::LeftParen && seen.candidate.is_some();
                        seen.end_name();
                    }
                    self.skip_brackets();
                }
                (Punct::Colon | Punct::Comma, 0) => {
                    seen.end_name();
                    seen.after_colon = punct == Punct::Colon;
                }
                (Punct::Equal, 0) => {
                    seen.end_name();
                    self.skip_initialiser();
                    // A template has one name, so a comma is among the arguments of another.
                    while seen.has(Keyword::Template) && self.accept(Punct::Comma) {
                        self.skip_initialiser();
                    }
                }
                (Punct::Semicolon, ..=0) => {
                    seen.is_unusual |= seen.open_angles != 0;
                    seen.end_name();
                    return None;
                }
                (Punct::Semicolon, _) => seen.is_unusual = true,
                (Punct::LeftBrace, _) if seen.has(Keyword::Namespace) => {
                    seen.end_name();
                    return Some(Kind::OpenNamespace);
                }
                (Punct::LeftBrace, _) => {
                    self.braces(seen, is_member);
                    if seen.has_body || seen.has(Keyword::UniformBlock) {
                        return None;
                    }
                }
                _ => {}
            }
        }
    }

    fn word(&mut self, word: Symbol, seen: &mut Seen) {
        let keyword = self.keywords.iter().find(|it| it.0 == word).map(|it| it.1);
        seen.keywords |= keyword.map_or(0, |it| 1 << it as u8);
        match keyword {
            Some(Keyword::Const | Keyword::Layout) => return,
            // Its name is punctuation, which must not be taken for a bracket.
            Some(Keyword::Operator) if self.accept(Punct::LeftParen) => self.skip_brackets(),
            Some(Keyword::Operator) if self.accept(Punct::LeftBracket) => self.skip_brackets(),
            Some(Keyword::Operator) => {
                use Punct::{LeftBrace, LeftParen, RightBrace, Semicolon};
                while let Some(TokenKind::Punct(punct)) = self.peek()
                    && !matches!(punct, LeftParen | Semicolon | LeftBrace | RightBrace)
                {
                    self.at += 1;
                }
            }
            _ => {}
        }
        if !seen.after_colon {
            // What had parentheses before another word was a qualifier.
            seen.has_parameters = false;
            seen.has_type |= seen.candidate.replace(word).is_some();
        }
    }

    /// Reads what follows a `{`.
    fn braces(&mut self, seen: &mut Seen, is_member: bool) {
        seen.is_unusual |= std::mem::take(&mut seen.open_angles) != 0;
        seen.has_body = seen.has_parameters;
        seen.after_colon = false;
        seen.end_name();
        let is_struct = seen.has(Keyword::Struct);
        if seen.has_body || is_member || seen.has(Keyword::Template) {
            // An enumeration in a block declares names that are not seen.
            seen.is_unusual |= !seen.has_body && !is_struct;
            return self.skip_brackets();
        }
        seen.has_members = true;
        while self.peek().is_some() && !self.accept(Punct::RightBrace) {
            let (start, mut member) = (self.at, Seen::default());
            member.is_unusual |= self.head(&mut member, true).is_some();
            match (is_struct, &member.names[..]) {
                (true, &[name]) if member.has_body && member.kind() == Kind::Definition => {
                    let tokens = start..self.at;
                    self.outline.methods.push(Method { name, tokens });
                }
                (true, _) => {}
                (false, names) => {
                    seen.names.extend_from_slice(names);
                    seen.is_unusual |= member.is_unusual;
                }
            }
        }
    }

    /// Passes the bracket that closes the one that has just been read.
    fn skip_brackets(&mut self) {
        let (open, close) = match self.tokens[self.at - 1].kind {
            TokenKind::Punct(Punct::LeftParen) => (Punct::LeftParen, Punct::RightParen),
            TokenKind::Punct(Punct::LeftBracket) => (Punct::LeftBracket, Punct::RightBracket),
            _ => (Punct::LeftBrace, Punct::RightBrace),
        };
        let mut depth = 1;
        let length = self.tokens[self.at..].iter().position(|token| {
            depth += count(token.kind, [open]) - count(token.kind, [close]);
            depth == 0
        });
        self.at = length.map_or(self.tokens.len(), |length| self.at + length + 1);
    }

    fn skip_initialiser(&mut self) {
        use Punct::*;
        let mut depth = 0;
        let length = self.tokens[self.at..].iter().position(|token| {
            depth += count(token.kind, [LeftParen, LeftBracket, LeftBrace]);
            depth -= count(token.kind, [RightParen, RightBracket, RightBrace]);
            depth < count(token.kind, [Comma, Semicolon])
        });
        self.at = length.map_or(self.tokens.len(), |length| self.at + length);
    }
}

/// One if the token is among `marks`. The loops over all tokens have no branch, which they would
/// often mispredict.
#[inline(always)]
fn count<const N: usize>(kind: TokenKind, marks: [Punct; N]) -> i32 {
    let set = marks
        .iter()
        .fold(0_u64, |set, &mark| set | 1 << mark as u32);
    let bit = match kind {
        TokenKind::Punct(punct) => punct as u32,
        _ => u64::BITS - 1,
    };
    (set >> bit) as i32 & 1
}

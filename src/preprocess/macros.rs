//! The table of macros. A name's meaning is found without hashing, and a body is read on first use.

use std::ops::{Index, IndexMut};

use super::{Rules, TokenKind};
use crate::source::{Arena, Handle, List, Names, Pool, Span, Symbol, SymbolMap};

pub type MacroId = Handle<Macro>;

#[derive(Clone, Copy)]
pub struct Macro {
    /// The name in its definition.
    pub span: Span,
    /// None for a macro that takes no parentheses.
    pub parameters: Option<List<Symbol>>,
    pub variadic: bool,
    pub body: Body,
    /// Whether its replacement is being rescanned.
    pub expanding: bool,
}

#[derive(Clone, Copy)]
pub enum Body {
    /// Most of a header's macros are never used, so only the offset of their text is kept.
    Unread(u32),
    Pieces(List<Piece>),
    Computed(Computed),
}

/// What the preprocessor itself answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Computed {
    Constant(i32),
    Line,
    File,
    Counter,
    HasInclude,
    /// `__has_feature` and its kin.
    HasFeature,
    Pragma,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub kind: PieceKind,
    pub spaced: bool,
    /// Whether `##` joins it to the piece before.
    pub pasted: bool,
    /// Whether it stands in `__VA_OPT__(…)`.
    pub optional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Token(TokenKind),
    Argument(u32),
    /// An operand of `##`.
    UnexpandedArgument(u32),
    Stringified(u32),
}

#[derive(Clone, Copy, Default)]
enum Meaning {
    /// The language has not been asked whether it predefines the name.
    #[default]
    Unknown,
    Known(Option<MacroId>),
}

#[derive(Default)]
pub struct Macros {
    meanings: SymbolMap<Meaning>,
    definitions: Arena<Macro>,
    pub parameters: Pool<Symbol>,
    pub pieces: Pool<Piece>,
    /// What `#pragma push_macro` has put aside.
    pub saved: Vec<(Symbol, Option<MacroId>)>,
    pub counter: u32,
}

impl Macros {
    #[inline]
    pub fn find(&mut self, name: Symbol, rules: &Rules, names: &Names) -> Option<MacroId> {
        match self.meanings.get(name) {
            Meaning::Known(id) => id,
            Meaning::Unknown => self.predefine(name, rules, names),
        }
    }

    #[inline(never)]
    fn predefine(&mut self, name: Symbol, rules: &Rules, names: &Names) -> Option<MacroId> {
        let computed = match (&names[name], rules.glsl) {
            ("__LINE__", _) => Some(Computed::Line),
            ("__FILE__", _) => Some(Computed::File),
            ("__COUNTER__", None) => Some(Computed::Counter),
            ("__has_include", None) => Some(Computed::HasInclude),
            ("__has_feature" | "__has_extension" | "__has_builtin" | "__has_attribute", None) => {
                Some(Computed::HasFeature)
            }
            ("_Pragma", None) => Some(Computed::Pragma),
            (text, _) => (rules.predefined)(text).map(Computed::Constant),
        };
        let id = computed.map(|computed| {
            self.add(Macro {
                span: Span::NONE,
                parameters: None,
                variadic: false,
                body: Body::Computed(computed),
                expanding: false,
            })
        });
        self.bind(name, id);
        id
    }

    /// The whole expansion of a macro that has been used before and is one plain token, as most
    /// are.
    #[inline]
    pub fn sole_token(&mut self, id: MacroId, rules: &Rules, names: &Names) -> Option<TokenKind> {
        let (None, Body::Pieces(body)) = (self[id].parameters, self[id].body) else {
            return None;
        };
        let [
            Piece {
                kind: PieceKind::Token(token),
                ..
            },
        ] = self.pieces[body]
        else {
            return None;
        };
        let is_macro =
            matches!(token, TokenKind::Identifier(name) if self.find(name, rules, names).is_some());
        (!is_macro).then_some(token)
    }

    pub fn add(&mut self, definition: Macro) -> MacroId {
        self.definitions.push(definition)
    }

    pub fn bind(&mut self, name: Symbol, id: Option<MacroId>) {
        *self.meanings.slot(name) = Meaning::Known(id);
    }
}

impl Index<MacroId> for Macros {
    type Output = Macro;
    fn index(&self, id: MacroId) -> &Macro {
        &self.definitions[id]
    }
}

impl IndexMut<MacroId> for Macros {
    fn index_mut(&mut self, id: MacroId) -> &mut Macro {
        &mut self.definitions[id]
    }
}

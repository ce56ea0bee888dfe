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
    /// The offset of its body's text.
    pub text: u32,
    pub body: Body,
    /// Of all its text, if segments are kept.
    pub hash: u64,
    /// Whether its replacement is being rescanned.
    pub expanding: bool,
}

#[derive(Clone, Copy)]
pub enum Body {
    /// Most of a header's macros are never used, so their text is not cut into tokens.
    Unread,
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
struct Meaning {
    id: Option<MacroId>,
    /// When it was last looked up or bound. [`NEVER`] if the language has not been asked whether it
    /// predefines the name.
    epoch: u32,
}

const NEVER: u32 = 0;

/// What a segment has done with the table.
#[derive(Default)]
pub struct Log {
    /// The first lookup of each name that it had not bound.
    pub consulted: Vec<(Symbol, Option<MacroId>)>,
    pub bindings: Vec<(Symbol, Option<MacroId>)>,
}

#[derive(Default)]
pub struct Macros {
    /// How many logs have been started. A lookup is quick if its name has been met since.
    logs: u32,
    log: Option<Log>,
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
            Meaning { id, epoch } if epoch > self.logs => id,
            _ => self.consult(name, rules, names),
        }
    }

    /// The macro of a name that has been looked up before.
    pub fn known(&self, name: Symbol) -> Option<MacroId> {
        self.meanings.get(name).id
    }

    #[inline(never)]
    fn consult(&mut self, name: Symbol, rules: &Rules, names: &Names) -> Option<MacroId> {
        let id = match self.meanings.get(name) {
            Meaning { epoch: NEVER, .. } => self.predefine(&names[name], rules),
            known => known.id,
        };
        self.set(name, id);
        if let Some(log) = &mut self.log {
            log.consulted.push((name, id));
            // `__LINE__` and its kin give more than a segment's text says.
            let body = id.map(|id| self.definitions[id].body);
            if matches!(body, Some(Body::Computed(it)) if !matches!(it, Computed::Constant(_))) {
                self.log = None;
            }
        }
        id
    }

    fn predefine(&mut self, name: &str, rules: &Rules) -> Option<MacroId> {
        let computed = match (name, rules.glsl) {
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
        let hash = match computed? {
            Computed::Constant(value) => value as u64,
            _ => u64::MAX >> 1,
        };
        Some(self.add(Macro {
            span: Span::NONE,
            parameters: None,
            variadic: false,
            text: 0,
            body: Body::Computed(computed?),
            hash,
            expanding: false,
        }))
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
        self.set(name, id);
        if let Some(log) = &mut self.log {
            log.bindings.push((name, id));
        }
    }

    fn set(&mut self, name: Symbol, id: Option<MacroId>) {
        let epoch = self.logs + 1;
        *self.meanings.slot(name) = Meaning { id, epoch };
    }

    pub fn start_log(&mut self) {
        self.logs += 1;
        self.log = Some(Log::default());
    }

    /// None if what was done cannot be replayed.
    pub fn end_log(&mut self) -> Option<Log> {
        self.log.take()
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

//! Turns the preprocessor's tokens into the terminals of HLSL's grammar.
//!
//! It looks ahead where one token is not enough: for casts, templates, and words that are
//! qualifiers only before a type.

use super::{
    IsBuiltinType,
    actions::Context,
    effects,
    terminal::{Terminal, Token},
};
use crate::{
    builtins::{Table, table},
    preprocess::{self, Punct, TokenKind},
    source::{Names, Symbol, SymbolMap},
};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Word {
    #[default]
    Unseen,
    Name,
    TemplateName,
    Keyword(Terminal),
    Qualifier,
    /// A qualifier before a type, and elsewhere a name.
    SoftQualifier,
    /// A qualifier before a built-in type, and elsewhere a type.
    Signedness,
    Block,
    Template,
    Typename,
    Operator,
    Layout,
    Access,
    TypeOf,
    SizeOf,
    Technique,
    States,
    /// The type of a declaration that is skipped.
    StateObject,
}

static WORDS: Table<Word> = table!("hlsl_keywords");

/// With the qualifiers, and without the words of the effects framework.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    use Word::{StateObject, States, Technique, TemplateName};
    let is_keyword = |word| !matches!(word, TemplateName | Technique | States | StateObject);
    let listed = WORDS.iter().filter(move |row| is_keyword(row.1[0].1));
    listed.map(|row| row.0)
}

/// How far the end of a template's arguments is looked for, which keeps the stream linear.
const LOOKAHEAD: usize = 1024;

pub struct Stream<'a> {
    tokens: &'a [preprocess::Token],
    at: usize,
    names: &'a mut Names,
    context: &'a Context,
    is_builtin_type: &'a IsBuiltinType<'a>,
    words: &'a mut SymbolMap<Word>,
    previous: Terminal,
    /// Whether a `<` here would open a template's arguments.
    after_template_name: bool,
    /// Whether `template` has said that the next name is one.
    promised_template: bool,
    /// The first half of a `>>` has been given.
    in_shift: bool,
    /// Whether a `struct` or an `enum` awaits its `{`.
    in_type_head: bool,
    parentheses: u32,
    /// How many parentheses were open at each open `<`, and whether it follows `template`.
    angles: Vec<(u32, bool)>,
    /// How many were open before each open `decltype(`.
    decltypes: Vec<u32>,
    /// Whether a `::` here would follow a scope.
    after_scope: bool,
}

impl<'a> Stream<'a> {
    pub fn new(
        tokens: &'a [preprocess::Token],
        start: usize,
        names: &'a mut Names,
        context: &'a Context,
        (words, is_builtin_type): (&'a mut SymbolMap<Word>, &'a IsBuiltinType<'a>),
    ) -> Self {
        Self {
            tokens,
            at: start,
            names,
            context,
            is_builtin_type,
            words,
            previous: Terminal::Semicolon,
            after_template_name: false,
            promised_template: false,
            in_shift: false,
            in_type_head: false,
            parentheses: 0,
            angles: Vec::new(),
            decltypes: Vec::new(),
            after_scope: false,
        }
    }

    #[inline]
    fn word(&mut self, symbol: Symbol) -> Word {
        match self.words.get(symbol) {
            Word::Unseen => self.first_sight(symbol),
            word => word,
        }
    }

    #[inline(never)]
    fn first_sight(&mut self, symbol: Symbol) -> Word {
        let text = &self.names[symbol];
        if (self.is_builtin_type)(text) {
            self.context
                .feedback
                .type_names
                .borrow_mut()
                .predeclare(symbol);
            self.context.declared.borrow_mut().slot(symbol).as_type = true;
        }
        let word = WORDS.get(text).first().map_or(Word::Name, |row| row.1);
        *self.words.slot(symbol) = word;
        word
    }

    fn kind(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn is(&self, at: usize, punct: Punct) -> bool {
        self.kind(at) == Some(TokenKind::Punct(punct))
    }

    fn name_at(&self, at: usize) -> Option<Symbol> {
        match self.kind(at)? {
            TokenKind::Identifier(symbol) => Some(symbol),
            _ => None,
        }
    }

    fn is_type(&mut self, symbol: Symbol, is_scoped: bool) -> bool {
        self.word(symbol);
        match is_scoped {
            true => self.context.declared.borrow().get(symbol).as_type,
            false => self.context.feedback.type_names.borrow().contains(symbol),
        }
    }

    fn is_template(&mut self, symbol: Symbol, is_scoped: bool) -> bool {
        self.is_type(symbol, is_scoped)
            || self.word(symbol) == Word::TemplateName
            || self.context.declared.borrow().get(symbol).as_template
    }

    /// The place after the `>` that closes the `<` at `open`.
    fn after_arguments(&mut self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (1, 0);
        for at in open + 1..open + LOOKAHEAD {
            let TokenKind::Punct(punct) = self.kind(at)? else {
                continue;
            };
            match punct {
                Punct::LeftParen | Punct::LeftBracket => brackets += 1,
                Punct::RightParen | Punct::RightBracket if brackets > 0 => brackets -= 1,
                Punct::RightParen
                | Punct::RightBracket
                | Punct::Semicolon
                | Punct::LeftBrace
                | Punct::RightBrace => return None,
                _ if brackets > 0 => {}
                Punct::Less
                    if self
                        .name_at(at - 1)
                        .is_some_and(|name| self.is_template(name, true)) =>
                {
                    angles += 1
                }
                Punct::Greater => angles -= 1,
                Punct::ShiftRight => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(at + 1);
            }
        }
        None
    }

    /// The place after the bracket that closes the one at `open`.
    fn after_brackets(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..open + LOOKAHEAD).find_map(|at| {
            match self.kind(at)? {
                TokenKind::Punct(Punct::LeftParen | Punct::LeftBracket) => depth += 1,
                TokenKind::Punct(Punct::RightParen | Punct::RightBracket) => depth -= 1,
                _ => {}
            }
            (depth == 0).then_some(at + 1)
        })
    }

    /// Whether a type, a `)` and an operand follow.
    fn is_cast(&mut self, mut at: usize) -> Option<bool> {
        while let Some(name) = self.name_at(at)
            && match self.word(name) {
                Word::Typename => true,
                Word::Qualifier | Word::SoftQualifier | Word::Signedness => {
                    self.name_at(at + 1).is_some()
                }
                _ => false,
            }
        {
            at += 1;
        }
        let mut is_scoped = self.is(at, Punct::ColonColon);
        at += usize::from(is_scoped);
        let mut name = self.name_at(at)?;
        if self.word(name) == Word::TypeOf {
            at = self.after_brackets(at + 1)? - 1;
        }
        loop {
            at += 1;
            if self.is(at, Punct::Less) && self.is_template(name, is_scoped) {
                at = self.after_arguments(at)?;
            }
            if !self.is(at, Punct::ColonColon) {
                break;
            }
            at += 1 + usize::from(self.word(self.name_at(at + 1)?) == Word::Template);
            (name, is_scoped) = (self.name_at(at)?, true);
        }
        while self.is(at, Punct::LeftBracket) && self.is_type(name, is_scoped) {
            at = self.after_brackets(at)?;
        }
        Some(
            self.is(at, Punct::RightParen)
                && match self.kind(at + 1)? {
                    TokenKind::Punct(
                        Punct::LeftParen
                        | Punct::Plus
                        | Punct::Minus
                        | Punct::PlusPlus
                        | Punct::MinusMinus
                        | Punct::ColonColon,
                    ) => self.is_type(name, is_scoped),
                    TokenKind::Punct(next) => matches!(next, Punct::Bang | Punct::Tilde),
                    _ => true,
                },
        )
    }

    /// Whether the last token was the name in `[[scope::name`.
    fn is_in_attribute(&self) -> bool {
        (self.at.checked_sub(5)).is_some_and(|at| {
            self.is(at, Punct::LeftBracket) && self.is(at + 1, Punct::LeftBracket)
        })
    }

    /// Whether `S s` or `N::S s` comes next.
    fn is_at_type_and_name(&mut self) -> bool {
        let mut last = self.at;
        while self.is(last + 1, Punct::ColonColon) {
            last += 2;
        }
        let is_type =
            (self.name_at(last)).is_some_and(|name| last > self.at || self.is_type(name, false));
        let after = match self.is(last + 1, Punct::Less) {
            true => self.after_arguments(last + 1),
            false => Some(last + 1),
        };
        is_type && after.is_some_and(|after| self.name_at(after).is_some())
    }

    /// None for a word that is skipped. `operator` takes more tokens into its name.
    fn identifier(&mut self, name: &mut Symbol) -> Option<Terminal> {
        let symbol = *name;
        let is_member = matches!(self.previous, Terminal::Dot | Terminal::ColonColon);
        let next = self.name_at(self.at);
        Some(match self.word(symbol) {
            // An attribute may have any name: `[[vk::return(1)]]`.
            Word::Keyword(_) | Word::Qualifier
                if self.previous == Terminal::ColonColon && self.is_in_attribute() =>
            {
                Terminal::Identifier
            }
            // `struct S s` means `S s`.
            Word::Keyword(Terminal::Struct | Terminal::Enum) if self.is_at_type_and_name() => {
                return None;
            }
            Word::Keyword(token) => {
                self.in_type_head |=
                    matches!(token, Terminal::Struct | Terminal::Enum) && self.angles.is_empty();
                token
            }
            Word::Qualifier => Terminal::Qualifier,
            Word::SoftQualifier
                if (next.is_some()
                    || self.is(self.at, Punct::LeftBracket)
                        && self.is(self.at + 1, Punct::LeftBracket))
                    && !self.is_type(symbol, false) =>
            {
                Terminal::Qualifier
            }
            Word::Signedness
                if next.is_some_and(|next| (self.is_builtin_type)(&self.names[next])) =>
            {
                Terminal::Qualifier
            }
            Word::Block => Terminal::Block,
            Word::Template if is_member => {
                self.promised_template = true;
                return None;
            }
            // An explicit instantiation, which nothing needs.
            Word::Template if next.is_some() => {
                self.at += effects::through_declaration(&self.tokens[self.at..]);
                return None;
            }
            Word::Template => Terminal::Template,
            Word::TypeOf if self.is(self.at, Punct::LeftParen) => {
                self.decltypes.push(self.parentheses);
                Terminal::TypeOf
            }
            Word::SizeOf if !self.is(self.at, Punct::LeftParen) => Terminal::SizeOf,
            Word::StateObject
                if next.is_some() && self.starts_declaration() && !self.is_type(symbol, false) =>
            {
                self.at += effects::through_declaration(&self.tokens[self.at..]);
                return None;
            }
            Word::Typename if self.is_at_qualified_name() => {
                self.after_scope = false;
                return None;
            }
            Word::Typename => Terminal::Typename,
            Word::Operator if next.is_some() && !is_member => Terminal::Conversion,
            Word::Operator => {
                *name = self.operator_name().unwrap_or(symbol);
                Terminal::Identifier
            }
            Word::Layout
                if self.is(self.at, Punct::LeftParen)
                    && self
                        .after_brackets(self.at)
                        .is_some_and(|after| self.name_at(after).is_some()) =>
            {
                Terminal::Layout
            }
            Word::Access if self.in_type_head && next.is_some() => return None,
            Word::Access if self.is(self.at, Punct::Colon) && self.starts_declaration() => {
                self.at += 1;
                return None;
            }
            Word::Technique if next.is_some() || self.is(self.at, Punct::LeftBrace) => {
                self.at += effects::through_braces(&self.tokens[self.at..]);
                return None;
            }
            _ => {
                let is_promised = std::mem::take(&mut self.promised_template);
                self.after_template_name = self.is(self.at, Punct::Less)
                    && (is_promised
                        || match self.previous {
                            Terminal::Dot => {
                                self.word(symbol) == Word::TemplateName
                                    || self.context.declared.borrow().get(symbol).as_template
                            }
                            _ => self.is_template(symbol, is_member),
                        });
                Terminal::Identifier
            }
        })
    }

    /// Whether a name with a `::` in it comes next, so that a `typename` declares no parameter.
    fn is_at_qualified_name(&self) -> bool {
        self.is(self.at, Punct::ColonColon)
            || self.name_at(self.at).is_some()
                && [Punct::ColonColon, Punct::Less, Punct::LeftParen]
                    .into_iter()
                    .any(|punct| self.is(self.at + 1, punct))
    }

    fn starts_declaration(&self) -> bool {
        matches!(
            self.previous,
            Terminal::Semicolon | Terminal::LeftBrace | Terminal::RightBrace
        )
    }

    /// Takes what follows `operator`, and makes one name of it all.
    fn operator_name(&mut self) -> Option<Symbol> {
        let TokenKind::Punct(first) = self.kind(self.at)? else {
            return None;
        };
        let second = match first {
            Punct::LeftParen => ")",
            Punct::LeftBracket => "]",
            _ => "",
        };
        self.at = self.tokens.len().min(self.at + 1 + second.len());
        Some(
            self.names
                .intern(&format!("operator{}{second}", first.text())),
        )
    }

    fn closes_arguments(&mut self) -> bool {
        let closed = self.angles.pop_if(|open| open.0 == self.parentheses);
        self.after_scope = closed.is_some_and(|(_, is_header)| !is_header);
        closed.is_some()
    }

    /// None for what is skipped.
    fn punct(&mut self, punct: Punct) -> Option<Terminal> {
        use Punct::*;
        let rest = &self.tokens[self.at - 1..];
        let after_name = matches!(
            self.previous,
            Terminal::Identifier | Terminal::ArgumentsClose
        );
        let after_scope = std::mem::take(&mut self.after_scope);
        Some(match punct {
            LeftParen => {
                self.parentheses += 1;
                let is_call = after_name
                    || matches!(
                        self.previous,
                        Terminal::If
                            | Terminal::While
                            | Terminal::Switch
                            | Terminal::For
                            | Terminal::Layout
                            | Terminal::TypeOf
                            | Terminal::StaticAssert
                    );
                if !is_call && self.is_cast(self.at) == Some(true) {
                    Terminal::Cast
                } else {
                    Terminal::of(punct)
                }
            }
            RightParen => {
                self.parentheses = self.parentheses.saturating_sub(1);
                self.after_scope = self
                    .decltypes
                    .pop_if(|open| *open == self.parentheses)
                    .is_some();
                Terminal::of(punct)
            }
            Less if self.previous == Terminal::Template
                || std::mem::take(&mut self.after_template_name)
                    && self.after_arguments(self.at - 1).is_some() =>
            {
                self.angles
                    .push((self.parentheses, self.previous == Terminal::Template));
                Terminal::ArgumentsOpen
            }
            Less if let Some(length) = effects::annotations(rest) => {
                self.at += length - 1;
                return None;
            }
            Greater if self.closes_arguments() => Terminal::ArgumentsClose,
            ShiftRight if self.closes_arguments() => {
                self.in_shift = true;
                Terminal::ArgumentsClose
            }
            LeftBrace if !std::mem::take(&mut self.in_type_head) && self.opens_states(rest) => {
                self.at += effects::through_braces(rest) - 1;
                return None;
            }
            Equal
                if self.is(self.at + 1, LeftBrace)
                    && self
                        .name_at(self.at)
                        .is_some_and(|name| self.word(name) == Word::States) =>
            {
                self.at += effects::through_braces(rest) - 1;
                return None;
            }
            Semicolon => {
                self.angles.clear();
                self.in_type_head = false;
                Terminal::of(punct)
            }
            ColonColon if !after_scope => Terminal::Root,

            _ => Terminal::of(punct),
        })
    }

    /// Whether the `{` that `rest` starts with holds a sampler's states: it follows a global's
    /// declarator.
    fn opens_states(&self, rest: &[preprocess::Token]) -> bool {
        self.context.feedback.type_names.borrow().depth() == 0
            && matches!(
                self.previous,
                Terminal::Identifier | Terminal::RightParen | Terminal::RightBracket
            )
            && effects::is_state_block(rest)
    }

    /// Joins the strings that stand side by side.
    fn string(&mut self, first: Symbol) -> Symbol {
        let mut text = self.names[first].to_owned();
        while let Some(TokenKind::String(next)) = self.kind(self.at) {
            text += &self.names[next];
            self.at += 1;
        }
        self.names.intern(&text)
    }

    fn character(&mut self, text: Symbol) -> Option<Symbol> {
        let code = match *self.names[text].as_bytes() {
            [only] => only,
            [b'\\', b'0'] => 0,
            [b'\\', escaped] => b"abtnvfr"
                .iter()
                .position(|&known| known == escaped)
                .map_or(escaped, |at| 7 + at as u8),
            _ => return None,
        };
        Some(self.names.intern(&code.to_string()))
    }

    /// Takes a token whose terminal depends on its neighbours, and gives none if it is skipped.
    /// The text is returned, since a token that this could write to would not stay in registers.
    #[inline(never)]
    fn in_context(&mut self, kind: TokenKind, mut text: Symbol) -> Option<(Terminal, Symbol)> {
        let terminal = match kind {
            TokenKind::Punct(punct) => return Some((self.punct(punct)?, text)),
            TokenKind::Identifier(_) => self.identifier(&mut text)?,
            TokenKind::Number(_) => Terminal::Number,
            TokenKind::String(first) => {
                text = self.string(first);
                Terminal::String
            }
            TokenKind::Character(inside) if let Some(code) = self.character(inside) => {
                text = code;
                Terminal::Number
            }
            TokenKind::Character(_) | TokenKind::Stray(_) => Terminal::Stray,
        };
        self.after_scope = terminal == Terminal::Identifier;
        Some((terminal, text))
    }

    /// The terminal of a token that needs no look at its neighbours, as most do not.
    #[inline(always)]
    fn alone(&mut self, kind: TokenKind, token: &mut Token) -> Option<Terminal> {
        use Punct::*;
        // Tests in the order of likelihood are better predicted than one jump by table.
        let terminal = if let TokenKind::Punct(punct) = kind {
            token.punct = punct;
            let looks_around = matches!(
                punct,
                LeftParen
                    | RightParen
                    | Less
                    | Greater
                    | ShiftRight
                    | LeftBrace
                    | Equal
                    | Semicolon
                    | ColonColon
            );
            (!looks_around).then(|| Terminal::of(punct))?
        } else if let TokenKind::Identifier(name) = kind {
            token.text = name;
            let is_plain = self.words.get(name) == Word::Name && !self.is(self.at, Less);
            is_plain.then_some(())?;
            (self.promised_template, self.after_template_name) = (false, false);
            Terminal::Identifier
        } else if let TokenKind::Number(text) = kind {
            token.text = text;
            Terminal::Number
        } else {
            return None;
        };
        self.after_scope = terminal == Terminal::Identifier;
        Some(terminal)
    }
}

impl Iterator for Stream<'_> {
    type Item = (u32, Token, u32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let mut token = Token {
            terminal: Terminal::Stray,
            text: self.context.nameless,
            punct: Punct::Greater,
        };
        if std::mem::take(&mut self.in_shift) {
            let span = self.tokens[self.at - 1].span;
            token.terminal = self.punct(Punct::Greater)?;
            self.previous = token.terminal;
            return Some((span.start, token, span.end));
        }
        loop {
            let position = self.at.min(self.tokens.len());
            self.context.feedback.position.set(position as u32);
            let preprocess::Token { kind, span } = *self.tokens.get(self.at)?;
            self.at += 1;
            let alone = self.alone(kind, &mut token).map(|it| (it, token.text));
            if let Some((terminal, text)) = alone.or_else(|| self.in_context(kind, token.text)) {
                (token.terminal, token.text, self.previous) = (terminal, text, terminal);
                return Some((span.start, token, span.end));
            }
        }
    }
}

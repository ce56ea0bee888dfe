//! Macro expansion as in C (C11, 6.10.3), on stacks that are shared by all uses.

use std::ops::Range;

use super::{
    Punct, TokenKind,
    lexer::Lexeme,
    macros::{Body, Computed, MacroId, Piece, PieceKind},
    reader::Preprocessor,
    scan,
};
use crate::source::{Span, Symbol, limits};

/// Where an argument's tokens are in the scratch stack.
#[derive(Clone)]
pub struct Argument {
    written: Range<usize>,
    /// None until it is needed.
    expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    #[inline]
    pub fn next_expanded(&mut self) -> Option<Lexeme> {
        loop {
            let mut lexeme = self.next_unexpanded()?;
            let Some((name, id)) = self.expandable(&mut lexeme) else {
                return Some(lexeme);
            };
            let replaced = self.expand(name, id, lexeme);
            if self.is_abandoned() {
                return None;
            } else if !replaced {
                return Some(lexeme);
            }
        }
    }

    /// The macro that a token names, unless that is in the middle of being expanded.
    #[inline]
    fn expandable(&mut self, lexeme: &mut Lexeme) -> Option<(Symbol, MacroId)> {
        let TokenKind::Identifier(name) = lexeme.kind else {
            return None;
        };
        let id = self.find_macro(name)?;
        lexeme.painted |= self.macros[id].expanding;
        (!lexeme.painted).then_some((name, id))
    }

    /// Puts a macro's replacement before the rest of the input, if this is a use of it.
    #[inline(never)]
    fn expand(&mut self, name: Symbol, id: MacroId, mut user: Lexeme) -> bool {
        let definition = self.macros[id];
        if let Body::Computed(computed) = definition.body {
            return self.compute(computed, user);
        }
        let outermost = self.expanding.is_empty();
        let (scratch, arguments) = (self.scratch.len(), self.arguments.len());
        let mut complete = true;
        if definition.parameters.is_some() {
            if !self.accept(Punct::LeftParen) {
                return false;
            }
            match self.collect_arguments(name, id, user.span) {
                Some(close) => user.span = user.span.to(close),
                None => complete = false,
            }
        }
        if complete {
            let replacement = self.substitute(id, arguments, user);
            self.macros[id].expanding = true;
            self.expanding.push((id, self.pending.len()));
            self.unread(replacement);
            if outermost {
                self.session
                    .files
                    .expansions
                    .note(user.span, definition.span);
            }
        }
        self.expanded_tokens += self.scratch.len() - scratch + 1;
        self.check_budget(0, user.span);
        self.scratch.truncate(scratch);
        self.arguments.truncate(arguments);
        true
    }

    /// Whether `more` tokens can still be made.
    fn check_budget(&mut self, more: usize, span: Span) -> bool {
        let live = self.output.tokens.len() + self.pending.len() + self.scratch.len() + more;
        if live > limits::LIVE_TOKENS {
            let limit = limits::LIVE_TOKENS;
            self.abandon(span, format!("macros expand to more than {limit} tokens"));
        } else if self.expanded_tokens > limits::EXPANDED_TOKENS {
            let limit = limits::EXPANDED_TOKENS;
            self.abandon(
                span,
                format!("expanding macros takes more than {limit} steps"),
            );
        }
        !self.is_abandoned()
    }

    /// Takes the next token if it is `punct`.
    pub fn accept(&mut self, punct: Punct) -> bool {
        let next = self.next_unexpanded();
        let other = next.filter(|lexeme| lexeme.kind != TokenKind::Punct(punct));
        self.pending.extend(other);
        next.is_some() && other.is_none()
    }

    fn unread(&mut self, tokens: Range<usize>) {
        self.pending.extend(self.scratch[tokens].iter().rev());
    }

    /// Runs `read` with nothing for input but these tokens of the scratch stack.
    pub fn within<T>(&mut self, tokens: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.pending.len();
        let outer_floor = self.floor.replace(floor);
        let outer_expansions = self.expanding.len();
        self.unread(tokens);
        let result = read(self);
        self.pending.truncate(floor);
        for (id, _) in self.expanding.drain(outer_expansions..) {
            self.macros[id].expanding = false;
        }
        self.floor = outer_floor;
        result
    }

    /// Reads a use's arguments, and returns the span of its `)`.
    fn collect_arguments(&mut self, name: Symbol, id: MacroId, user: Span) -> Option<Span> {
        let definition = self.macros[id];
        let wanted = definition.parameters?.len();
        let first = self.arguments.len();
        let (mut start, mut depth, mut has_macros) = (self.scratch.len(), 0_usize, false);
        let (first_token, mut braces) = (start, 0_usize);
        let close = loop {
            let Some(mut lexeme) = self.next_unexpanded() else {
                let message = format!(
                    "the arguments of the macro `{}` have no `)`",
                    &self.session.names[name]
                );
                self.error(user, message);
                // An editor must see the lines after the one that is being typed.
                if self.session.index.is_some() {
                    self.unread(first_token..self.scratch.len());
                    let open = [
                        TokenKind::Punct(Punct::LeftParen),
                        TokenKind::Identifier(name),
                    ];
                    self.pending.extend(open.map(|kind| Lexeme {
                        painted: true,
                        ..Lexeme::new(kind, user, false)
                    }));
                }
                return None;
            };
            let in_tail = definition.variadic && self.arguments.len() - first + 1 == wanted;
            match lexeme.kind {
                TokenKind::Punct(Punct::LeftParen) => depth += 1,
                TokenKind::Punct(Punct::RightParen) if depth > 0 => depth -= 1,
                TokenKind::Punct(Punct::LeftBrace) if self.rules.braces_hide_commas => braces += 1,
                TokenKind::Punct(Punct::RightBrace) => braces = braces.saturating_sub(1),
                TokenKind::Punct(Punct::Comma) if depth + braces > 0 || in_tail => {}
                TokenKind::Punct(end @ (Punct::Comma | Punct::RightParen)) => {
                    let written = start..self.scratch.len();
                    let expanded = (!has_macros).then(|| written.clone());
                    self.arguments.push(Argument { written, expanded });
                    self.scratch.push(lexeme);
                    (start, has_macros) = (self.scratch.len(), false);
                    match end {
                        Punct::Comma => continue,
                        _ => break lexeme.span,
                    }
                }
                _ => has_macros |= self.expandable(&mut lexeme).is_some(),
            }
            self.scratch.push(lexeme);
        };
        let given = self.arguments.len() - first;
        if definition.variadic && given + 1 == wanted {
            self.arguments.push(Argument {
                written: 0..0,
                expanded: Some(0..0),
            });
        } else if given != wanted
            && !(wanted == 0 && given == 1 && self.arguments[first].written.is_empty())
        {
            let (name, plural) = (
                &self.session.names[name],
                if wanted == 1 { "" } else { "s" },
            );
            let message =
                format!("the macro `{name}` takes {wanted} argument{plural}, not {given}");
            self.error(user.to(close), message)
                .label(definition.span, "defined here");
            return None;
        }
        Some(close)
    }

    fn expand_argument(&mut self, index: usize, user: Span) {
        let Argument {
            written,
            expanded: None,
        } = self.arguments[index].clone()
        else {
            return;
        };
        if self.argument_depth == limits::NESTING {
            let message = format!(
                "macro arguments are nested more than {} deep",
                limits::NESTING
            );
            return self.abandon(user, message);
        }
        if self.check_budget(written.len(), user) {
            let start = self.scratch.len();
            self.argument_depth += 1;
            self.within(written, |this| {
                while let Some(lexeme) = this.next_expanded() {
                    this.scratch.push(lexeme);
                }
            });
            self.argument_depth -= 1;
            self.arguments[index].expanded = Some(start..self.scratch.len());
        }
    }

    /// Builds the replacement on top of the scratch stack.
    fn substitute(&mut self, id: MacroId, arguments: usize, user: Lexeme) -> Range<usize> {
        let body = self.body(id);
        if self.arguments[arguments..]
            .iter()
            .any(|argument| argument.expanded.is_none())
        {
            for at in 0..body.len() {
                if let PieceKind::Argument(index) = self.macros.pieces[body][at].kind {
                    self.expand_argument(arguments + index as usize, user.span);
                }
            }
        }
        let start = self.scratch.len();
        // Where the left operand of a `##` starts; it may be empty.
        let mut operand = start;
        for at in 0..body.len() {
            let piece = self.macros.pieces[body][at];
            let seam = self.scratch.len();
            let tail = self.arguments.last();
            if !piece.optional || tail.is_some_and(|tail| !tail.written.is_empty()) {
                self.append(piece, arguments, user.span);
            }
            if !piece.pasted {
                operand = seam;
            } else if operand < seam {
                self.paste(seam, self.macros[id].variadic, user.span);
            }
        }
        if let Some(first) = self.scratch.get_mut(start) {
            first.spaced = user.spaced;
        }
        start..self.scratch.len()
    }

    #[inline]
    fn append(&mut self, piece: Piece, arguments: usize, user: Span) {
        let argument = |index: u32| self.arguments[arguments + index as usize].clone();
        let tokens = match piece.kind {
            PieceKind::Token(kind) => {
                return self.scratch.push(Lexeme::new(kind, user, piece.spaced));
            }
            PieceKind::Stringified(index) => {
                let kind = self.stringify(argument(index).written, user);
                return self.scratch.push(Lexeme::new(kind, user, piece.spaced));
            }
            PieceKind::Argument(index) => argument(index).expanded.unwrap_or_default(),
            PieceKind::UnexpandedArgument(index) => argument(index).written,
        };
        let start = self.scratch.len();
        if !tokens.is_empty() && self.check_budget(tokens.len(), user) {
            self.scratch.extend_from_within(tokens);
            self.scratch[start].spaced = piece.spaced;
        }
    }

    /// Tokens of the scratch stack as text, with one space for each gap.
    pub fn spell(&self, tokens: Range<usize>) -> String {
        let mut text = String::new();
        for lexeme in &self.scratch[tokens] {
            if lexeme.spaced && !text.is_empty() {
                text.push(' ');
            }
            lexeme.kind.spell(&self.session.names, &mut text);
        }
        text
    }

    fn stringify(&mut self, tokens: Range<usize>, user: Span) -> TokenKind {
        let text = self.spell(tokens);
        self.charge_text(&text, user);
        self.string(&text)
    }

    fn string(&mut self, text: &str) -> TokenKind {
        TokenKind::String(
            self.session
                .names
                .intern(&text.replace('\\', "\\\\").replace('"', "\\\"")),
        )
    }

    /// `#` and `##` can double one token's length at each step, so each byte is a step.
    fn charge_text(&mut self, text: &str, user: Span) {
        self.expanded_tokens += text.len();
        self.check_budget(0, user);
    }

    /// Joins the tokens on either side of `seam`.
    fn paste(&mut self, seam: usize, variadic: bool, user: Span) {
        let left = self.scratch[seam - 1];
        // In `, ## __VA_ARGS__` nothing is joined, and the comma goes if no argument follows.
        let soft_comma = variadic && left.kind == TokenKind::Punct(Punct::Comma);
        let Some(right) = self.scratch.get(seam).filter(|_| !soft_comma) else {
            self.scratch.truncate(
                self.scratch.len() - usize::from(soft_comma && self.scratch.len() == seam),
            );
            return;
        };
        let mut text = left.kind.spelling(&self.session.names);
        right.kind.spell(&self.session.names, &mut text);
        self.charge_text(&text, user);
        let (class, end) = scan::token(&text, 0);
        if end == text.len() {
            let kind = class.kind(&text, 0..end, &mut self.session.names);
            self.scratch[seam - 1] = Lexeme::new(kind, user, left.spaced);
            self.scratch.remove(seam);
        } else if self.rules.is_glsl() {
            // HLSL written for FXC pastes `.` and `(` freely, and means them to stay apart.
            self.error(user, format!("`##` makes `{text}`, which is not one token"));
        }
    }

    fn compute(&mut self, computed: Computed, user: Lexeme) -> bool {
        let is_called = computed == Computed::HasFeature && self.accept(Punct::LeftParen);
        let place = || self.session.files.locate(user.span.start);
        let number = match computed {
            Computed::Constant(value) => value.to_string(),
            Computed::Line => place().map_or(0, |place| place.line).to_string(),
            Computed::Counter => {
                self.macros.counter += 1;
                (self.macros.counter - 1).to_string()
            }
            Computed::File => match place().map_or("", |place| place.name).to_owned() {
                name if self.rules.is_glsl() && name.parse::<i32>().is_ok() => name,
                _ if self.rules.is_glsl() && !self.names_files => "0".to_owned(),
                name => {
                    let kind = self.string(&name);
                    self.pending.push(Lexeme { kind, ..user });
                    return true;
                }
            },
            Computed::HasFeature if is_called => {
                let name = self
                    .next_unexpanded()
                    .map(|name| name.kind.spelling(&self.session.names));
                if !self.accept(Punct::RightParen) {
                    self.error(user.span, "expected one name in parentheses after this");
                }
                u8::from(name.as_deref() == Some("hlsl_vk_buffer_pointer")).to_string()
            }
            Computed::Pragma => return self.pragma_operator(user.span),
            Computed::HasInclude | Computed::HasFeature => return false,
        };
        let kind = TokenKind::Number(self.session.names.intern(&number));
        self.pending.push(Lexeme { kind, ..user });
        true
    }
}

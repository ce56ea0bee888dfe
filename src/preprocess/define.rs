//! `#define` and `#undef`, and the reading of a macro's body into pieces.

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Punct, TokenKind,
    lexer::{Lexeme, Lexer},
    macros::{Body, Macro, MacroId, Piece, PieceKind},
    reader::Preprocessor,
};
use crate::source::{Lint, List, MacroDefinition, Span, Symbol, limits};

impl Preprocessor<'_> {
    #[inline]
    pub fn find_macro(&mut self, name: Symbol) -> Option<MacroId> {
        self.macros.find(name, self.rules, &self.session.names)
    }

    pub fn define(&mut self, hash: Span) -> Option<()> {
        let (name, span) = self.definable_name(hash)?;
        let (mut parameters, mut variadic) = (None, false);
        if self.input.lexer.rest().starts_with('(') {
            self.next_on_line();
            parameters = Some(self.parameters(span, &mut variadic)?);
        }
        let text = self.input.lexer.offset();
        let has_operators = self.input.lexer.skip_line().contains('#');
        let whole = || self.session.files.text(self.span_since(span)).as_bytes();
        let id = self.macros.add(Macro {
            span,
            parameters,
            variadic,
            text,
            body: Body::Unread,
            hash: self.segments.as_ref().map_or(0, |_| xxh3_64(whole())),
            expanding: false,
        });
        // Only `#` and `##` can make a body ill-formed, and that is an error even if it is not
        // used.
        if has_operators {
            self.body(id);
        }
        if let Some(index) = &mut self.session.index {
            let end = self.input.lexer.offset();
            index.definitions.push(MacroDefinition { name, span, end });
        }
        if let Some(earlier) = self.find_macro(name) {
            self.check_redefinition(name, earlier, id);
        }
        self.macros.bind(name, Some(id));
        Some(())
    }

    pub fn undefine(&mut self, hash: Span) -> Option<()> {
        let (name, _) = self.definable_name(hash)?;
        self.macros.bind(name, None);
        self.expect_line_end()
    }

    pub fn macro_name(&mut self, hash: Span) -> Option<(Symbol, Span)> {
        match self.next_on_line() {
            Some(Lexeme {
                kind: TokenKind::Identifier(name),
                span,
                ..
            }) => Some((name, span)),
            other => {
                let span = other.map_or(self.span_since(hash), |lexeme| lexeme.span);
                self.error(span, "expected the name of a macro");
                None
            }
        }
    }

    /// GLSL keeps some names for itself (4.60, 3.3).
    fn definable_name(&mut self, hash: Span) -> Option<(Symbol, Span)> {
        let (name, span) = self.macro_name(hash)?;
        let text = &self.session.names[name];
        let reserves = self.rules.is_glsl() && !self.may_define_reserved && !self.in_preamble();
        let diagnostics = &mut self.session.diagnostics;
        if text == "defined" {
            diagnostics.error(span, "`defined` cannot be the name of a macro");
            return None;
        } else if reserves && text.starts_with("GL_") {
            diagnostics.error(
                span,
                format!("`{text}` is reserved, as it starts with `GL_`"),
            );
        } else if reserves && text.contains("__") {
            let predefined = matches!(text, "__LINE__" | "__FILE__" | "__VERSION__");
            let message = format!("`{text}` is reserved, as it contains `__`");
            if self.rules.is_es() && (predefined || !self.rules.since(0, 300)) {
                diagnostics.error(span, message);
            } else {
                diagnostics.warn(Lint::Reserved, span, message);
            }
        }
        Some((name, span))
    }

    /// What follows the `(` of a definition.
    fn parameters(&mut self, name: Span, variadic: &mut bool) -> Option<List<Symbol>> {
        let mut names = SmallVec::<[Symbol; 8]>::new();
        let mut next = self.next_on_line();
        let is = |lexeme: Option<Lexeme>, punct| {
            lexeme.is_some_and(|it| it.kind == TokenKind::Punct(punct))
        };
        if is(next, Punct::RightParen) {
            return Some(List::EMPTY);
        }
        let problem = loop {
            match next.map(|lexeme| lexeme.kind) {
                _ if names.len() == limits::MACRO_PARAMETERS => {
                    break "the macro has too many parameters";
                }
                Some(TokenKind::Identifier(name)) if names.contains(&name) => {
                    break "the macro already has a parameter of this name";
                }
                Some(TokenKind::Identifier(name)) => {
                    names.push(name);
                    next = self.next_on_line();
                }
                Some(TokenKind::Punct(Punct::Ellipsis)) => {
                    names.push(self.session.names.intern("__VA_ARGS__"))
                }
                _ => break "expected the name of a parameter",
            }
            *variadic = is(next, Punct::Ellipsis);
            if *variadic {
                next = self.next_on_line();
            }
            if is(next, Punct::RightParen) {
                return Some(self.macros.parameters.add(names));
            } else if *variadic || !is(next, Punct::Comma) {
                break "expected `)` after the macro's parameters";
            }
            next = self.next_on_line();
        };
        self.error(next.map_or(name, |lexeme| lexeme.span), problem);
        None
    }

    /// The pieces of a macro that the source defined.
    #[inline]
    pub fn body(&mut self, id: MacroId) -> List<Piece> {
        match self.macros[id].body {
            Body::Pieces(pieces) => pieces,
            Body::Computed(_) => List::EMPTY,
            Body::Unread => {
                let pieces = self.read_body(self.macros[id]).unwrap_or_default();
                self.macros[id].body = Body::Pieces(pieces);
                pieces
            }
        }
    }

    fn read_body(&mut self, of: Macro) -> Option<List<Piece>> {
        let (files, parameters) = (&self.session.files, of.parameters);
        let mut lexer = Lexer::resumed(&files[files.file_at(of.text)?], of.text);
        let mut pieces = SmallVec::<[Piece; 32]>::new();
        let mut paste = None;
        // Inside `__VA_OPT__`, how many parentheses are open.
        let mut optional = None;
        while let Some(lexeme) = lexer.next_on_line(&mut self.session.names) {
            let was_optional = optional;
            optional = match (lexeme.kind, optional) {
                (TokenKind::Identifier(name), None)
                    if of.variadic && &self.session.names[name] == "__VA_OPT__" =>
                {
                    Some(0)
                }
                (TokenKind::Punct(Punct::LeftParen), Some(open)) => Some(open + 1),
                (TokenKind::Punct(Punct::RightParen), Some(open)) if open > 1 => Some(open - 1),
                (TokenKind::Punct(Punct::RightParen), _) | (_, Some(0)) => None,
                (_, unchanged) => unchanged,
            };
            if was_optional == Some(0) || was_optional.is_some() != optional.is_some() {
                continue;
            }
            let kind = match lexeme.kind {
                TokenKind::Punct(Punct::HashHash) => {
                    self.check_operator(lexeme);
                    let Some(left) = pieces.last_mut() else {
                        self.error(lexeme.span, "`##` needs a token before it");
                        return None;
                    };
                    left.kind = self.paste_operand(left.kind);
                    paste = Some(lexeme.span);
                    continue;
                }
                TokenKind::Punct(Punct::Hash) if parameters.is_some() => {
                    self.check_operator(lexeme);
                    let operand = lexer.next_on_line(&mut self.session.names);
                    let Some(index) =
                        operand.and_then(|it| self.parameter_index(it.kind, parameters))
                    else {
                        self.error(
                            lexeme.span,
                            "`#` needs one of the macro's parameters after it",
                        );
                        return None;
                    };
                    PieceKind::Stringified(index)
                }
                kind => self
                    .parameter_index(kind, parameters)
                    .map_or(PieceKind::Token(kind), PieceKind::Argument),
            };
            let pasted = paste.take().is_some();
            pieces.push(Piece {
                kind: if pasted {
                    self.paste_operand(kind)
                } else {
                    kind
                },
                spaced: lexeme.spaced && !pieces.is_empty(),
                pasted,
                optional: optional.is_some(),
            });
        }
        if let Some(span) = paste {
            self.error(span, "`##` needs a token after it");
        }
        Some(self.macros.pieces.add(pieces))
    }

    fn parameter_index(&self, kind: TokenKind, parameters: Option<List<Symbol>>) -> Option<u32> {
        let names = &self.macros.parameters[parameters?];
        Some(
            names
                .iter()
                .position(|&name| kind == TokenKind::Identifier(name))? as u32,
        )
    }

    fn paste_operand(&self, kind: PieceKind) -> PieceKind {
        match kind {
            PieceKind::Argument(index) if !self.rules.expands_before_pasting => {
                PieceKind::UnexpandedArgument(index)
            }
            other => other,
        }
    }

    fn check_operator(&mut self, operator: Lexeme) {
        if self.rules.is_es() || !self.rules.since(130, 0) {
            let text = operator.kind.spelling(&self.session.names);
            self.error(
                operator.span,
                format!("this version of GLSL has no `{text}` operator"),
            );
        }
    }

    fn check_redefinition(&mut self, name: Symbol, earlier: MacroId, later: MacroId) {
        let bodies = [earlier, later].map(|id| self.body(id));
        let (earlier, later) = (self.macros[earlier], self.macros[later]);
        let parameters = |of: Macro| of.parameters.map(|list| &self.macros.parameters[list]);
        let same = parameters(earlier) == parameters(later)
            && self.macros.pieces[bodies[0]] == self.macros.pieces[bodies[1]];
        if same || matches!(earlier.body, Body::Computed(_)) {
            return;
        }
        let message = format!(
            "the macro `{}` is defined again, differently",
            &self.session.names[name]
        );
        let diagnostics = &mut self.session.diagnostics;
        let diagnostic = match self.rules.is_glsl() {
            true => diagnostics.error(later.span, message),
            false => diagnostics.warn(Lint::MacroRedefined, later.span, message),
        };
        diagnostic
            .label(earlier.span, "the earlier definition")
            .help("`#undef` it first");
    }
}

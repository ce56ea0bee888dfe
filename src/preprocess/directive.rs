//! Tells directives apart, and obeys the small ones.

use super::{
    DirectiveKind, Punct, Token, TokenKind, Version,
    lexer::{Lexeme, Lexer},
    reader::Preprocessor,
    scan,
};
use crate::source::{FileId, LineMark, Lint, Names, Session, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Define,
    Undef,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Include,
    Line,
    Error,
    Warning,
    Pragma,
    Version,
    Extension,
    Absent,
    Unknown,
}

impl Keyword {
    /// Whether a segment can hold it.
    fn is_replayable(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Define | Undef | If | Ifdef | Ifndef | Elif | Else | Endif
        )
    }

    pub fn of(word: &[u8]) -> Self {
        match word {
            b"define" => Self::Define,
            b"undef" => Self::Undef,
            b"if" => Self::If,
            b"ifdef" => Self::Ifdef,
            b"ifndef" => Self::Ifndef,
            b"elif" => Self::Elif,
            b"else" => Self::Else,
            b"endif" => Self::Endif,
            b"include" => Self::Include,
            b"line" => Self::Line,
            b"error" => Self::Error,
            b"warning" => Self::Warning,
            b"pragma" => Self::Pragma,
            b"version" => Self::Version,
            b"extension" => Self::Extension,
            b"" => Self::Absent,
            _ => Self::Unknown,
        }
    }
}

/// The first `#version`, which decides how the file is preprocessed. [`run`](super::run) reports
/// its faults.
pub fn find_version(file: FileId, session: &mut Session) -> Option<Version> {
    let mut lexer = Lexer::new(&session.files[file], true);
    let blanks = lexer
        .rest()
        .bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count();
    let top = lexer.offset() + blanks as u32;
    loop {
        let hash = lexer.skip_to_directive()?;
        if Keyword::of(lexer.word()) == Keyword::Version {
            return version(&mut lexer, hash, hash.start != top, &mut session.names);
        }
    }
}

fn version(
    lexer: &mut Lexer,
    hash: Span,
    after_first_line: bool,
    names: &mut Names,
) -> Option<Version> {
    let Lexeme {
        kind: TokenKind::Number(text),
        span,
        ..
    } = lexer.next_on_line(names)?
    else {
        return None;
    };
    let number = names[text].parse().ok()?;
    let (profile, last) = match lexer.next_on_line(names) {
        Some(Lexeme {
            kind: TokenKind::Identifier(profile),
            span,
            ..
        }) => (Some(profile), span),
        Some(_) => return None,
        None => (None, span),
    };
    Some(Version {
        number,
        profile,
        span: hash.to(last),
        after_first_line,
    })
}

impl Preprocessor<'_> {
    /// Obeys a directive that stands in no use of a macro. `place` is the lexer's, before the `#`.
    pub fn directive_between_tokens(&mut self, hash: Span, place: (u32, bool)) {
        let keyword = Keyword::of(self.input.lexer.word());
        if self.segments.is_none() || keyword.is_replayable() && !self.is_segment_due(place.0) {
            return self.directive(keyword, hash);
        }
        let after_keyword = self.input.lexer.place();
        self.input.lexer.go_to(place);
        self.end_segment();
        if !keyword.is_replayable() {
            self.input.lexer.go_to(after_keyword);
            self.directive(keyword, hash);
        }
        self.start_segment();
    }

    /// Obeys one among a macro's arguments, or where they might start.
    pub fn directive_in_macro_use(&mut self, hash: Span) {
        let keyword = Keyword::of(self.input.lexer.word());
        if !keyword.is_replayable() {
            self.discard_segment();
        }
        self.directive(keyword, hash);
    }

    #[inline(never)]
    fn directive(&mut self, keyword: Keyword, hash: Span) {
        let span = self.span_since(hash);
        let glsl = self.rules.is_glsl();
        let understood = match keyword {
            Keyword::If
            | Keyword::Ifdef
            | Keyword::Ifndef
            | Keyword::Elif
            | Keyword::Else
            | Keyword::Endif => {
                return self.conditional(keyword, hash);
            }
            Keyword::Define => self.define(span),
            Keyword::Undef => self.undefine(span),
            Keyword::Include => self.include(span),
            Keyword::Line => self.line(span),
            Keyword::Error | Keyword::Warning => self.message(keyword, span),
            Keyword::Pragma => self.pragma_line(span),
            Keyword::Version if glsl => self.version(span),
            Keyword::Extension if glsl => self.extension(span),
            Keyword::Absent if self.input.lexer.at_line_end() => Some(()),
            // `# 12 "file"` is how another preprocessor's output marks its lines.
            Keyword::Absent if !glsl => self.line(span),
            _ => {
                let message = format!(
                    "`{}` is not a directive",
                    self.session.files.text(span).trim_end()
                );
                self.error(span, message);
                None
            }
        };
        if understood.is_none() {
            self.input.lexer.skip_line();
        }
    }

    /// Passes the rest of the line, where HLSL has always allowed anything.
    pub fn expect_line_end(&mut self) -> Option<()> {
        if let Some(extra) = self.next_on_line() {
            if self.rules.is_glsl() {
                let text = extra.kind.spelling(&self.session.names);
                self.error(
                    extra.span,
                    format!("expected the end of the directive, found `{text}`"),
                );
            }
            self.input.lexer.skip_line();
        }
        Some(())
    }

    /// Runs `read` with nothing for input but the rest of the line.
    pub fn within_line<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.scratch.len();
        while let Some(lexeme) = self.next_on_line() {
            self.scratch.push(lexeme);
        }
        let result = self.within(start..self.scratch.len(), read);
        self.scratch.truncate(start);
        result
    }

    fn message(&mut self, keyword: Keyword, directive: Span) -> Option<()> {
        let words = self
            .input
            .lexer
            .skip_line()
            .split_whitespace()
            .filter(|&word| word != "\\");
        let text = words.collect::<Vec<_>>().join(" ");
        let span = self.span_since(directive);
        match keyword {
            Keyword::Error => self.error(span, format!("#error {text}")),
            _ => self
                .session
                .diagnostics
                .warn(Lint::Directive, span, format!("#warning {text}")),
        };
        Some(())
    }

    fn version(&mut self, directive: Span) -> Option<()> {
        let file = &self.session.files[self.input.file];
        let before = &file.text[..(directive.start - file.base) as usize];
        let after_first_line =
            before.contains(|character| !matches!(character, ' ' | '\t' | '\u{feff}'));
        if directive.start != self.input.first_token || !self.includes.suspended.is_empty() {
            self.error(
                directive,
                "`#version` must come before everything but comments",
            );
            return None;
        }
        let Some(version) = version(
            &mut self.input.lexer,
            directive,
            after_first_line,
            &mut self.session.names,
        ) else {
            self.error(
                directive,
                "expected a number and perhaps a profile after `#version`",
            )
            .help("such as `#version 460` or `#version 310 es`");
            return None;
        };
        self.hand_on(DirectiveKind::Version(version), version.span);
        self.expect_line_end()
    }

    fn extension(&mut self, directive: Span) -> Option<()> {
        use TokenKind::{Identifier, Punct as Mark};
        let words = [(); 3].map(|()| self.next_on_line().map(|lexeme| lexeme.kind));
        let span = self.span_since(directive);
        let [
            Some(Identifier(name)),
            Some(Mark(Punct::Colon)),
            Some(Identifier(behaviour)),
        ] = words
        else {
            self.error(span, "expected `#extension NAME : BEHAVIOUR`")
                .help("the behaviours are `require`, `enable`, `warn` and `disable`");
            return None;
        };
        let enabled = &self.session.names[behaviour] != "disable";
        match &self.session.names[name] {
            "GL_ARB_shading_language_420pack" => self.input.lexer.continuations |= enabled,
            "GL_EXT_spirv_intrinsics" => self.may_define_reserved = enabled,
            _ => {}
        }
        self.hand_on(DirectiveKind::Extension { name, behaviour }, span);
        self.expect_line_end()
    }

    fn line(&mut self, directive: Span) -> Option<()> {
        let glsl = self.rules.is_glsl();
        let (line, name, number) = self.evaluate_line(directive, |evaluator| {
            let line = evaluator.integer()?;
            let name = match evaluator.next.map(|lexeme| lexeme.kind) {
                Some(TokenKind::String(name)) => name,
                Some(_) => return Some((line, None, Some(evaluator.integer()?))),
                None => return Some((line, None, None)),
            };
            evaluator.advance();
            while !glsl && evaluator.next.is_some() {
                evaluator.advance();
            }
            Some((line, Some(name), None))
        })?;
        if self.rules.ignores_line_directives {
            return Some(());
        }
        if name.is_some() {
            self.hand_on(DirectiveKind::LineWithName, self.span_since(directive));
        }
        let earlier = self.session.files[self.input.file].marks.last();
        let name = name
            .map(|name| self.session.names[name].replace("\\\\", "\\").into())
            .or_else(|| number.map(|number| number.to_string().into()))
            .or_else(|| earlier?.name.clone());
        let line = (line as u32).wrapping_add(self.rules.line_bias());
        let offset = self.input.lexer.next_line_offset();
        self.session
            .files
            .mark_line(self.input.file, LineMark { offset, line, name });
        Some(())
    }

    fn pragma_line(&mut self, directive: Span) -> Option<()> {
        let lexemes = std::iter::from_fn(|| self.next_on_line());
        let tokens = lexemes
            .map(|Lexeme { kind, span, .. }| Token { kind, span })
            .collect();
        self.pragma(tokens, self.span_since(directive));
        Some(())
    }

    /// `_Pragma("…")`. Says whether it took the place of its name.
    pub fn pragma_operator(&mut self, span: Span) -> bool {
        if self.floor.is_some() || !self.accept(Punct::LeftParen) {
            return false;
        }
        let operand = self.next_expanded().map(|lexeme| lexeme.kind);
        let (Some(TokenKind::String(text)), true) = (operand, self.accept(Punct::RightParen))
        else {
            self.error(span, "expected one string in the parentheses of `_Pragma`");
            return true;
        };
        let text = self.session.names[text].replace("\\\"", "\"");
        let (mut rest, mut tokens) = (text.trim_start(), Vec::new());
        while !rest.is_empty() {
            let (class, end) = scan::token(rest, 0);
            tokens.push(Token {
                kind: class.kind(rest, 0..end, &mut self.session.names),
                span,
            });
            rest = rest[end..].trim_start();
        }
        self.pragma(tokens, span);
        true
    }

    fn pragma(&mut self, tokens: Vec<Token>, span: Span) {
        let word = match tokens.first().map(|token| token.kind) {
            Some(TokenKind::Identifier(word)) => &self.session.names[word],
            _ => "",
        };
        match (word, tokens.get(2).map(|token| token.kind)) {
            ("once", None) => self.include_once(),
            ("push_macro", Some(TokenKind::String(name))) => {
                let id = self.find_macro(name);
                self.macros.saved.push((name, id));
            }
            ("pop_macro", Some(TokenKind::String(name))) => {
                if let Some(at) = self.macros.saved.iter().rposition(|saved| saved.0 == name) {
                    let (_, id) = self.macros.saved.remove(at);
                    self.macros.bind(name, id);
                }
            }
            _ => self.hand_on(DirectiveKind::Pragma(tokens), span),
        }
    }
}

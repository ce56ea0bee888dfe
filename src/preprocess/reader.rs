//! The preprocessor's state, and the stream of unexpanded tokens that all its parts draw on.

use super::{
    Directive, DirectiveKind, Includer, Outcome, Preprocessed, Rules, Token, TokenKind,
    conditional::Conditional,
    include::Includes,
    lexer::{Fault, Lexeme, Lexer, Next},
    macros::{MacroId, Macros},
    segments::{Recording, Segments},
};
use crate::source::{Diagnostic, FileId, Names, Session, Span};

/// Preprocesses `file`, after `preamble`: the definitions and the text that options supply.
pub fn run(
    file: FileId,
    rules: &Rules,
    preamble: &str,
    includer: &mut dyn Includer,
    segments: Option<&mut Segments>,
    session: &mut Session,
) -> Preprocessed {
    let source = &session.files[file];
    let end = source.base + source.text.len() as u32;
    let output = Preprocessed {
        tokens: Vec::with_capacity(source.text.len() / 2),
        end: Span { start: end, end },
        ..Preprocessed::default()
    };
    let mut preprocessor = Preprocessor {
        rules,
        input: Input::new(file, session, rules.since(420, 300), 0),
        session,
        output,
        includes: Includes::new(includer),
        segments,
        recording: None,
        conditionals: Vec::new(),
        macros: Macros::default(),
        pending: Vec::new(),
        expanding: Vec::new(),
        floor: None,
        scratch: Vec::new(),
        arguments: Vec::new(),
        argument_depth: 0,
        expanded_tokens: 0,
        may_define_reserved: false,
        names_files: false,
    };
    if !preamble.is_empty() {
        preprocessor.enter("<command line>".into(), preamble.into(), Span::NONE);
        preprocessor.input.lexer.continuations = true;
    }
    preprocessor.read_all();
    preprocessor.output
}

/// A file that is being read.
pub struct Input {
    pub file: FileId,
    pub lexer: Lexer,
    /// The offset of the first thing that is no blank or comment.
    pub first_token: u32,
    /// How many conditionals were open when the file was entered.
    pub outer_conditionals: usize,
}

impl Input {
    pub fn new(
        file: FileId,
        session: &Session,
        continuations: bool,
        outer_conditionals: usize,
    ) -> Self {
        let mut lexer = Lexer::new(&session.files[file], continuations);
        lexer.skip_blank_lines();
        Self {
            file,
            first_token: lexer.offset(),
            lexer,
            outer_conditionals,
        }
    }
}

pub struct Preprocessor<'a> {
    pub rules: &'a Rules<'a>,
    pub session: &'a mut Session,
    pub output: Preprocessed,
    pub input: Input,
    pub includes: Includes<'a>,
    pub segments: Option<&'a mut Segments>,
    pub recording: Option<Recording>,
    pub conditionals: Vec<Conditional>,
    pub macros: Macros,
    /// Tokens to read before any more of the file, the next one last.
    pub pending: Vec<Lexeme>,
    /// The macros whose replacements are in `pending`, each with the height at which it ends.
    pub expanding: Vec<(MacroId, usize)>,
    /// While an argument or a directive is expanded alone, the height of `pending` where it ends.
    pub floor: Option<usize>,
    /// A stack of the arguments and replacements that are being put together.
    pub scratch: Vec<Lexeme>,
    pub arguments: Vec<super::expand::Argument>,
    pub argument_depth: u16,
    pub expanded_tokens: usize,
    /// `GL_EXT_spirv_intrinsics` lets a header define the macro of the extension that it
    /// implements.
    pub may_define_reserved: bool,
    /// GLSL's `__FILE__` is a number until a directive has named a file.
    pub names_files: bool,
}

impl Preprocessor<'_> {
    fn read_all(&mut self) {
        self.start_segment();
        loop {
            if self.pending.is_empty() && !self.read_to_macro() {
                return;
            }
            let Some(Lexeme { kind, mut span, .. }) = self.next_expanded() else {
                return;
            };
            if let [_, nested @ ..] = &self.expanding[..]
                && !nested.is_empty()
            {
                let definitions = nested.iter().rev().map(|&(id, _)| self.macros[id].span);
                span = self.session.files.through_macros(span, definitions);
            }
            self.output.tokens.push(Token { kind, span });
        }
    }

    /// Reads on until a token is pending that may start a use of a macro. False if the input ends.
    #[inline]
    fn read_to_macro(&mut self) -> bool {
        self.end_expansions(0);
        while !self.is_abandoned() {
            let Session { names, files, .. } = &mut *self.session;
            let stands_for = |name, span, names: &Names| {
                let Some(id) = self.macros.find(name, self.rules, names) else {
                    return Some(TokenKind::Identifier(name));
                };
                let token = self.macros.sole_token(id, self.rules, names)?;
                files.expansions.note(span, self.macros[id].span);
                Some(token)
            };
            let lexer = &mut self.input.lexer;
            let name = lexer.plain_tokens(names, &mut self.output.tokens, stands_for);
            let place = lexer.place();
            match name.map_or_else(|| lexer.next(names), Next::Token) {
                Next::Token(lexeme) => {
                    self.pending.push(lexeme);
                    return true;
                }
                Next::Directive(hash) => self.directive_between_tokens(hash, place),
                Next::End => {
                    self.end_segment();
                    if !self.leave_file() {
                        break;
                    }
                    self.start_segment();
                }
            }
        }
        false
    }

    /// The next token as it stands. Directives on the way are obeyed.
    #[inline]
    pub fn next_unexpanded(&mut self) -> Option<Lexeme> {
        if self.floor == Some(self.pending.len()) {
            return None;
        }
        if !self.expanding.is_empty() {
            self.end_expansions(self.pending.len());
        }
        if let Some(lexeme) = self.pending.pop() {
            return Some(lexeme);
        }
        loop {
            match self.input.lexer.next(&mut self.session.names) {
                Next::Token(lexeme) => return Some(lexeme),
                Next::Directive(hash) => self.directive_in_macro_use(hash),
                Next::End => {
                    self.discard_segment();
                    self.leave_file().then_some(())?;
                }
            }
            if self.is_abandoned() {
                return None;
            }
        }
    }

    /// Lets the macros whose replacements lay at `height` or above be expanded again.
    #[inline]
    pub fn end_expansions(&mut self, height: usize) {
        while let Some((id, _)) = self.expanding.pop_if(|&mut (_, end)| end >= height) {
            self.macros[id].expanding = false;
        }
    }

    pub fn next_on_line(&mut self) -> Option<Lexeme> {
        self.input.lexer.next_on_line(&mut self.session.names)
    }

    /// Goes back to the file that included this one, if there is one.
    #[inline(never)]
    fn leave_file(&mut self) -> bool {
        for (fault, span) in std::mem::take(&mut self.input.lexer.faults) {
            match fault {
                Fault::UnclosedComment => self.error(span, "this comment has no `*/`"),
                Fault::Continuation => self
                    .error(span, "this version of GLSL has no line continuation")
                    .help(
                        "use `#version 420` or `#version 300 es`, or \
                     enable `GL_ARB_shading_language_420pack`",
                    ),
            };
        }
        if let Some(open) = self.conditionals.get(self.input.outer_conditionals) {
            self.error(open.span, "this conditional has no `#endif`");
            self.conditionals.truncate(self.input.outer_conditionals);
        }
        let outer = self.includes.suspended.pop();
        outer.map(|outer| self.input = outer).is_some()
    }

    pub fn hand_on(&mut self, kind: DirectiveKind, span: Span) {
        self.names_files |= matches!(kind, DirectiveKind::Include | DirectiveKind::LineWithName);
        let position = self.output.tokens.len() as u32;
        self.output.directives.push(Directive {
            kind,
            span,
            position,
        });
    }

    /// From `start` to where the lexer is.
    pub fn span_since(&self, start: Span) -> Span {
        Span {
            start: start.start,
            end: self.input.lexer.offset(),
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.session.diagnostics.error(span, message)
    }

    /// Reports a limit that was passed, and ends the input.
    #[cold]
    pub fn abandon(&mut self, span: Span, message: String) {
        if !self.is_abandoned() {
            self.error(span, message);
        }
        self.output.outcome = Outcome::Abandoned;
    }

    pub fn is_abandoned(&self) -> bool {
        self.output.outcome == Outcome::Abandoned
    }
}

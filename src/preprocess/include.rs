//! `#include`. Files come from an [`Includer`]; one that is guarded is entered only once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    DirectiveKind, Outcome, Punct, TokenKind, headers,
    reader::{Input, Preprocessor},
};
use crate::source::{Span, Symbol, limits};

/// What an `#include` asks for.
#[non_exhaustive]
pub struct IncludeRequest<'a> {
    /// As it is written.
    pub name: &'a str,
    /// Whether the name stood in `<>`.
    pub angled: bool,
    /// The names of the open files, from the main one to the one that asks.
    pub stack: &'a [Arc<str>],
}

/// A file that an [`Includer`] has found.
#[derive(Clone)]
pub struct Included {
    /// The same for every request that finds this file.
    pub name: Arc<str>,
    /// Its text.
    pub text: Arc<str>,
}

/// Answers `#include`. It is the only way in which a compile reads files.
pub trait Includer {
    /// The file, or why there is none.
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String>;
}

/// What makes a file empty when it is included again.
#[derive(Clone, Copy)]
enum Guard {
    Once,
    Macro(Symbol),
}

pub struct Includes<'a> {
    includer: &'a mut dyn Includer,
    /// The files that wait for an included one to end, outermost first.
    pub suspended: Vec<Input>,
    guards: FxHashMap<Arc<str>, Guard>,
    /// The text entered so far, with a charge for each file.
    bytes: usize,
}

/// So that the limit on text also bounds the number of empty files.
const BYTES_PER_FILE: usize = 256;

/// More than most shaders have.
const TOKENS_WITH_HEADERS: usize = 1 << 16;

impl<'a> Includes<'a> {
    pub fn new(includer: &'a mut dyn Includer) -> Self {
        Self {
            includer,
            suspended: Vec::new(),
            guards: FxHashMap::default(),
            bytes: 0,
        }
    }
}

impl Preprocessor<'_> {
    pub fn include(&mut self, directive: Span) -> Option<()> {
        let written = self.input.lexer.header_name();
        let header = written.or_else(|| self.within_line(Self::computed_header_name));
        let span = self.span_since(directive);
        let Some((name, angled)) = header else {
            self.error(span, "expected `\"file\"` or `<file>` after `#include`");
            return None;
        };
        self.expect_line_end();
        self.hand_on(DirectiveKind::Include, span);
        let found = self.resolve(&name, angled);
        if let (Ok(file), Some(index)) = (&found, &mut self.session.index) {
            index.includes.push((span, file.name.clone()));
        }
        match found {
            Ok(file) if self.is_guarded(&file.name) => {}
            Ok(file) => self.enter(file.name, file.text, span),
            Err(reason) => {
                self.output.outcome = Outcome::Incomplete;
                self.error(span, format!("cannot include `{name}`: {reason}"));
            }
        }
        Some(())
    }

    fn computed_header_name(&mut self) -> Option<(String, bool)> {
        match self.next_expanded()?.kind {
            TokenKind::String(name) => Some((self.session.names[name].to_owned(), false)),
            TokenKind::Punct(Punct::Less) => {
                let start = self.scratch.len();
                loop {
                    match self.next_expanded()? {
                        end if end.kind == TokenKind::Punct(Punct::Greater) => break,
                        part => self.scratch.push(part),
                    }
                }
                Some((self.spell(start..self.scratch.len()), true))
            }
            _ => None,
        }
    }

    /// Reads the operand of `__has_include`.
    pub fn has_include(&mut self) -> Option<bool> {
        self.accept(Punct::LeftParen).then_some(())?;
        let (name, angled) = self.computed_header_name()?;
        self.accept(Punct::RightParen)
            .then(|| self.resolve(&name, angled).is_ok())
    }

    fn resolve(&mut self, name: &str, angled: bool) -> Result<Included, String> {
        let open = self.includes.suspended.iter().chain([&self.input]);
        let files = open.map(|input| &self.session.files[input.file]);
        // The preamble includes on behalf of the main file.
        let on_disk = files
            .enumerate()
            .filter(|(depth, file)| *depth == 0 || file.is_from_includer());
        let stack: Vec<_> = on_disk.map(|(_, file)| file.name.clone()).collect();
        let request = IncludeRequest {
            name,
            angled,
            stack: &stack,
        };
        let built_in = || headers::find(name).filter(|_| !self.rules.is_glsl());
        (self.includes.includer.include(&request)).or_else(|reason| built_in().ok_or(reason))
    }

    fn is_guarded(&mut self, file: &str) -> bool {
        match self.includes.guards.get(file) {
            Some(Guard::Once) => true,
            Some(&Guard::Macro(name)) => self.find_macro(name).is_some(),
            None => false,
        }
    }

    /// Reads this text before the rest of the file at hand.
    pub fn enter(&mut self, name: Arc<str>, text: Arc<str>, from: Span) {
        self.includes.bytes += text.len() + BYTES_PER_FILE;
        if self.includes.suspended.len() == limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return self.abandon(
                from,
                format!("includes are nested more than {limit} deep; does `{name}` lack a guard?"),
            );
        }
        if !from.is_none() {
            // Room that is never touched is free, and growing is a copy.
            let tokens = &mut self.output.tokens;
            tokens.reserve(TOKENS_WITH_HEADERS.saturating_sub(tokens.len()));
        }
        let fits = self.includes.bytes <= limits::INCLUDED_BYTES;
        let Some(file) = fits
            .then(|| self.session.files.add(name, text, from))
            .flatten()
        else {
            let limit = limits::INCLUDED_BYTES >> 20;
            return self.abandon(from, format!("more than {limit} MB of text is included"));
        };
        let input = Input::new(
            file,
            self.session,
            self.input.lexer.continuations,
            self.conditionals.len(),
        );
        self.includes
            .suspended
            .push(std::mem::replace(&mut self.input, input));
    }

    pub fn in_preamble(&self) -> bool {
        !self.includes.suspended.is_empty()
            && self.session.files[self.input.file].included_from.is_none()
    }

    pub fn include_once(&mut self) {
        let name = self.session.files[self.input.file].name.clone();
        self.includes.guards.insert(name, Guard::Once);
    }

    /// At the `#endif` of a file's opening `#ifndef`: if nothing follows, its macro guards the
    /// file.
    pub fn note_guard(&mut self, guard: Option<Symbol>) {
        let Some(guard) = guard else { return };
        let mut ahead = self.input.lexer.clone();
        ahead.skip_blank_lines();
        if ahead.rest().is_empty() {
            self.guard_file(guard);
        }
    }

    pub fn guard_file(&mut self, guard: Symbol) {
        let name = self.session.files[self.input.file].name.clone();
        self.includes
            .guards
            .entry(name)
            .or_insert(Guard::Macro(guard));
        if let Some(recording) = &mut self.recording {
            recording.guard = Some(guard);
        }
    }
}

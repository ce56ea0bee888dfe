//! `#if` and its kin. A group that is not taken is searched for directives, not cut into tokens.

use super::{directive::Keyword, reader::Preprocessor};
use crate::source::{Span, Symbol};

#[derive(Clone, Copy, PartialEq)]
pub struct Conditional {
    pub span: Span,
    /// Whether no later group may be taken.
    settled: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that opens its file, while the conditional has no other group.
    guard: Option<Symbol>,
}

impl Conditional {
    pub fn shifted(self, shift: u32) -> Self {
        Self {
            span: self.span.shifted(shift),
            ..self
        }
    }
}

impl Preprocessor<'_> {
    /// Obeys a conditional directive, and goes on to the next group that is taken.
    pub fn conditional(&mut self, mut keyword: Keyword, mut hash: Span) {
        // How many of the open conditionals lie wholly in a skipped group.
        let mut nested = 0;
        let mut taken = self.obey_conditional(keyword, hash, false);
        let mut start = self.input.lexer.offset();
        while !taken {
            let Some(next) = self.input.lexer.skip_to_directive() else {
                return self.note_skipped(start, self.input.lexer.offset());
            };
            (hash, keyword) = (next, Keyword::of(self.input.lexer.word()));
            match keyword {
                Keyword::If | Keyword::Ifdef | Keyword::Ifndef => {
                    nested += 1;
                    self.obey_conditional(keyword, hash, true);
                }
                Keyword::Elif | Keyword::Else | Keyword::Endif => {
                    taken = self.obey_conditional(keyword, hash, nested > 0) && nested == 0;
                    if nested == 0 {
                        self.note_skipped(start, hash.start);
                        start = self.input.lexer.offset();
                    }
                    nested -= usize::from(nested > 0 && keyword == Keyword::Endif);
                }
                _ => {}
            }
            self.input.lexer.skip_line();
        }
    }

    fn note_skipped(&mut self, start: u32, end: u32) {
        if let Some(index) = &mut self.session.index {
            index.skipped.push(Span { start, end });
        }
    }

    /// Whether the text after the directive is read.
    fn obey_conditional(&mut self, keyword: Keyword, hash: Span, skipped: bool) -> bool {
        let span = self.span_since(hash);
        if let Keyword::If | Keyword::Ifdef | Keyword::Ifndef = keyword {
            let (taken, guard) = if skipped {
                (false, None)
            } else {
                self.opening(keyword, span)
            };
            self.conditionals.push(Conditional {
                span,
                settled: taken || skipped,
                has_else: false,
                guard,
            });
            return taken;
        }
        let own = self.conditionals.len() > self.input.outer_conditionals;
        let Some(mut open) = self.conditionals.pop_if(|_| own) else {
            let message = format!("`{}` has no `#if` before it", self.session.files.text(span));
            self.error(span, message);
            self.input.lexer.skip_line();
            return true;
        };
        if keyword != Keyword::Elif && !skipped {
            self.expect_line_end();
        }
        if keyword == Keyword::Endif {
            self.note_guard(open.guard);
            return true;
        }
        if open.has_else {
            let message = format!("`{}` comes after `#else`", self.session.files.text(span));
            self.error(span, message)
                .label(open.span, "in this conditional");
        }
        let taken = !open.settled && (keyword == Keyword::Else || self.condition(span));
        open.settled |= taken;
        open.has_else |= keyword == Keyword::Else;
        self.conditionals.push(Conditional {
            guard: None,
            ..open
        });
        taken
    }

    /// Whether a conditional's first group is taken, and the macro that may guard the file.
    fn opening(&mut self, keyword: Keyword, span: Span) -> (bool, Option<Symbol>) {
        if keyword == Keyword::If {
            return (self.condition(span), None);
        }
        let Some((name, _)) = self.macro_name(span) else {
            return (false, None);
        };
        self.expect_line_end();
        let guards = keyword == Keyword::Ifndef && span.start == self.input.first_token;
        (
            self.find_macro(name).is_some() == (keyword == Keyword::Ifdef),
            guards.then_some(name),
        )
    }
}

//! The ways to mend tokens at a syntax error, likeliest first. Only a parser can tell which works.

use std::ops::Range;

use super::brackets::{self, Misindented};
use crate::{
    preprocess::{Punct, Token, TokenKind},
    source::{Files, Span, Symbol},
};

/// How many braces one repair adds or removes.
const BRACES: usize = 8;

pub struct Repair {
    /// What takes the place of all the tokens.
    pub tokens: Vec<Token>,
    /// Those of the old tokens whose meaning is now a guess.
    pub damaged: Range<usize>,
    pub dropped: Range<usize>,
}

/// A bracket that is open.
struct Opener {
    at: usize,
    closer: Punct,
    /// Whether it holds statements or declarations.
    is_block: bool,
    /// The `;` that the head of a `for` still needs.
    semicolons: usize,
    /// How many `?` await their `:`.
    colons: usize,
}

/// The brackets that are open at some token, and the statement that it is in.
struct Nesting {
    /// The first stands for the file.
    open: Vec<Opener>,
    statement: usize,
}

/// Some whole declarations, and the token at which a parser got stuck in them.
pub struct Repairer<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    pub files: &'a Files,
    pub keyword_for: Symbol,
    /// Stands for a missing operand or name.
    pub placeholder: Symbol,
}

impl Repairer<'_> {
    pub const WAYS: usize = 9;

    pub fn repair(&self, way: usize) -> Option<Repair> {
        let ways: [fn(&Self) -> Option<Repair>; Repairer::WAYS] = [
            Self::balance_braces,
            Self::end_at_line_break,
            |this| Some(this.insert(this.at, this.at, vec![this.operand(this.at)?])),
            |this| Some(this.insert(this.at, this.at, this.closers(this.at))),
            |this| Some(this.end_statement(this.at, this.at)),
            |this| Some(this.end_statement(this.at, this.next_line())),
            |this| Some(this.insert(this.at, this.next_stop(), this.closers(this.at))),
            |this| (this.at < this.tokens.len()).then(|| this.insert(this.at, this.at + 1, vec![])),
            Self::drop_statement,
        ];
        ways[way](self)
    }

    fn punct(&self, at: usize) -> Option<Punct> {
        match self.tokens.get(at)?.kind {
            TokenKind::Punct(punct) => Some(punct),
            _ => None,
        }
    }

    fn starts_line(&self, at: usize) -> bool {
        brackets::starts_line(self.tokens, at, self.files)
    }

    fn next_line(&self) -> usize {
        let end = self.tokens.len();
        (self.at + 1..end)
            .find(|&at| self.starts_line(at) || self.punct(at) == Some(Punct::RightBrace))
            .unwrap_or(end)
    }

    fn next_stop(&self) -> usize {
        let rest = &self.tokens[self.at..];
        self.at + rest.iter().take_while(|it| !brackets::is_stop(it)).count()
    }

    fn nesting(&self, end: usize) -> Nesting {
        use Punct::*;
        let opener = |at, closer, is_block, semicolons| Opener {
            at,
            closer,
            is_block,
            semicolons,
            colons: 0,
        };
        let (mut open, mut statement) = (vec![opener(0, RightBrace, true, 0)], 0);
        for at in 0..end {
            let (Some(punct), Some(inner)) = (self.punct(at), open.last_mut()) else {
                continue;
            };
            let previous = at.checked_sub(1).map(|at| self.tokens[at].kind);
            let was_in_block = inner.is_block;
            match punct {
                LeftParen => {
                    let is_for = previous == Some(TokenKind::Identifier(self.keyword_for));
                    open.push(opener(at, RightParen, false, 2 * usize::from(is_for)));
                }
                LeftBracket => open.push(opener(at, RightBracket, false, 0)),
                LeftBrace => {
                    let is_block = was_in_block && previous != Some(TokenKind::Punct(Equal));
                    open.push(opener(at, RightBrace, is_block, 0));
                }
                RightParen | RightBracket | RightBrace => open.truncate((open.len() - 1).max(1)),
                Semicolon => inner.semicolons = inner.semicolons.saturating_sub(1),
                Question => inner.colons += 1,
                Colon => inner.colons = inner.colons.saturating_sub(1),
                _ => {}
            }
            let is_in_block = open.last().is_some_and(|inner| inner.is_block);
            if was_in_block && is_in_block && brackets::is_stop(&self.tokens[at]) {
                statement = at + 1;
            }
        }
        Nesting { open, statement }
    }

    /// A placeholder, if the token before `end` is waiting for an operand.
    fn operand(&self, end: usize) -> Option<TokenKind> {
        use Punct::{MinusMinus, PlusPlus, RightBracket, RightParen};
        let last = end.checked_sub(1)?;
        let is_complete = [RightParen, RightBracket, PlusPlus, MinusMinus]
            .contains(&self.punct(last)?)
            || brackets::is_stop(&self.tokens[last]);
        (!is_complete).then_some(TokenKind::Identifier(self.placeholder))
    }

    /// What completes the expressions that are open at `end`.
    fn closers(&self, end: usize) -> Vec<TokenKind> {
        let mut kinds = Vec::from_iter(self.operand(end));
        for opener in self.nesting(end).open.iter().rev() {
            for _ in 0..opener.colons {
                kinds.push(TokenKind::Punct(Punct::Colon));
                kinds.push(TokenKind::Identifier(self.placeholder));
            }
            if opener.is_block {
                break;
            }
            let marks = std::iter::repeat_n(Punct::Semicolon, opener.semicolons);
            kinds.extend(marks.chain([opener.closer]).map(TokenKind::Punct));
        }
        kinds
    }

    fn end_statement(&self, start: usize, end: usize) -> Repair {
        let mut kinds = self.closers(start);
        kinds.push(TokenKind::Punct(Punct::Semicolon));
        self.insert(start, end, kinds)
    }

    /// The line before is still being typed, and the parser has read on into the next statement.
    fn end_at_line_break(&self) -> Option<Repair> {
        let first = self.nesting(self.at).statement;
        let cut = (first..=self.at).rfind(|&at| self.starts_line(at))?;
        (self.punct(cut - 1) != Some(Punct::Semicolon)).then(|| self.end_statement(cut, cut))
    }

    /// With the block that it heads, if any.
    fn drop_statement(&self) -> Option<Repair> {
        let Nesting { open, statement } = self.nesting(self.at);
        let stop = self.next_stop();
        let in_list = (open.iter()).find(|it| !it.is_block && it.closer == Punct::RightBrace);
        let end = match (in_list, self.punct(stop)) {
            (Some(list), _) => brackets::after_braces(self.tokens, list.at),
            (None, Some(Punct::LeftBrace)) => brackets::after_braces(self.tokens, stop),
            (None, Some(Punct::Semicolon)) => stop + 1,
            _ => stop,
        };
        Some(self.insert(statement, end.max(self.at), Vec::new()))
    }

    /// Puts `kinds` in the place of some tokens. At the end of the file, also closes every block.
    fn insert(&self, start: usize, end: usize, mut kinds: Vec<TokenKind>) -> Repair {
        let Nesting { open, statement } = self.nesting(start);
        if end == self.tokens.len() {
            for _ in open.iter().skip(1).filter(|it| it.is_block) {
                kinds.extend([Punct::RightBrace, Punct::Semicolon].map(TokenKind::Punct));
            }
        }
        let span = self.gap(self.tokens, start);
        let inserted: Vec<_> = kinds.into_iter().map(|kind| Token { kind, span }).collect();
        Repair {
            tokens: [&self.tokens[..start], &inserted, &self.tokens[end..]].concat(),
            damaged: statement..end.max(self.at),
            dropped: start..end,
        }
    }

    /// The empty span before a token.
    fn gap(&self, tokens: &[Token], at: usize) -> Span {
        let last = tokens[..at].last();
        let end = last.map_or(0, |last| self.files.end_of(last.span));
        Span { start: end, end }
    }

    /// Adds or removes the braces that the indentation speaks for.
    fn balance_braces(&self) -> Option<Repair> {
        let surplus = Some(brackets::unclosed_braces(self.tokens)).filter(|&it| it != 0)?;
        let (mut tokens, mut is_guess) = (self.tokens.to_vec(), false);
        for _ in 0..surplus.unsigned_abs().min(BRACES) {
            let Misindented { open, close } = brackets::misindented(&tokens, self.files)?;
            if surplus > 0 {
                let at = brackets::dedent_after(&tokens, open?, self.files)?;
                let (kind, span) = (TokenKind::Punct(Punct::RightBrace), self.gap(&tokens, at));
                tokens.insert(at, Token { kind, span });
            } else {
                is_guess |= open.is_none();
                tokens.remove(close?);
            }
        }
        Some(Repair {
            tokens,
            damaged: 0..if is_guess { self.tokens.len() } else { 0 },
            dropped: 0..0,
        })
    }
}

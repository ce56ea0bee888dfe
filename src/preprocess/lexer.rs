//! Cuts one file into preprocessing tokens, and finds the next directive without doing so.
//!
//! The lexer reports nothing itself: what is wrong with the text waits in [`Lexer::faults`].

use std::sync::Arc;

use memchr::{memchr_iter, memchr2, memchr3};

use super::{Punct, Token, TokenKind, scan};
use crate::source::{File, Names, Span, Symbol};

/// A token on its way through macro expansion.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether blanks or a comment stand before it.
    pub spaced: bool,
    /// A macro's name that was met in that macro's own expansion is never expanded.
    pub painted: bool,
}

impl Lexeme {
    pub fn new(kind: TokenKind, span: Span, spaced: bool) -> Self {
        Self {
            kind,
            span,
            spaced,
            painted: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    UnclosedComment,
    Continuation,
}

/// What comes next outside a directive.
pub enum Next {
    Token(Lexeme),
    /// The `#` that opens a directive.
    Directive(Span),
    End,
}

#[derive(Clone)]
pub struct Lexer {
    text: Arc<str>,
    base: u32,
    at: usize,
    at_line_start: bool,
    /// Whether a backslash may join two lines. Where it may not, it still does, but for a
    /// comment's.
    pub continuations: bool,
    pub faults: Vec<(Fault, Span)>,
}

/// The text, less the line continuations that it ends with.
fn without_continuations(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., b'\\', b'\n'] | [rest @ .., b'\\', b'\r', b'\n'] = text {
        text = rest;
    }
    text
}

impl Lexer {
    pub fn new(file: &File, continuations: bool) -> Self {
        Self {
            text: file.text.clone(),
            base: file.base,
            at: if file.text.starts_with('\u{feff}') {
                '\u{feff}'.len_utf8()
            } else {
                0
            },
            at_line_start: true,
            continuations,
            faults: Vec::new(),
        }
    }

    /// A lexer in the middle of a line that was read before.
    pub fn resumed(file: &File, offset: u32) -> Self {
        let at = (offset - file.base) as usize;
        Self {
            at,
            at_line_start: false,
            ..Self::new(file, true)
        }
    }

    pub fn offset(&self) -> u32 {
        self.base + self.at as u32
    }

    /// The offset in the file, and whether only blanks precede it on its line.
    pub fn place(&self) -> (u32, bool) {
        (self.at as u32, self.at_line_start)
    }

    pub fn go_to(&mut self, (offset, at_line_start): (u32, bool)) {
        (self.at, self.at_line_start) = (offset as usize, at_line_start);
    }

    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn span_from(&self, start: usize) -> Span {
        Span {
            start: self.base + start as u32,
            end: self.offset(),
        }
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    #[inline]
    pub fn next(&mut self, names: &mut Names) -> Next {
        let spaced = self.skip_blank_lines();
        let first_on_line = std::mem::take(&mut self.at_line_start);
        match self.byte(self.at) {
            None => Next::End,
            Some(b'#') if first_on_line => {
                self.at += 1;
                Next::Directive(self.span_from(self.at - 1))
            }
            Some(_) => Next::Token(self.token(spaced, names)),
        }
    }

    /// Appends tokens for as long as each stands for one token, which most do.
    ///
    /// Returns a name for which `stands_for` has none. Stops before a directive, a backslash and
    /// the end, for [`next`](Self::next) to read.
    #[inline]
    pub fn plain_tokens(
        &mut self,
        names: &mut Names,
        tokens: &mut Vec<Token>,
        mut stands_for: impl FnMut(Symbol, Span, &Names) -> Option<TokenKind>,
    ) -> Option<Lexeme> {
        let (text, base) = (self.text.clone(), self.base);
        let (bytes, mut at) = (text.as_bytes(), self.at);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            let span = |end: usize| Span {
                start: base + start as u32,
                end: base + end as u32,
            };
            // Tests in the order of likelihood are better predicted than one jump by table.
            let kind = if scan::starts_word(byte) {
                let end = scan::word_end(bytes, at + 1);
                if bytes.get(end) == Some(&b'\\') {
                    break;
                }
                let name = names.intern_in(&text, at..end);
                at = end;
                let Some(kind) = stands_for(name, span(end), names) else {
                    (self.at, self.at_line_start) = (end, false);
                    return Some(Lexeme::new(TokenKind::Identifier(name), span(end), true));
                };
                kind
            } else if let Some(punct) = Punct::LONE[usize::from(byte)] {
                at += 1;
                TokenKind::Punct(punct)
            } else if byte == b' ' || byte == b'\t' {
                at += 1;
                continue;
            } else if byte == b'\n' || byte == b'\r' {
                (at, self.at_line_start) = (at + 1, true);
                continue;
            } else if byte == b'/' && matches!(bytes.get(at + 1), Some(b'/' | b'*')) {
                self.at = at;
                self.skip_comment();
                at = self.at;
                continue;
            } else {
                let (class, end) = scan::token(&text, at);
                if byte == b'#' || class == scan::Class::Stray || bytes.get(end) == Some(&b'\\') {
                    break;
                }
                at = end;
                class.kind(&text, start..end, names)
            };
            self.at_line_start = false;
            tokens.push(Token {
                kind,
                span: span(at),
            });
            // A lone space is passed without a branch.
            at += usize::from(bytes.get(at) == Some(&b' '));
        }
        self.at = at;
        None
    }

    /// The next token of a directive. The line's end is not passed.
    #[inline]
    pub fn next_on_line(&mut self, names: &mut Names) -> Option<Lexeme> {
        let spaced = self.skip_blanks();
        (!self.at_line_end()).then(|| self.token(spaced, names))
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.byte(self.at), None | Some(b'\n' | b'\r'))
    }

    /// The name of a directive, which is not worth interning.
    pub fn word(&mut self) -> &[u8] {
        self.skip_blanks();
        let start = self.at;
        if !self.byte(start).is_some_and(|byte| byte.is_ascii_digit()) {
            self.at = scan::word_end(self.text.as_bytes(), start);
        }
        &self.text.as_bytes()[start..self.at]
    }

    /// `"name"` or `<name>`, in which a backslash escapes nothing; and whether it is the latter.
    pub fn header_name(&mut self) -> Option<(String, bool)> {
        self.skip_blanks();
        let closer = match self.byte(self.at)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let inside = &self.text[self.at + 1..];
        let length = memchr2(closer, b'\n', inside.as_bytes())?;
        (inside.as_bytes()[length] == closer).then(|| {
            self.at += length + 2;
            (inside[..length].to_owned(), closer == b'>')
        })
    }

    #[inline]
    fn token(&mut self, spaced: bool, names: &mut Names) -> Lexeme {
        let start = self.at;
        let (class, end) = scan::token(&self.text, start);
        let kind = if self.byte(end) == Some(b'\\') || class == scan::Class::Stray {
            self.spliced_token(names)
        } else {
            self.at = end;
            class.kind(&self.text, start..end, names)
        };
        Lexeme::new(kind, self.span_from(start), spaced)
    }

    /// A token that may go on past a line continuation.
    #[cold]
    fn spliced_token(&mut self, names: &mut Names) -> TokenKind {
        let text = self.text.clone();
        let mut joined = String::new();
        loop {
            let piece_start = joined.len();
            let piece = &text[self.at..];
            let bound = scan::longest_token(piece, joined.as_bytes().first().copied());
            let splice = (0..bound).find_map(|at| Some((at, self.continuation_end(self.at + at)?)));
            joined += &piece[..splice.map_or(bound, |(at, _)| at)];
            let (class, end) = scan::token(&joined, 0);
            let open =
                end == joined.len() || (class == scan::Class::Stray && joined.starts_with('"'));
            match splice {
                Some((at, after)) if open => {
                    self.at += at;
                    self.pass_continuation(after);
                }
                _ => {
                    self.at += end.saturating_sub(piece_start);
                    return class.kind(&joined, 0..end, names);
                }
            }
        }
    }

    /// Where the next line starts, if the text at `at` is a backslash that ends its line.
    fn continuation_end(&self, at: usize) -> Option<usize> {
        let rest = self.text.as_bytes()[at..].strip_prefix(b"\\")?;
        let blanks = rest
            .iter()
            .take_while(|&&byte| matches!(byte, b' ' | b'\t'))
            .count();
        match rest[blanks..] {
            [b'\r', b'\n', ..] => Some(at + blanks + 3),
            [b'\n' | b'\r', ..] => Some(at + blanks + 2),
            _ => None,
        }
    }

    fn pass_continuation(&mut self, end: usize) {
        if !self.continuations {
            self.at += 1;
            self.faults
                .push((Fault::Continuation, self.span_from(self.at - 1)));
        }
        self.at = end;
    }

    /// Skips blanks, comments and continuations within a line, and says whether there was a gap.
    #[inline]
    pub fn skip_blanks(&mut self) -> bool {
        let mut spaced = false;
        loop {
            match self.byte(self.at) {
                Some(b' ' | b'\t' | b'\x0b' | b'\x0c') => self.at += 1,
                Some(b'/') if self.skip_comment() => {}
                Some(b'\\') => {
                    let Some(end) = self.continuation_end(self.at) else {
                        return spaced;
                    };
                    self.pass_continuation(end);
                    continue;
                }
                _ => return spaced,
            }
            spaced = true;
        }
    }

    #[inline]
    pub fn skip_blank_lines(&mut self) -> bool {
        let mut spaced = self.skip_blanks();
        while let Some(b'\n' | b'\r') = self.byte(self.at) {
            self.at += 1;
            (self.at_line_start, spaced) = (true, true);
            self.skip_blanks();
        }
        spaced
    }

    /// Skips the comment that the slash at hand opens, if it opens one.
    fn skip_comment(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        match self.byte(self.at + 1) {
            Some(b'/') => loop {
                let rest = &bytes[self.at..];
                self.at += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                // After an undecodable byte, a backslash is the second half of a Shift JIS
                // character.
                let line = &self.text[..self.at];
                let joins =
                    self.continuations && line.ends_with('\\') && !line.ends_with("\u{fffd}\\");
                match joins.then(|| self.continuation_end(self.at - 1)).flatten() {
                    Some(end) => self.at = end,
                    None => return true,
                }
            },
            Some(b'*') => {
                self.at += 2;
                let inside = &bytes[self.at..];
                let closes =
                    |&slash: &usize| without_continuations(&inside[..slash]).ends_with(b"*");
                match memchr_iter(b'/', inside).find(closes) {
                    Some(slash) => self.at += slash + 1,
                    None => {
                        self.faults
                            .push((Fault::UnclosedComment, self.span_from(self.at - 2)));
                        self.at = bytes.len();
                    }
                }
                true
            }
            _ => false,
        }
    }

    /// Moves to the end of the logical line without making tokens, and returns what it passed.
    pub fn skip_line(&mut self) -> &str {
        let start = self.at;
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += rest
                .iter()
                .take_while(|&&byte| !scan::interrupts_line(byte))
                .count();
            match self.byte(self.at) {
                Some(b'/') if self.skip_comment() => {}
                Some(b'/') => self.at += 1,
                Some(b'"') => self.at = scan::token(&self.text, self.at).1,
                Some(b'\\') => match self.continuation_end(self.at) {
                    Some(end) => self.pass_continuation(end),
                    None => self.at += 1,
                },
                _ => return &self.text[start..self.at],
            }
        }
    }

    /// The offset of the line after the one whose end is at hand.
    pub fn next_line_offset(&self) -> u32 {
        let rest = self.rest();
        self.offset()
            + if rest.starts_with("\r\n") {
                2
            } else {
                rest.len().min(1) as u32
            }
    }

    /// Moves past the `#` of the next directive, looking at little but comments on the way.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        // Only blanks and comments lie between a line's start and this offset.
        let mut clear = self.at_line_start.then_some(self.at);
        self.at_line_start = false;
        loop {
            let bytes = self.text.as_bytes();
            let Some(gap) = memchr3(b'#', b'/', b'"', &bytes[self.at..]) else {
                self.at = bytes.len();
                return None;
            };
            let (before, found) = (&bytes[..self.at + gap], bytes[self.at + gap]);
            self.at += gap;
            let blank = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c');
            let indent = before
                .iter()
                .rposition(|byte| !blank(byte))
                .map_or(0, |at| at + 1);
            let first_on_line = match before[..indent] {
                [.., b'\\', b'\n'] | [.., b'\\', b'\r', b'\n']
                    if clear.is_none_or(|at| at + 2 < indent) =>
                {
                    false
                }
                [.., b'\n' | b'\r'] => true,
                _ => clear.is_some_and(|at| indent <= at),
            };
            match found {
                b'#' if first_on_line => {
                    self.at += 1;
                    return Some(self.span_from(self.at - 1));
                }
                b'/' if self.skip_comment() => clear = first_on_line.then_some(self.at),
                _ => self.at = scan::token(&self.text, self.at).1,
            }
        }
    }
}

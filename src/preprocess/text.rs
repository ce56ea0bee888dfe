//! The preprocessed source as text, which compiles to the same module with the same line numbers.

use std::{fmt::Write, ops::Range};

use super::{Directive, DirectiveKind, Preprocessed, Punct, Rules, Token, TokenKind};
use crate::source::{Session, Span};

/// The most blank lines that are written where `#line` would do.
const BLANK_LINES: u32 = 64;

pub fn text(preprocessed: &Preprocessed, rules: &Rules, session: &Session) -> String {
    let main = session
        .files
        .file_at(preprocessed.end.start)
        .map_or("", |file| &session.files[file].name);
    let mut printer = Printer {
        rules,
        session,
        text: String::new(),
        file: main,
        line: 1,
        previous: None,
        reach: 0..0,
        may_name: !rules.is_glsl(),
    };
    // `#version` stays first, ahead of what a preamble supplied.
    let is_version = |directive: &&Directive| matches!(directive.kind, DirectiveKind::Version(_));
    preprocessed
        .directives
        .iter()
        .filter(is_version)
        .for_each(|version| printer.directive(version));
    let mut directives = preprocessed
        .directives
        .iter()
        .filter(|it| !is_version(it))
        .peekable();
    for (position, &token) in preprocessed.tokens.iter().enumerate() {
        while let Some(directive) = directives.next_if(|it| it.position as usize <= position) {
            printer.directive(directive);
        }
        printer.token(token);
    }
    directives.for_each(|directive| printer.directive(directive));
    printer.end_line();
    printer.text
}

struct Printer<'a> {
    rules: &'a Rules<'a>,
    session: &'a Session,
    text: String,
    /// Where a compiler that read the text so far would take itself to be.
    file: &'a str,
    line: u32,
    /// The last token on the line that is being written.
    previous: Option<Token>,
    /// The source whose tokens go on that line.
    reach: Range<u32>,
    /// Whether `#line` may have a file's name, for which GLSL needs an extension.
    may_name: bool,
}

impl Printer<'_> {
    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.new_line();
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line = self.line.wrapping_add(1);
        self.previous = None;
        self.reach = 0..0;
    }

    /// Goes to the line of `span`, and returns its column.
    fn move_to(&mut self, span: Span) -> u32 {
        let Some(place) = self.session.files.locate(span.start) else {
            return 1;
        };
        let ahead = place.line.wrapping_sub(self.line);
        if place.name == self.file && (ahead <= BLANK_LINES || self.text.is_empty()) {
            (0..ahead.min(u16::MAX.into())).for_each(|_| self.new_line());
            return place.column;
        }
        self.end_line();
        let numbered = self.rules.is_glsl() && place.name.parse::<i32>().is_ok();
        if place.name != self.file && !numbered && !std::mem::replace(&mut self.may_name, true) {
            self.text += "#extension GL_GOOGLE_cpp_style_line_directive : enable\n";
        }
        let line = place.line.wrapping_sub(self.rules.line_bias()) as i32;
        let _ = match place.name {
            name if name == self.file => writeln!(self.text, "#line {line}"),
            name if numbered => writeln!(self.text, "#line {line} {name}"),
            name => writeln!(
                self.text,
                "#line {line} \"{}\"",
                name.replace('\\', "\\\\").replace('"', "\\\"")
            ),
        };
        (self.file, self.line) = (place.name, place.line);
        place.column
    }

    fn token(&mut self, token: Token) {
        // The tokens of a macro's use stay together, whatever lines its arguments came from.
        let mut column = 1;
        if !self.reach.contains(&token.span.start) {
            column = self.move_to(token.span);
            let end = self.session.files.end_of(token.span);
            let rest = self.session.files.text(Span {
                start: end,
                end: u32::MAX,
            });
            let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
            self.reach = token.span.start + 1 - column..end + length as u32;
        }
        self.append(token, column);
    }

    fn append(&mut self, token: Token, column: u32) {
        let gap = self.previous.map_or(column - 1, |previous| {
            needs_space(previous.kind, token.kind).into()
        });
        self.text.extend(std::iter::repeat_n(' ', gap as usize));
        token.kind.spell(&self.session.names, &mut self.text);
        self.previous = Some(token);
    }

    fn directive(&mut self, directive: &Directive) {
        if let DirectiveKind::Include | DirectiveKind::LineWithName = directive.kind {
            return;
        }
        self.end_line();
        self.move_to(directive.span);
        let names = &self.session.names;
        match &directive.kind {
            DirectiveKind::Version(version) => {
                let profile = version.profile.map_or("", |profile| &names[profile]);
                self.text += format!("#version {} {profile}", version.number).trim_end();
            }
            &DirectiveKind::Extension { name, behaviour } => {
                self.text
                    .extend(["#extension ", &names[name], " : ", &names[behaviour]]);
            }
            DirectiveKind::Pragma(tokens) => {
                self.text += "#pragma";
                tokens.iter().for_each(|&token| self.append(token, 2));
            }
            DirectiveKind::Include | DirectiveKind::LineWithName => {}
        }
        self.new_line();
    }
}

/// Leaves out only spaces that nobody writes, and never lets two tokens run together.
fn needs_space(left: TokenKind, right: TokenKind) -> bool {
    use {
        Punct::*,
        TokenKind::{Identifier, Punct as Mark},
    };
    !matches!(
        (left, right),
        (Mark(LeftParen | LeftBracket), _)
            | (_, Mark(RightParen | RightBracket | Comma | Semicolon))
            | (
                Identifier(_) | Mark(RightParen | RightBracket),
                Mark(LeftParen | LeftBracket | Dot)
            )
            | (Mark(Dot | ColonColon), Identifier(_))
            | (Identifier(_), Mark(ColonColon))
    )
}

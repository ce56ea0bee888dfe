//! The edits that a diagnostic's help lines describe.
//!
//! A help line puts the text to write in backticks. `tests/analysis.rs` applies a fix of each kind,
//! so a line that is reworded cannot lose its fix unnoticed.

use std::{ops::Range, sync::Arc};

use super::{Analysis, text::Written};
use crate::{
    api::{Diagnostic, Place},
    preprocess::{DirectiveKind, Punct},
    source::Span,
};

/// A change to one file that mends what a [`Diagnostic`] reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    /// Such as "Change to `normal`".
    pub title: String,
    /// The file's name.
    pub file: Arc<str>,
    /// Each run of its text, and what takes its place. They are in order, and do not overlap.
    pub edits: Vec<(Range<usize>, String)>,
}

/// The words that a help line starts with, and what to do with each piece of code in it.
type Recipe = fn(&Fixer, &str) -> Option<Fix>;

const RECIPES: [(&str, Recipe); 10] = [
    ("did you mean", |it, code| it.respell(code)),
    ("in GLSL that is", |it, code| it.translate(code)),
    ("in HLSL that is", |it, code| it.translate(code)),
    ("it needs `#", |it, code| it.require(code)),
    ("add `precision", |it, code| it.before_declarations(code)),
    ("`#undef` it first", |it, _| it.undefine()),
    ("convert it explicitly", |it, code| it.wrap(code, &[])),
    ("use `any(…)`", |it, code| it.wrap(code, &CONDITION_ENDS)),
    ("take the components", |it, code| it.select(code)),
    // This one is a message.
    ("expected `;` after", |it, code| {
        it.append(code).filter(|_| code == ";")
    }),
];

const CONDITION_ENDS: [Punct; 4] = [
    Punct::Question,
    Punct::Colon,
    Punct::AmpAmp,
    Punct::PipePipe,
];

impl Analysis {
    /// The fixes for one of this shader's diagnostics.
    pub fn fixes(&self, diagnostic: &Diagnostic) -> Vec<Fix> {
        let Some(place) = &diagnostic.place else {
            return Vec::new();
        };
        let fixer = Fixer {
            analysis: self,
            diagnostic,
            place,
        };
        let lines = diagnostic.helps.iter().chain([&diagnostic.message]);
        let fixes = lines.filter_map(|line| {
            let (_, recipe) = RECIPES.iter().find(|row| line.starts_with(row.0))?;
            Some(quoted(line).filter_map(|code| recipe(&fixer, code)))
        });
        fixes.flatten().collect()
    }
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split('`').skip(1).step_by(2)
}

struct Fixer<'a> {
    analysis: &'a Analysis,
    diagnostic: &'a Diagnostic,
    place: &'a Place,
}

impl<'a> Fixer<'a> {
    /// The first at the diagnostic's place, unless a macro's body has what it is about.
    fn token(&self) -> Option<Written<'a>> {
        let offset = self
            .analysis
            .offset(&self.place.path, self.place.bytes.start)?;
        let token = self.analysis.token_at(offset)?;
        self.analysis
            .expansion_at(offset)
            .is_none()
            .then_some(token)
    }

    fn fix(&self, title: String, edits: &[(u32, u32, &str)]) -> Option<Fix> {
        let location = |start, end| self.analysis.location(Span { start, end });
        let edit = |&(start, end, text): &(_, _, &str)| {
            Some((location(start, end)?.bytes, text.to_owned()))
        };
        Some(Fix {
            title,
            file: location(edits[0].0, edits[0].1)?.file,
            edits: edits.iter().map(edit).collect::<Option<_>>()?,
        })
    }

    /// The message quotes the wrong name last.
    fn respell(&self, code: &str) -> Option<Fix> {
        let last = |path: &'_ str| path.rsplit("::").next().map(str::to_owned);
        let wrong = last(quoted(&self.diagnostic.message).last()?)?;
        let is_at_place = |it: &Written| self.analysis.bytes(it.span()).end <= self.place.bytes.end;
        let mut tokens = self.token()?.onwards().take_while(is_at_place);
        let Span { start, end } = tokens.find(|it| it.text() == wrong)?.span();
        self.fix(format!("Change to `{code}`"), &[(start, end, &last(code)?)])
    }

    /// Only where the other name takes the same arguments, and computes the same.
    fn translate(&self, code: &str) -> Option<Fix> {
        let name = code.split('(').next()?;
        let differs = [
            "",
            "clamp",
            "mod",
            "fmod",
            "texture",
            "image.Sample",
            "tex2D",
        ];
        self.respell(name).filter(|_| !differs.contains(&name))
    }

    /// A `#version` or an `#extension`.
    fn require(&self, code: &str) -> Option<Fix> {
        let directives = self.analysis.preprocessed.directives.iter();
        let mut versions = directives.filter_map(|it| match it.kind {
            DirectiveKind::Version(version) => Some(version.span),
            _ => None,
        });
        let version = versions.next()?;
        if code.starts_with("#version") {
            return self.fix(
                format!("Change to `{code}`"),
                &[(version.start, version.end, code)],
            );
        }
        let line = self.next_line(version.end)?;
        self.add_line(code, line)
    }

    fn before_declarations(&self, code: &str) -> Option<Fix> {
        let first = self.analysis.preprocessed.tokens.first()?;
        self.add_line(code, self.line_start(first.span.start)?)
    }

    fn undefine(&self) -> Option<Fix> {
        let name = self.token()?;
        let line = self.line_start(name.hash()?.span().start)?;
        self.add_line(&format!("#undef {}", name.text()), line)
    }

    fn line_start(&self, offset: u32) -> Option<u32> {
        let files = &self.analysis.files;
        Some(files[files.file_at(offset)?].physical_line(offset).1)
    }

    fn next_line(&self, start: u32) -> Option<u32> {
        let files = &self.analysis.files;
        let file = &files[files.file_at(start)?];
        Some(start + file.text[(start - file.base) as usize..].find('\n')? as u32 + 1)
    }

    fn add_line(&self, code: &str, at: u32) -> Option<Fix> {
        let files = &self.analysis.files;
        let has_returns = files[files.file_at(at)?].text.contains("\r\n");
        let line = format!("{code}{}", if has_returns { "\r\n" } else { "\n" });
        self.fix(format!("Add `{code}`"), &[(at, at, &line)])
    }

    fn append(&self, code: &str) -> Option<Fix> {
        let end = self
            .analysis
            .offset(&self.place.path, self.place.bytes.end)?;
        self.fix(format!("Add `{code}`"), &[(end, end, code)])
    }

    /// `int(…)`
    fn wrap(&self, code: &str, ends: &[Punct]) -> Option<Fix> {
        let ((before, after), Span { start, end }) = (code.split_once('…')?, self.operand(ends)?);
        self.fix(
            format!("Write `{code}`"),
            &[(start, start, before), (end, end, after)],
        )
    }

    /// `.xyz`
    fn select(&self, code: &str) -> Option<Fix> {
        let Span { start, end } = self.operand(&[])?;
        let is_name = self.token()?.span() == Span { start, end };
        let (before, after) = if is_name { ("", "") } else { ("(", ")") };
        let after = format!("{after}{code}");
        self.fix(
            format!("Add `{code}`"),
            &[(start, start, before), (end, end, &after)],
        )
    }

    /// The whole value around the place, which may be only that of its operator.
    fn operand(&self, ends: &[Punct]) -> Option<Span> {
        use Punct::*;
        let is_end = |token: &Written| {
            let assigns = token.text().ends_with('=')
                && !matches!(
                    token.punct(),
                    Some(EqualEqual | BangEqual | LessEqual | GreaterEqual)
                );
            let separates = [Comma, Semicolon, LeftBrace, RightBrace]
                .iter()
                .chain(ends)
                .any(|&it| token.punct() == Some(it));
            assigns || separates || token.text() == "return"
        };
        let edge = |tokens: &mut dyn Iterator<Item = Written<'a>>, opening: i32| {
            let mut depth = 0;
            let inside = tokens.take_while(|token| {
                depth += opening * token.nesting();
                depth > 0 || depth == 0 && !is_end(token)
            });
            inside.last().map(Written::span)
        };
        let token = self.token()?;
        let first = edge(&mut token.backwards().skip(1), -1).unwrap_or(token.span());
        Some(first.to(edge(&mut token.onwards(), 1)?))
    }
}

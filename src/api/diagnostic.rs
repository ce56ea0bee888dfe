//! Diagnostics that stand alone: each has its places worked out and its severity decided.

use std::{ops::Range, sync::Arc};

use crate::{
    options::{HlslDialect, Lint, Options},
    source::{self, Files, Span, limits},
};

/// Something that is wrong with a shader, or may be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters under the compile's [`WarningOptions`](crate::options::WarningOptions).
    pub severity: Severity,
    /// The kind of warning that it is, or was before it was made an error.
    pub lint: Option<Lint>,
    /// One line, with source text in backticks.
    pub message: String,
    /// The name of the main file.
    pub source: Arc<str>,
    /// None for a fault of the whole shader.
    pub place: Option<Place>,
    /// Other places that matter, such as an earlier declaration.
    pub labels: Vec<Label>,
    /// The instantiations of templates that led to the place, innermost first. A long chain has
    /// only its two ends, and one label for the rest.
    pub instantiations: Vec<Label>,
    /// The name in the definition of each macro in whose use the place lies, innermost first.
    pub macros: Vec<Place>,
    /// The `#include` directives that led to the place, innermost first.
    pub includes: Vec<Place>,
    /// What could be done about it.
    pub helps: Vec<String>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A warning that the replaced tool would not give. It never fails a compile or reaches a build
    /// log.
    Advice,
    /// The compile goes on.
    Warning,
    /// The compile fails.
    Error,
}

/// A place, and what it has to do with a [`Diagnostic`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// Where.
    pub place: Place,
    /// Such as "the earlier definition".
    pub text: String,
}

/// A run of text in a file.
#[derive(Clone)]
#[non_exhaustive]
pub struct Place {
    /// The file's name, or what `#line` has made it.
    pub file: String,
    /// The file's own name, whatever `#line` says.
    pub path: Arc<str>,
    /// Counts from 1, or from what `#line` says.
    pub line: u32,
    /// Counts bytes from 1.
    pub column: u32,
    /// Offsets in the file's text as UTF-8.
    pub bytes: Range<usize>,
    text: Arc<str>,
}

impl std::fmt::Debug for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Place {
    fn new(span: Span, files: &Files) -> Option<Self> {
        let location = files.locate(span.start)?;
        let file = &files[location.file];
        let start = (span.start - file.base) as usize;
        Some(Self {
            file: location.name.to_owned(),
            path: file.name.clone(),
            line: location.line,
            column: location.column,
            bytes: start..start + files.text(span).len(),
            text: file.text.clone(),
        })
    }

    /// The line on which it starts, and the part of that line that it covers.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        let start = self.bytes.start + 1 - self.column as usize;
        let line = self.text[start..].lines().next().unwrap_or_default();
        let within = |offset: usize| (offset - start).min(line.len());
        (line, within(self.bytes.start)..within(self.bytes.end))
    }
}

/// What becomes of a warning; none if it is not shown.
fn severity(lint: Lint, options: &Options) -> Option<Severity> {
    let warnings = &options.warnings;
    let last = |said: &[(Lint, bool)]| said.iter().rfind(|(of, _)| *of == lint).map(|&(_, on)| on);
    let tool_has_it = match lint {
        Lint::Directive
        | Lint::MacroRedefined
        | Lint::Reserved
        | Lint::Deprecated
        | Lint::Ignored => true,
        Lint::Truncation | Lint::MissingReturn | Lint::UnusedResult => {
            options.hlsl.dialect == HlslDialect::Dxc
        }
        Lint::Uninitialised | Lint::UnwrittenOutput | Lint::SharedBinding | Lint::OutOfBounds => {
            false
        }
    };
    Some(match (last(&warnings.enabled), last(&warnings.fatal)) {
        _ if warnings.suppress => return None,
        (Some(false), _) => return None,
        (_, Some(true)) => Severity::Error,
        (None, _) if !tool_has_it && !warnings.all => Severity::Advice,
        (_, None) if warnings.as_errors => Severity::Error,
        _ => Severity::Warning,
    })
}

/// The places of the diagnostics that the options let through.
pub(super) fn shown_spans(
    found: &source::Diagnostics,
    options: &Options,
) -> impl Iterator<Item = Span> {
    let shown = found.iter().filter(|it| match it.severity {
        source::Severity::Error => true,
        source::Severity::Warning(lint) => severity(lint, options).is_some(),
    });
    shown.flat_map(|it| {
        let notes = it.labels.iter().chain(&it.instantiations);
        notes.map(|note| note.0).chain([it.span])
    })
}

/// The `#include` directives that led to a span, innermost first.
fn include_chain(span: Span, files: &Files) -> impl Iterator<Item = Span> {
    let includer = |span: &Span| {
        Some(files[files.file_at(span.start)?].included_from).filter(|from| !from.is_none())
    };
    std::iter::successors(includer(&span), includer)
}

/// The diagnostics that the options let through, in the order of the text.
pub(super) fn resolve(
    found: &source::Diagnostics,
    files: &Files,
    main: &Arc<str>,
    options: &Options,
) -> Vec<Diagnostic> {
    let mut counts = [0; 3];
    let mut shown: Vec<_> = found
        .iter()
        .filter_map(|diagnostic| match diagnostic.severity {
            source::Severity::Error => Some((diagnostic, Severity::Error, None)),
            source::Severity::Warning(lint) => {
                Some((diagnostic, severity(lint, options)?, Some(lint)))
            }
        })
        .filter(|&(_, severity, _)| {
            counts[severity as usize] += 1;
            counts[severity as usize] <= limits::ERRORS
        })
        .collect();
    shown.sort_by_cached_key(|(diagnostic, ..)| {
        let chain = [diagnostic.span]
            .into_iter()
            .chain(include_chain(diagnostic.span, files));
        let mut offsets: Vec<_> = chain.map(|span| span.start.wrapping_sub(1)).collect();
        offsets.reverse();
        offsets
    });
    shown.dedup_by(|(later, ..), (earlier, ..)| {
        later.span == earlier.span && later.message == earlier.message
    });
    let place = |span| Place::new(span, files);
    let label = |(span, text): &(Span, String)| {
        Some(Label {
            place: place(*span)?,
            text: text.clone(),
        })
    };
    let resolved = shown
        .into_iter()
        .map(|(diagnostic, severity, lint)| Diagnostic {
            severity,
            lint,
            message: diagnostic.message.clone(),
            source: main.clone(),
            place: place(diagnostic.span),
            labels: diagnostic.labels.iter().filter_map(label).collect(),
            instantiations: diagnostic.instantiations.iter().filter_map(label).collect(),
            macros: files
                .expansions
                .around(diagnostic.span)
                .filter_map(place)
                .collect(),
            includes: include_chain(diagnostic.span, files)
                .filter_map(place)
                .collect(),
            helps: diagnostic.helps.clone(),
        });
    resolved.collect()
}

//! Diagnostics as text: for people, for what parses each replaced tool's log, and as JSON.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::{Value, json};

use super::{Diagnostic, Label, Place, Severity};

/// A way to print diagnostics. The three tools' styles leave out [`Severity::Advice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// With the source lines marked.
    Human {
        /// Whether to use a terminal's escape codes.
        colour: bool,
    },
    /// `ERROR: a.frag:3: message`
    Glslang {
        /// Whether a column follows the line.
        columns: bool,
        /// Whether the main file is called `0`, as it is when glslang only checks.
        numbered: bool,
    },
    /// `a.frag:3: error: message`
    Glslc {
        /// Whether a count of them comes last.
        summary: bool,
    },
    /// `a.hlsl:3:7: error: message`, and the line.
    Dxc,
    /// The same with `a.hlsl(3,7) : `, which Visual Studio reads.
    Msvc,
    /// The same with `a.hlsl +3:7:`.
    Vi,
    /// One object a line.
    Json,
}

/// The diagnostics in one style; nothing if there are none to show.
pub fn render(diagnostics: &[Diagnostic], style: Style) -> String {
    let mut text = String::new();
    for diagnostic in diagnostics {
        // Writing to a string cannot fail.
        let _ = match style {
            Style::Human { colour } => writeln!(text, "{}\n", human(diagnostic, colour)),
            Style::Json => writeln!(text, "{}", object(diagnostic)),
            _ if diagnostic.severity == Severity::Advice => continue,
            Style::Glslang { columns, numbered } => {
                glslang(&mut text, diagnostic, columns, numbered)
            }
            Style::Glslc { .. } => glslc(&mut text, diagnostic),
            Style::Dxc | Style::Msvc | Style::Vi => dxc(&mut text, diagnostic, style),
        };
    }
    text + &summary(diagnostics, style)
}

fn summary(diagnostics: &[Diagnostic], style: Style) -> String {
    let count = |severity| {
        diagnostics
            .iter()
            .filter(|it| it.severity == severity)
            .count()
    };
    let (warnings, errors) = (count(Severity::Warning), count(Severity::Error));
    match style {
        Style::Glslang { .. } if errors > 0 => {
            format!("ERROR: {errors} compilation errors.  No code generated.\n\n")
        }
        Style::Glslc { summary: true } if warnings + errors > 0 => {
            let counts = [(warnings, "warning"), (errors, "error")]
                .into_iter()
                .filter(|&(count, _)| count > 0);
            let words = counts.map(|(count, kind)| {
                format!("{count} {kind}{}", if count == 1 { "" } else { "s" })
            });
            words.collect::<Vec<_>>().join(" and ") + " generated.\n"
        }
        _ => String::new(),
    }
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Advice => "advice",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A log has one line for a diagnostic, so the helps join the message.
fn one_line(diagnostic: &Diagnostic) -> String {
    let parts = [&diagnostic.message].into_iter().chain(&diagnostic.helps);
    parts
        .map(|part| part.replace('\n', " "))
        .collect::<Vec<_>>()
        .join("; ")
}

/// The other places of a diagnostic, each with what it has to do with it.
fn notes(diagnostic: &Diagnostic) -> impl Iterator<Item = (&Place, &str)> {
    fn label(label: &Label) -> (&Place, &str) {
        (&label.place, &label.text)
    }
    let macros = diagnostic.macros.iter();
    (diagnostic.labels.iter().map(label))
        .chain(macros.map(|place| (place, "expanded from this macro")))
        .chain(diagnostic.instantiations.iter().map(label))
}

/// A log of one line for each entry has the notes of errors only.
fn log_notes(diagnostic: &Diagnostic) -> impl Iterator<Item = (&Place, &str)> {
    notes(diagnostic).filter(|_| diagnostic.severity == Severity::Error)
}

fn glslang(
    text: &mut String,
    diagnostic: &Diagnostic,
    columns: bool,
    numbered: bool,
) -> std::fmt::Result {
    let mut entry = |place: Option<&Place>, kind: &str, message: &str| {
        write!(text, "{}: ", kind.to_uppercase())?;
        if let Some(place) = place {
            let is_numbered = numbered && place.file == *diagnostic.source;
            let file = if is_numbered { "0" } else { &place.file };
            write!(text, "{file}:{}:", place.line)?;
            if columns {
                write!(text, "{}:", place.column)?;
            }
            text.push(' ');
        }
        writeln!(text, "{message}")
    };
    entry(
        diagnostic.place.as_ref(),
        diagnostic.severity.word(),
        &one_line(diagnostic),
    )?;
    log_notes(diagnostic).try_for_each(|(place, note)| entry(Some(place), "note", note))
}

fn glslc(text: &mut String, diagnostic: &Diagnostic) -> std::fmt::Result {
    let mut entry = |place: Option<&Place>, kind: &str, message: &str| match place {
        Some(place) => writeln!(text, "{}:{}: {kind}: {message}", place.file, place.line),
        None => writeln!(text, "{}: {kind}: {message}", diagnostic.source),
    };
    entry(
        diagnostic.place.as_ref(),
        diagnostic.severity.word(),
        &one_line(diagnostic),
    )?;
    log_notes(diagnostic).try_for_each(|(place, note)| entry(Some(place), "note", note))
}

/// A longer line is generated, or is not text, and showing it would help nobody.
const LONGEST_SHOWN_LINE: usize = 4096;

fn dxc(text: &mut String, diagnostic: &Diagnostic, style: Style) -> std::fmt::Result {
    let mut entry = |place: Option<&Place>, kind: &str, message: &str| {
        let Some(place) = place else {
            return writeln!(text, "{kind}: {message}");
        };
        let Place {
            file, line, column, ..
        } = place;
        match style {
            Style::Msvc => write!(text, "{file}({line},{column}) : "),
            Style::Vi => write!(text, "{file} +{line}:{column}:"),
            _ => write!(text, "{place:?}:"),
        }?;
        writeln!(text, " {kind}: {message}")?;
        let (line, marked) = place.excerpt();
        if line.len() > LONGEST_SHOWN_LINE {
            return Ok(());
        }
        let indent: String = line[..marked.start]
            .chars()
            .map(|it| if it == '\t' { it } else { ' ' })
            .collect();
        writeln!(
            text,
            "{line}\n{indent}^{}",
            "~".repeat(line[marked].chars().count().saturating_sub(1))
        )
    };
    let flag = diagnostic.lint.map(|lint| format!(" [-W{}]", lint.name()));
    let message = one_line(diagnostic) + &flag.unwrap_or_default();
    entry(
        diagnostic.place.as_ref(),
        diagnostic.severity.word(),
        &message,
    )?;
    notes(diagnostic).try_for_each(|(place, note)| entry(Some(place), "note", note))
}

fn with_excerpt<'a>(
    group: Group<'a>,
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    let (line, marked) = place.excerpt();
    if line.len() > LONGEST_SHOWN_LINE {
        return group.element(Origin::path(&place.file).line(place.line as usize));
    }
    let snippet = Snippet::source(line)
        .path(&place.file)
        .line_start(place.line as usize);
    group.element(snippet.annotation(kind.span(marked).label(label)))
}

fn human(diagnostic: &Diagnostic, colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut title = level.primary_title(&diagnostic.message);
    if let Some(lint) = diagnostic.lint {
        title = title.id(format!("-W{}", lint.name()));
    }
    let mut group = match &diagnostic.place {
        Some(place) => with_excerpt(
            Group::with_title(title),
            place,
            AnnotationKind::Primary,
            None,
        ),
        None => title.element(Origin::path(&*diagnostic.source)),
    };
    for (place, label) in notes(diagnostic) {
        group = with_excerpt(group, place, AnnotationKind::Context, Some(label));
    }
    // A file that includes itself is named once.
    let includes = diagnostic
        .includes
        .chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    let notes = includes
        .map(|run| Level::NOTE.message(format!("included from {}:{}", run[0].file, run[0].line)));
    let helps = diagnostic
        .helps
        .iter()
        .map(|help| Level::HELP.message(help));
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[group.elements(notes).elements(helps)])
}

fn object(diagnostic: &Diagnostic) -> Value {
    let place = |place: &Place| {
        json!({
            "file": place.file,
            "line": place.line,
            "column": place.column,
            "start": place.bytes.start,
            "end": place.bytes.end,
        })
    };
    let label = |label: &Label| json!({ "place": place(&label.place), "text": label.text });
    json!({
        "severity": diagnostic.severity.word(),
        "lint": diagnostic.lint.map(|lint| lint.name()),
        "message": diagnostic.message,
        "source": *diagnostic.source,
        "place": diagnostic.place.as_ref().map(place),
        "labels": Value::from_iter(diagnostic.labels.iter().map(label)),
        "instantiations": Value::from_iter(diagnostic.instantiations.iter().map(label)),
        "macros": Value::from_iter(diagnostic.macros.iter().map(place)),
        "includes": Value::from_iter(diagnostic.includes.iter().map(place)),
        "helps": diagnostic.helps,
    })
}

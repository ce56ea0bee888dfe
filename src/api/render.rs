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
            _ => entries(diagnostic, style)
                .try_for_each(|entry| log_line(&mut text, &entry, &diagnostic.source, style)),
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

/// One line of a log.
struct Entry<'a> {
    place: Option<&'a Place>,
    kind: &'static str,
    message: String,
}

/// A diagnostic and then its notes. A style that shows no source has the notes of errors only.
fn entries(diagnostic: &Diagnostic, style: Style) -> impl Iterator<Item = Entry<'_>> {
    let shows_source = matches!(style, Style::Dxc | Style::Msvc | Style::Vi);
    let lint = diagnostic.lint.filter(|_| shows_source);
    let flag = lint.map(|lint| format!(" [-W{}]", lint.name()));
    let first = Entry {
        place: diagnostic.place.as_ref(),
        kind: diagnostic.severity.word(),
        message: one_line(diagnostic) + &flag.unwrap_or_default(),
    };
    let has_notes = shows_source || diagnostic.severity == Severity::Error;
    let notes = notes(diagnostic).filter(move |_| has_notes);
    [first].into_iter().chain(notes.map(|(place, note)| Entry {
        place: Some(place),
        kind: "note",
        message: note.to_owned(),
    }))
}

/// `source` is the name of the main file.
fn log_line(text: &mut String, entry: &Entry, source: &str, style: Style) -> std::fmt::Result {
    let Entry {
        place,
        kind,
        message,
    } = entry;
    match (style, place) {
        (Style::Glslang { .. }, None) => writeln!(text, "{}: {message}", kind.to_uppercase()),
        (Style::Glslang { columns, numbered }, Some(place)) => {
            let is_numbered = numbered && place.file == source;
            let file = if is_numbered { "0" } else { &place.file };
            write!(text, "{}: {file}:{}:", kind.to_uppercase(), place.line)?;
            if columns {
                write!(text, "{}:", place.column)?;
            }
            writeln!(text, " {message}")
        }
        (Style::Glslc { .. }, None) => writeln!(text, "{source}: {kind}: {message}"),
        (Style::Glslc { .. }, Some(Place { file, line, .. })) => {
            writeln!(text, "{file}:{line}: {kind}: {message}")
        }
        (_, None) => writeln!(text, "{kind}: {message}"),
        (_, Some(place)) => {
            let (file, line, column) = (&place.file, place.line, place.column);
            match style {
                Style::Msvc => write!(text, "{file}({line},{column}) : "),
                Style::Vi => write!(text, "{file} +{line}:{column}:"),
                _ => write!(text, "{place:?}:"),
            }?;
            writeln!(text, " {kind}: {message}")?;
            underline(text, place)
        }
    }
}

/// A longer line is generated, or is not text, and showing it would help nobody.
const LONGEST_SHOWN_LINE: usize = 4096;

fn underline(text: &mut String, place: &Place) -> std::fmt::Result {
    let (line, marked) = place.excerpt();
    if line.len() > LONGEST_SHOWN_LINE {
        return Ok(());
    }
    let indent: String = line[..marked.start]
        .chars()
        .map(|it| if it == '\t' { it } else { ' ' })
        .collect();
    let tail = "~".repeat(line[marked].chars().count().saturating_sub(1));
    writeln!(text, "{line}\n{indent}^{tail}")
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

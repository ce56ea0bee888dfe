//! Errors and warnings as data. How they look is the business of whoever shows them.

use super::{Span, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning(Lint),
}

/// A kind of warning, which flags turn on, off, or into an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lint {
    /// `#warning`, and `#extension` with `warn` or with a name that we do not know.
    Directive,
    /// An HLSL macro that is defined again, differently.
    MacroRedefined,
    /// A name that the language keeps for itself.
    Reserved,
    /// What the language has deprecated.
    Deprecated,
    /// An attribute or a qualifier that has no effect where it stands.
    Ignored,
    /// A vector or a matrix that is cut short without a cast.
    Truncation,
    /// A function that may end without returning its value.
    MissingReturn,
    /// A local that is read before anything can have set it.
    Uninitialised,
    /// An output that nothing writes.
    UnwrittenOutput,
    /// Two used resources of different kinds on one binding.
    SharedBinding,
    /// A result that is marked `nodiscard`, and is not used.
    UnusedResult,
    /// A constant index past the end of its array.
    OutOfBounds,
}

impl Lint {
    /// Each with its name in `-W` flags, which is Clang's where DXC has the warning.
    pub const ALL: [(Self, &str); 12] = [
        (Self::Directive, "#warnings"),
        (Self::MacroRedefined, "macro-redefined"),
        (Self::Reserved, "reserved-identifier"),
        (Self::Deprecated, "deprecated"),
        (Self::Ignored, "vk-ignored-features"),
        (Self::Truncation, "conversion"),
        (Self::MissingReturn, "return-type"),
        (Self::Uninitialised, "uninitialized"),
        (Self::UnwrittenOutput, "unwritten-output"),
        (Self::SharedBinding, "shared-binding"),
        (Self::UnusedResult, "unused-result"),
        (Self::OutOfBounds, "array-bounds"),
    ];

    /// Its name in `-W` flags.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Starts in lower case, has no full stop, and puts source text in backticks.
    pub message: String,
    pub span: Span,
    /// Other places that matter, such as the earlier declaration.
    pub labels: Vec<(Span, String)>,
    /// The instantiations of templates that led to it, innermost first.
    pub instantiations: Vec<(Span, String)>,
    pub helps: Vec<String>,
}

impl Diagnostic {
    pub fn label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        if !span.is_none() {
            self.labels.push((span, text.into()));
        }
        self
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.helps.push(text.into());
        self
    }
}

#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    /// After a fatal error, how many diagnostics count.
    closed_at: Option<usize>,
}

impl Diagnostics {
    #[cold]
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.errors += 1;
        if self.errors > limits::ERRORS && self.closed_at.is_none() {
            self.list.pop();
        }
        self.add(Severity::Error, span, message.into())
    }

    #[cold]
    pub fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Warning(lint), span, message.into())
    }

    fn add(&mut self, severity: Severity, span: Span, message: String) -> &mut Diagnostic {
        let (labels, instantiations, helps) = Default::default();
        self.list.truncate(self.len());
        let index = self.list.len();
        self.list.push(Diagnostic {
            severity,
            message,
            span,
            labels,
            instantiations,
            helps,
        });
        &mut self.list[index]
    }

    pub fn len(&self) -> usize {
        self.closed_at.unwrap_or(self.list.len())
    }

    /// Makes the last error a fatal one: what follows from it is not shown.
    pub fn close(&mut self) {
        self.closed_at = Some(self.len());
    }

    pub fn after_mut(&mut self, len: usize) -> impl Iterator<Item = &mut Diagnostic> {
        self.list.iter_mut().skip(len)
    }

    /// Takes back all but the first `len`.
    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
        self.recount();
    }

    /// Takes back those after the first `len` that are not wanted.
    pub fn retain_after(&mut self, len: usize, is_wanted: impl Fn(&Diagnostic) -> bool) {
        self.list.truncate(self.len());
        let later = self.list.split_off(len.min(self.list.len()));
        self.list.extend(later.into_iter().filter(is_wanted));
        self.closed_at = self.closed_at.map(|_| self.list.len());
        self.recount();
    }

    fn recount(&mut self) {
        self.errors = self
            .list
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .count();
    }

    pub fn first_error_mut(&mut self) -> Option<&mut Diagnostic> {
        self.list
            .iter_mut()
            .find(|it| it.severity == Severity::Error)
    }

    pub fn last_mut(&mut self) -> Option<&mut Diagnostic> {
        self.list.last_mut()
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether a stage should stop looking for more.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::ERRORS || self.closed_at.is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list[..self.len()].iter()
    }
}

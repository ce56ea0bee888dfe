//! A broken rule, and whose fault it is.

use crate::source::{Span, limits};

/// Where a rule comes from, which decides who is blamed for breaking it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// What the front ends and the passes guarantee, so that only inline SPIR-V or a bug breaks it.
    WellFormed,
    /// A rule of SPIR-V that a source can break.
    Spirv,
    /// `VUID-StandaloneSpirv-…`.
    Standalone(&'static str),
    /// `VUID-RuntimeSpirv-…`.
    Runtime(&'static str),
    /// The VUID of a built-in variable: its name and a number.
    BuiltIn(&'static str, u16),
}

impl Rule {
    /// Its "valid usage id", if it is one of Vulkan's.
    pub fn vuid(self) -> Option<String> {
        match self {
            Self::WellFormed | Self::Spirv => None,
            Self::Standalone(id) => Some(format!("VUID-StandaloneSpirv-{id}")),
            Self::Runtime(id) => Some(format!("VUID-RuntimeSpirv-{id}")),
            Self::BuiltIn(name, number) => Some(format!("VUID-{name}-{name}-{number:05}")),
        }
    }

    pub fn is_vulkans(self) -> bool {
        !matches!(self, Self::WellFormed | Self::Spirv)
    }
}

#[derive(Debug)]
pub struct Violation {
    pub rule: Rule,
    pub message: String,
    pub span: Span,
}

/// A check stops at the first rule that its subject breaks. So SPIR-V's rules come before Vulkan's,
/// which a module for OpenGL may break.
pub type Verdict<T = ()> = Result<T, Box<Violation>>;

impl Violation {
    #[cold]
    pub fn new(rule: Rule, message: std::fmt::Arguments) -> Box<Self> {
        Box::new(Self {
            rule,
            message: message.to_string(),
            span: Span::NONE,
        })
    }

    pub fn under(mut self: Box<Self>, rule: Rule) -> Box<Self> {
        self.rule = rule;
        self
    }

    /// Gives it a place, unless it has one.
    pub fn or_at(mut self: Box<Self>, span: Span) -> Box<Self> {
        if self.span.is_none() {
            self.span = span;
        }
        self
    }
}

/// Returns a violation of a rule, with a formatted message.
macro_rules! fail {
    ($rule:expr, $($message:tt)+) => {
        return Err($crate::verify::violation::Violation::new($rule, format_args!($($message)+)))
    };
}

/// The same, unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($violation:tt)+) => {
        match $holds {
            true => {}
            false => $crate::verify::violation::fail!($($violation)+),
        }
    };
}

/// A table of `VUID-StandaloneSpirv` rules. Each row has what breaks it, its VUID and its message.
macro_rules! prohibit {
    ($($is_broken:expr => $vuid:literal, $($message:expr),+;)*) => {$(
        $crate::verify::violation::ensure!(
            !$is_broken,
            $crate::verify::violation::Rule::Standalone($vuid),
            $($message),+
        );
    )*};
}

pub(super) use {ensure, fail, prohibit};

/// What has been found so far, up to the limit on errors.
#[derive(Default)]
pub struct Violations(pub Vec<Violation>);

impl Violations {
    /// Runs a check of something at `span`.
    #[inline]
    pub fn check(&mut self, span: Span, check: impl FnOnce() -> Verdict) {
        if self.0.len() < limits::ERRORS
            && let Err(violation) = check()
        {
            self.add(violation.or_at(span));
        }
    }

    #[cold]
    #[expect(clippy::boxed_local, reason = "the callers stay small")]
    pub fn add(&mut self, violation: Box<Violation>) {
        if self.0.len() < limits::ERRORS {
            self.0.push(*violation);
        }
    }

    pub fn is_well_formed(&self) -> bool {
        self.0.iter().all(|it| it.rule != Rule::WellFormed)
    }
}

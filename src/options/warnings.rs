//! Which warnings are shown, and which fail a compile.

use super::Lint;

#[derive(Clone, Debug, Default)]
pub struct WarningOptions {
    /// None is shown.
    pub suppress: bool,
    /// Each fails the compile.
    pub as_errors: bool,
    /// Those that the replaced tool lacks count as warnings too, and not only as advice.
    pub all: bool,
    /// Lints that are turned on or off by name. The last word on each holds.
    pub enabled: Vec<(Lint, bool)>,
    /// Lints that do or do not fail the compile, whatever `as_errors` says.
    pub fatal: Vec<(Lint, bool)>,
}

//! Which warnings are shown, and which fail a compile.

use super::Lint;

/// Which warnings are shown, and which fail a compile.
#[derive(Clone, Debug, Default, Hash)]
#[non_exhaustive]
pub struct WarningOptions {
    /// None is shown.
    pub suppress: bool,
    /// Each fails the compile.
    pub as_errors: bool,
    /// Those that the replaced tool lacks count as warnings too, and not only as advice.
    pub all: bool,
    /// The analyses that only give advice are run. They are anyway if one of their lints is asked
    /// for.
    pub advise: bool,
    /// Lints that are turned on or off by name. The last word on each holds.
    pub enabled: Vec<(Lint, bool)>,
    /// Lints that do or do not fail the compile, whatever `as_errors` says.
    pub fatal: Vec<(Lint, bool)>,
}

impl WarningOptions {
    /// Whether it is worth looking for what the replaced tool would not warn of.
    pub(crate) fn wants_advice(&self) -> bool {
        let asked = self.enabled.iter().chain(&self.fatal).any(|&(_, on)| on);
        !self.suppress && (self.advise || self.all || asked)
    }
}

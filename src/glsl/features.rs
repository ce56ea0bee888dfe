//! What a dialect and the extensions that are enabled make available, and how to get what they do
//! not.

use std::cell::Cell;

use super::{Dialect, Sema, expr::conversions::Implicit};
use crate::{
    builtins::{Conditions, EXTENSIONS, Extension, Needs, NeedsId},
    options::{Profile, Stage, Stages},
    source::{Lint, Span},
};

include!(concat!(env!("OUT_DIR"), "/glsl_features.rs"));

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Behaviour {
    #[default]
    Disabled,
    Warned,
    Enabled,
}

/// A dialect, and the extensions that are enabled at some point of its source.
pub(super) struct Features {
    pub dialect: Dialect,
    conditions: Conditions,
    has_warnings: bool,
    pub conversions: Implicit,
    behaviours: Vec<Behaviour>,
    /// The answers of `meets` since the last `#extension`.
    met: Vec<Cell<Option<bool>>>,
}

impl std::ops::Deref for Features {
    type Target = Dialect;
    fn deref(&self) -> &Dialect {
        &self.dialect
    }
}

impl Features {
    pub fn new(dialect: &Dialect) -> Self {
        let is_spirv = dialect.target.is_some();
        let conditions = [
            (Conditions::VULKAN, dialect.is_vulkan()),
            (Conditions::NO_VULKAN, !dialect.is_vulkan()),
            (
                Conditions::OPENGL,
                !dialect.is_vulkan() || dialect.is_relaxed,
            ),
            (Conditions::RELAXED, dialect.is_relaxed),
            (Conditions::SPIRV, is_spirv),
            (Conditions::NO_SPIRV, !is_spirv),
            (Conditions::ES, dialect.is_es()),
            (Conditions::DESKTOP, !dialect.is_es()),
            (
                Conditions::COMPATIBILITY,
                !is_spirv
                    && !dialect.is_es()
                    && (dialect.version <= 140 || dialect.profile == Profile::Compatibility),
            ),
            (Conditions::DERIVATIVES, dialect.stage == Stage::Fragment),
        ];
        let conditions = conditions
            .into_iter()
            .filter(|row| row.1)
            .map(|row| row.0)
            .collect();
        let mut features = Self {
            dialect: *dialect,
            conditions,
            has_warnings: false,
            conversions: Implicit::default(),
            behaviours: vec![Behaviour::Disabled; EXTENSIONS.rows.len()],
            met: vec![Cell::new(None); NeedsId::count()],
        };
        features.conversions = Implicit::of(&features);
        features
    }

    pub fn set(&mut self, extension: Extension, behaviour: Behaviour) {
        self.behaviours[extension as usize] = behaviour;
        self.has_warnings |= behaviour == Behaviour::Warned;
        self.met.fill(Cell::new(None));
        self.conditions |= match extension {
            _ if behaviour == Behaviour::Disabled => Conditions::empty(),
            Extension::NV_compute_shader_derivatives if self.stage == Stage::Compute => {
                Conditions::DERIVATIVES
            }
            Extension::KHR_compute_shader_derivatives if Stages::WORKGROUP.contains(self.stage) => {
                Conditions::DERIVATIVES
            }
            Extension::NV_mesh_shader => Conditions::NV_MESH,
            Extension::EXT_mesh_shader => Conditions::EXT_MESH,
            _ => Conditions::empty(),
        };
        self.conversions = Implicit::of(self);
        for implied in extension.implied() {
            self.set(implied, behaviour);
        }
    }

    /// SPIR-V has no bindless handles, so they are only checked.
    pub fn has_bindless(&self) -> bool {
        self.target.is_none() && self.enables(Extension::ARB_bindless_texture)
    }

    pub fn enables(&self, extension: Extension) -> bool {
        self.behaviours[extension as usize] != Behaviour::Disabled
    }

    pub fn holds(&self, conditions: Conditions) -> bool {
        self.conditions.contains(conditions)
    }

    /// Whether the stage and the target have it, in some version or by some extension.
    pub fn could_meet(&self, needs: &Needs) -> bool {
        needs.stages.contains(self.stage) && self.holds(needs.conditions)
    }

    #[inline]
    pub fn meets(&self, needs: NeedsId) -> bool {
        let known = &self.met[usize::from(needs.0)];
        let is_met = known.get().unwrap_or_else(|| self.evaluate(needs.get()));
        known.set(Some(is_met));
        is_met
    }

    #[inline(never)]
    fn evaluate(&self, needs: &Needs) -> bool {
        self.could_meet(needs)
            && (needs.has_version(self.version, self.is_es())
                || needs
                    .extensions
                    .iter()
                    .any(|extension| self.enables(extension)))
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.meets(feature.needs())
    }

    /// The first of some rows whose needs are met.
    pub fn first<T>(&self, rows: &'static [(NeedsId, T)]) -> Option<&'static (NeedsId, T)> {
        rows.iter().find(|row| self.meets(row.0))
    }

    /// What would make something available that is not.
    fn remedy(&self, needs: &Needs) -> (&'static str, Option<String>) {
        let missing = needs.conditions - self.conditions;
        if !needs.stages.contains(self.stage) {
            let stages: Vec<_> = needs.stages.iter().map(Stage::name).collect();
            return (
                "in this stage",
                Some(format!("it is for {} shaders", stages.join(", "))),
            );
        }
        match missing.iter().next() {
            Some(Conditions::DERIVATIVES) => return ("in a stage without derivatives", None),
            Some(Conditions::VULKAN | Conditions::SPIRV) => {
                return ("without a Vulkan target", Some("compile with `-V`".into()));
            }
            Some(Conditions::NO_SPIRV | Conditions::OPENGL | Conditions::NO_VULKAN) => {
                return ("for this target", None);
            }
            Some(_) => return ("in this profile", None),
            None => {}
        }
        let (range, suffix) = if self.is_es() {
            (needs.es, " es")
        } else {
            (needs.desktop, "")
        };
        let version = range
            .filter(|range| range.0 > self.version)
            .map(|range| format!("`#version {}{suffix}`", range.0));
        let offered = needs
            .extensions
            .iter()
            .find(|extension| self.predefined(extension.name()).is_some());
        let extension =
            offered.map(|extension| format!("`#extension {} : enable`", extension.name()));
        let ways: Vec<_> = version.into_iter().chain(extension).collect();
        (
            if needs.desktop.or(needs.es).is_some() {
                "in this version"
            } else {
                "without its extension"
            },
            (!ways.is_empty()).then(|| format!("it needs {}", ways.join(" or "))),
        )
    }
}

impl Sema<'_> {
    pub(super) fn require(&mut self, feature: Feature, span: Span) -> bool {
        self.features.has(feature)
            || self.unavailable(feature.description(), [feature.needs()], span)
    }

    /// Reports that none of the ways to have `subject` is open. Gives `false`.
    pub(super) fn unavailable(
        &mut self,
        subject: &str,
        ways: impl IntoIterator<Item = NeedsId>,
        span: Span,
    ) -> bool {
        let remedies = ways
            .into_iter()
            .map(NeedsId::get)
            .map(|needs| (self.features.could_meet(needs), self.features.remedy(needs)));
        if let Some((_, (reason, help))) =
            remedies.min_by_key(|(is_near, remedy)| (!is_near, remedy.1.is_none()))
        {
            self.b
                .error(span, format!("{subject} is not available {reason}"))
                .helps
                .extend(help);
        }
        false
    }

    /// The row that `name` stands for here. With none, the use is reported and the likeliest is
    /// given.
    pub(super) fn available<T>(
        &mut self,
        name: crate::syntax::ast::Name,
        rows: &'static [(NeedsId, T)],
    ) -> Option<&'static T> {
        let Some((needs, found)) = self.features.first(rows) else {
            let subject = format!("`{}`", self.b.name(name.symbol));
            self.unavailable(&subject, rows.iter().map(|row| row.0), name.span);
            return rows
                .iter()
                .find(|row| self.features.could_meet(row.0.get()))
                .or(rows.first())
                .map(|row| &row.1);
        };
        self.warn_of_extension(*needs, name.span);
        Some(found)
    }

    /// `#extension … : warn` asks to hear of each use.
    pub(super) fn warn_of_extension(&mut self, needs: NeedsId, span: Span) {
        if !self.features.has_warnings {
            return;
        }
        let (needs, features) = (needs.get(), &self.features);
        let by = |behaviour| {
            needs
                .extensions
                .iter()
                .find(|&extension| features.behaviours[extension as usize] == behaviour)
        };
        if let Some(extension) = by(Behaviour::Warned).filter(|_| {
            by(Behaviour::Enabled).is_none()
                && !needs.has_version(features.version, features.is_es())
        }) {
            self.b.session.diagnostics.warn(
                Lint::Directive,
                span,
                format!("this uses {}", extension.name()),
            );
        }
    }
}

//! The version, profile, stage and target of a source, and what they and its extensions make available.

use std::cell::Cell;

use super::Checker;
use crate::{
    builtins::{Conditions, EXTENSIONS, Extension, Needs, NeedsId},
    options::{Options, Profile, Stage, Stages, Target},
    preprocess::Version,
    source::{Lint, Session, Span},
};

include!(concat!(env!("OUT_DIR"), "/glsl_features.rs"));

const DESKTOP_VERSIONS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const ES_VERSIONS: [u16; 4] = [100, 300, 310, 320];

const STAGE_MACROS: [&str; 14] = [
    "GL_VERTEX_SHADER",
    "GL_TESSELLATION_CONTROL_SHADER",
    "GL_TESSELLATION_EVALUATION_SHADER",
    "GL_GEOMETRY_SHADER",
    "GL_FRAGMENT_SHADER",
    "GL_COMPUTE_SHADER",
    "GL_RAY_GENERATION_SHADER_EXT",
    "GL_INTERSECTION_SHADER_EXT",
    "GL_ANY_HIT_SHADER_EXT",
    "GL_CLOSEST_HIT_SHADER_EXT",
    "GL_MISS_SHADER_EXT",
    "GL_CALLABLE_SHADER_EXT",
    "GL_TASK_SHADER_NV",
    "GL_MESH_SHADER_NV",
];

#[derive(Clone, Copy)]
pub struct Dialect {
    pub version: u16,
    pub(super) profile: Profile,
    pub(super) stage: Stage,
    pub(super) target: Option<Target>,
    pub(super) is_relaxed: bool,
    pub(super) span: Span,
}

impl Dialect {
    /// After an error, gives the nearest dialect that there is, so that checking can go on.
    pub fn new(
        stated: Option<Version>,
        stage: Stage,
        options: &Options,
        session: &mut Session,
    ) -> Self {
        let span = stated.map_or(Span::NONE, |version| version.span);
        let from_source = stated.map(|version| read_version(version, session));
        let (version, profile) = options
            .glsl
            .forced_version
            .or(from_source)
            .or(options.glsl.default_version)
            .unwrap_or((100, Profile::Es));
        let profile = if profile == Profile::None && version >= 150 {
            Profile::Core
        } else {
            profile
        };
        let is_vulkan = options.target.is_some_and(Target::is_vulkan);
        let mut dialect = Self {
            version,
            profile,
            stage,
            target: options.target,
            is_relaxed: is_vulkan && options.glsl.relaxed_rules,
            span,
        };
        let (least_for_target, api) = match options.target {
            None => (0, ""),
            Some(_) if dialect.is_es() => (310, "SPIR-V"),
            Some(_) if is_vulkan => (140, "Vulkan"),
            Some(_) => (330, "SPIR-V for OpenGL"),
        };
        let least_for_stage = match (stage, dialect.is_es()) {
            (Stage::Vertex | Stage::Fragment, _) => 0,
            (Stage::Task | Stage::Mesh, es) => {
                if es {
                    320
                } else {
                    450
                }
            }
            (_, true) => 310,
            (Stage::Compute, _) => 420,
            _ => {
                if Stages::RAY.contains(stage) {
                    460
                } else {
                    150
                }
            }
        };
        for (least, subject) in [
            (least_for_target, api.to_owned()),
            (least_for_stage, format!("a {} shader", stage.name())),
        ] {
            if dialect.version < least {
                let suffix = if dialect.is_es() { " es" } else { "" };
                session.diagnostics.error(
                    span,
                    format!("{subject} needs `#version {least}{suffix}` or later"),
                );
                dialect.version = least;
            }
        }
        if profile == Profile::Compatibility && options.target.is_some() {
            session.diagnostics.warn(
                Lint::Directive,
                span,
                "SPIR-V has no compatibility profile, so this is compiled as `core`",
            );
        }
        dialect
    }

    pub fn is_es(&self) -> bool {
        self.profile == Profile::Es
    }

    /// In GLSL 1.10 a function and a variable may have one name.
    pub(super) fn has_function_namespace(&self) -> bool {
        self.version == 110
    }

    pub(super) fn is_vulkan(&self) -> bool {
        self.target.is_some_and(Target::is_vulkan)
    }

    /// Whether it is at least that desktop version, or that ES one.
    pub(super) fn is_from(&self, desktop: u16, es: u16) -> bool {
        self.version >= if self.is_es() { es } else { desktop }
    }

    pub fn predefined(&self, name: &str) -> Option<i32> {
        let is_defined = match name {
            "VULKAN" => return self.is_vulkan().then_some(100),
            "GL_SPIRV" => return (self.target.is_some() && !self.is_vulkan()).then_some(100),
            _ if !name.starts_with("GL_") => false,
            "GL_ES" | "GL_es_profile" => self.is_es(),
            "GL_FRAGMENT_PRECISION_HIGH" => self.is_from(130, 100),
            "GL_core_profile" => !self.is_es() && self.version >= 150,
            "GL_compatibility_profile" => self.profile == Profile::Compatibility,
            _ if name == STAGE_MACROS[self.stage as usize] => !self.is_es(),
            _ => EXTENSIONS
                .get(name)
                .iter()
                .any(|row| row.0.get().has_version(self.version, self.is_es())),
        };
        is_defined.then_some(1)
    }
}

fn read_version(stated: Version, session: &mut Session) -> (u16, Profile) {
    let (number, word) = (
        stated.number,
        stated.profile.map(|profile| &session.names[profile]),
    );
    let is_es = ES_VERSIONS.contains(&number);
    let (profile, problem) = match word {
        _ if !is_es && !DESKTOP_VERSIONS.contains(&number) => {
            session
                .diagnostics
                .error(stated.span, format!("there is no GLSL version {number}"))
                .help("the newest are `460` and `320 es`");
            return if word == Some("es") {
                (320, Profile::Es)
            } else {
                (460, Profile::Core)
            };
        }
        Some(_) if number < 150 => (
            if is_es { Profile::Es } else { Profile::None },
            Some("a version before 150 takes no profile"),
        ),
        Some("es") if is_es => (
            Profile::Es,
            stated
                .after_first_line
                .then_some("in ES, nothing may come before `#version`"),
        ),
        _ if is_es => (
            Profile::Es,
            (number > 100).then_some("this version must be followed by `es`"),
        ),
        None => (Profile::None, None),
        Some("core") => (Profile::Core, None),
        Some("compatibility") => (Profile::Compatibility, None),
        Some(_) => (
            Profile::Core,
            Some("this version's profile is `core` or `compatibility`"),
        ),
    };
    problem.map(|message| session.diagnostics.error(stated.span, message));
    (number, profile)
}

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
        Self {
            dialect: *dialect,
            conditions,
            behaviours: vec![Behaviour::Disabled; EXTENSIONS.rows.len()],
            met: vec![Cell::new(None); NeedsId::count()],
        }
    }

    pub fn set(&mut self, extension: Extension, behaviour: Behaviour) {
        self.behaviours[extension as usize] = behaviour;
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
        for implied in extension.implied() {
            self.set(implied, behaviour);
        }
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
        let is_met = known.get().unwrap_or_else(|| self.work_out(needs.get()));
        known.set(Some(is_met));
        is_met
    }

    #[inline(never)]
    fn work_out(&self, needs: &Needs) -> bool {
        self.could_meet(needs)
            && (needs.has_version(self.version, self.is_es())
                || needs
                    .extensions
                    .iter()
                    .any(|extension| self.enables(extension)))
    }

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

impl Checker<'_> {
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

    /// The row that `name` stands for here. With none, the use is reported and the likeliest is given.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines of the manual's tables, from ours.
    fn manual_rows() -> Vec<String> {
        let list = |versions: &[u16]| {
            versions
                .iter()
                .map(u16::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut rows = vec![
            format!("| Desktop | {} |", list(&DESKTOP_VERSIONS)),
            format!("| ES | {} |", list(&ES_VERSIONS)),
        ];
        let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (name, entries) in EXTENSIONS.iter() {
            let (vendor, name) = name["GL_".len()..]
                .split_once('_')
                .expect("an extension has a vendor");
            let needs = entries[0].0.get();
            groups
                .entry((
                    vendor,
                    [needs.desktop, needs.es].map(|range| range.map(|range| range.0)),
                ))
                .or_default()
                .push(format!("`{name}`"));
        }
        rows.extend(groups.iter().map(|((vendor, first), names)| {
            let [desktop, es] =
                first.map(|version| version.map_or(String::new(), |version| version.to_string()));
            format!("| `{vendor}` | {desktop} | {es} | {} |", names.join(", "))
        }));
        rows
    }

    #[test]
    fn the_manual_lists_every_version_and_extension() {
        let is_listing = |line: &&str| {
            ["| Desktop | 1", "| ES | 1", "| `"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        let manual = include_str!("../../docs/glsl.md")
            .split("## Versions")
            .nth(1)
            .expect("the manual has this heading");
        let rows = manual_rows();
        assert!(
            manual.lines().filter(is_listing).eq(&rows),
            "docs/glsl.md must have these rows:\n{}",
            rows.join("\n")
        );
    }
}

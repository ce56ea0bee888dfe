//! The version, profile, stage and target of a source.

use crate::{
    builtins::EXTENSIONS,
    options::{Options, Profile, Stage, Stages, Target},
    preprocess::Version,
    source::{Lint, Session, Span},
};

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
    pub profile: Profile,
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

    /// The dialect whose macros glslang also predefines in HLSL. Shared headers test them.
    pub fn behind_hlsl(stage: Stage, options: &Options) -> Self {
        Self {
            version: 500,
            profile: Profile::Core,
            stage,
            target: options.target,
            is_relaxed: false,
            span: Span::NONE,
        }
    }

    pub fn is_es(&self) -> bool {
        self.profile == Profile::Es
    }

    /// In GLSL 1.10 a function and a variable may have one name.
    pub(super) fn has_function_namespace(&self) -> bool {
        self.version == 110
    }

    /// Desktop OpenGL takes precision qualifiers, and gives them no meaning.
    pub(super) fn has_precisions(&self) -> bool {
        self.is_es() || self.is_vulkan()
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
            "__VERSION__" => return Some(self.version.into()),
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

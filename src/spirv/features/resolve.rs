//! Chooses the capabilities and extensions that meet a module's needs in its version of SPIR-V.

use super::Features;
use crate::{
    codes::{Capability, Entry, ExecutionModel, Extension, Kind},
    options::Target,
    source::{Diagnostics, Span},
};

/// Extensions whose specifications need a later SPIR-V than 1.0, with its minor version.
const NEEDS_VERSION: &[(Extension, u8)] = &[
    (Extension::EXT_mesh_shader, 4),
    (Extension::EXT_shader_invocation_reorder, 4),
    (Extension::EXT_shader_subgroup_partitioned, 3),
    (Extension::KHR_opacity_micromap, 4),
    (Extension::KHR_vulkan_memory_model, 3),
    (Extension::KHR_workgroup_memory_explicit_layout, 4),
    (Extension::NV_cluster_acceleration_structure, 4),
    (Extension::NV_linear_swept_spheres, 4),
    (Extension::NV_shader_invocation_reorder, 4),
    (Extension::NV_shader_subgroup_partitioned, 3),
    (Extension::QCOM_cooperative_matrix_conversion, 3),
    (Extension::QCOM_image_processing, 4),
    (Extension::QCOM_image_processing2, 4),
];

/// Extensions that more devices have than the later ones that share their numbers.
const WIDESPREAD: [Extension; 2] = [
    Extension::EXT_opacity_micromap,
    Extension::NV_shader_subgroup_partitioned,
];

/// What the module declares.
#[derive(Default)]
pub struct Declared<'a> {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'a str>,
    /// The capabilities that the declared ones bring with them.
    implied: Vec<Capability>,
}

impl Declared<'_> {
    pub fn enables(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability) || self.implied.contains(&capability)
    }

    fn add(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
            self.imply(capability);
        }
    }

    fn imply(&mut self, by: Capability) {
        // Where the grammar lists several, as for both kinds of ray tracing, it means either.
        if let Some(&[capability]) = Kind::Capability.entry(by.0).map(Entry::capabilities) {
            self.implied.push(capability);
            self.imply(capability);
        }
    }
}

#[derive(Clone, Copy)]
struct Need {
    kind: Kind,
    entry: &'static Entry,
    span: Span,
}

impl Need {
    fn new(kind: Kind, number: u32, span: Span) -> Option<Self> {
        Some(Self {
            kind,
            entry: kind.entry(number)?,
            span,
        })
    }

    fn describe(self) -> String {
        match self.kind {
            Kind::Op => format!("`Op{}`", self.entry.name()),
            kind => format!("`{} {}`", kind.name(), self.entry.name()),
        }
    }

    /// Whether it needs no extension itself, because its capability names one.
    fn comes_with_capability(self) -> bool {
        let has_extension = |capability: &Capability| {
            Kind::Capability
                .entry(capability.0)
                .is_some_and(|entry| !entry.extensions().is_empty())
        };
        self.kind != Kind::Capability
            && self.entry.extensions().is_empty()
            && self.entry.capabilities().iter().any(has_extension)
    }
}

fn first_version(extension: Extension) -> u8 {
    NEEDS_VERSION
        .iter()
        .find(|row| row.0 == extension)
        .map_or(0, |row| row.1)
}

/// What a module may use. In each ranking, the best is the lowest.
#[derive(Clone, Copy)]
struct Environment<'a> {
    target: Target,
    /// [`CodegenOptions::allowed_extensions`](crate::options::CodegenOptions).
    allowed: &'a [String],
}

impl Environment<'_> {
    fn has_in_core(self, entry: &Entry) -> bool {
        entry
            .since
            .is_some_and(|minor| self.target.has_spirv(minor))
    }

    fn allows(self, name: &str) -> bool {
        self.allowed.is_empty()
            || self
                .allowed
                .iter()
                .any(|entry| entry == name || entry == "KHR" && name.starts_with("SPV_KHR_"))
    }

    /// Ranks by whether it is allowed, whether the target has it, and how widely it is supported.
    fn extension_rank(self, extension: Extension) -> (bool, bool, usize) {
        let name = extension.name();
        let preferences = [
            WIDESPREAD.contains(&extension),
            name.starts_with("SPV_KHR"),
            name.starts_with("SPV_EXT"),
        ];
        let is_too_new = !self.target.has_spirv(first_version(extension));
        (
            !self.allows(name),
            is_too_new,
            2 + preferences.iter().take_while(|&&holds| !holds).count(),
        )
    }

    fn capability_rank(self, capability: Capability) -> (bool, bool, usize) {
        let entry = Kind::Capability
            .entry(capability.0)
            .filter(|_| !capability.is_foreign());
        let by_extension = entry
            .into_iter()
            .flat_map(Entry::extensions)
            .map(|&extension| self.extension_rank(extension))
            .min();
        match by_extension {
            _ if entry.is_some_and(|entry| self.has_in_core(entry)) => (false, false, 0),
            // Outside its own stages, which have it already, ray tracing is done with queries.
            Some((is_refused, ..)) if capability == Capability::RayQueryKHR => {
                (is_refused, false, 1)
            }
            rank => rank.unwrap_or((true, true, usize::MAX - usize::from(entry.is_some()))),
        }
    }
}

impl<'a> Features<'a> {
    pub fn resolve(&mut self, allowed: &[String], diagnostics: &mut Diagnostics) -> Declared<'a> {
        self.closing_rules();
        let environment = Environment {
            target: self.module.target,
            allowed,
        };
        let mut declared = Declared::default();
        let needs = self.choose_capabilities(environment, &mut declared);
        // Vulkan has this capability of SPIR-V's core only by an extension.
        if declared.enables(Capability::Groups) && environment.target.is_vulkan() {
            (self.extensions).push((Extension::AMD_shader_ballot.name(), Span::NONE));
        }
        self.choose_extensions(needs, environment, diagnostics);
        declared.extensions = self.check_extensions(environment, diagnostics);

        let Declared {
            capabilities,
            implied,
            ..
        } = &mut declared;
        // Readers look for `Shader` by name, but for the stages that have a capability of their
        // own.
        let is_stage_of_shader = |model| {
            matches!(
                model,
                ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute
            )
        };
        let entry_points = &self.module.entry_points;
        if entry_points.is_empty()
            || entry_points
                .iter()
                .any(|entry_point| is_stage_of_shader(entry_point.model))
        {
            implied.retain(|&capability| capability != Capability::Shader);
        }
        capabilities.retain(|capability| !implied.contains(capability));
        capabilities.sort_unstable();
        declared
    }

    /// Returns the needs, with the capabilities that were chosen for them.
    fn choose_capabilities(&self, environment: Environment, declared: &mut Declared) -> Vec<Need> {
        let mut needs = Vec::with_capacity(self.needs.len() + 8);
        for (&(kind, number), &span) in &self.needs {
            needs.extend(Need::new(kind, number, span));
            if kind == Kind::Capability {
                declared.add(Capability(number));
            }
        }
        // Needs with a single capability go first, since that may also serve those with a choice.
        needs.sort_by_key(|need| need.entry.capabilities().len() > 1);
        for index in 0..needs.len() {
            let Need { kind, entry, span } = needs[index];
            let choices = entry.capabilities().iter().copied();
            if kind != Kind::Capability
                && !choices
                    .clone()
                    .any(|capability| declared.enables(capability))
                && let Some(best) =
                    choices.min_by_key(|&capability| environment.capability_rank(capability))
            {
                declared.add(best);
                needs.extend(Need::new(Kind::Capability, best.0, span));
            }
        }
        let implied = declared
            .implied
            .iter()
            .filter(|capability| !declared.capabilities.contains(capability));
        needs.extend(
            implied.filter_map(|capability| Need::new(Kind::Capability, capability.0, Span::NONE)),
        );
        needs
    }

    fn choose_extensions(
        &mut self,
        mut needs: Vec<Need>,
        environment: Environment,
        diagnostics: &mut Diagnostics,
    ) {
        let target = environment.target;
        needs.retain(|need| !environment.has_in_core(need.entry) && !need.comes_with_capability());
        needs.sort_by_key(|need| need.entry.extensions().len());
        let mut reported = None;
        for need in needs {
            let is_chosen = |extension: Extension| {
                self.extensions
                    .iter()
                    .any(|(name, _)| *name == extension.name())
            };
            let choices = need.entry.extensions().iter().copied();
            let best = choices
                .min_by_key(|&choice| (!is_chosen(choice), environment.extension_rank(choice)));
            self.extensions
                .extend(best.map(|best| (best.name(), need.span)));
            // One message is enough to say which version to ask for.
            let minor = best.map(first_version).or(need.entry.since);
            if let Some(minor) =
                minor.filter(|&minor| !target.has_spirv(minor) && Some(minor) > reported)
            {
                reported = Some(minor);
                let message = format!(
                    "{} needs SPIR-V 1.{minor}, and the target has 1.{}",
                    need.describe(),
                    target.spirv.minor()
                );
                diagnostics
                    .error(need.span, message)
                    .help("choose a later target environment");
            }
        }
    }

    /// Drops duplicates, and reports extensions that are neither allowed nor asked for by name.
    fn check_extensions(
        &mut self,
        environment: Environment,
        diagnostics: &mut Diagnostics,
    ) -> Vec<&'a str> {
        let module = self.module;
        let is_asked_for = |name: &str| {
            module
                .extensions
                .iter()
                .any(|&named| module.text(named) == name)
                || module.vulkan_memory_model && name == Extension::KHR_vulkan_memory_model.name()
        };
        self.extensions.sort_by_key(|&(name, _)| name);
        self.extensions.dedup_by_key(|&mut (name, _)| name);
        for &(name, span) in &self.extensions {
            if !environment.allows(name) && !is_asked_for(name) {
                diagnostics.error(
                    span,
                    format!("this needs `{name}`, which is not among the allowed extensions"),
                );
            }
        }
        self.extensions.iter().map(|&(name, _)| name).collect()
    }
}

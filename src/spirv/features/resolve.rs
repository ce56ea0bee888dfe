//! Chooses the capabilities and extensions that meet a module's needs in its version of SPIR-V.

use super::Features;
use crate::{
    codes::{Capability, Entry, ExecutionModel, Extension, Kind},
    options::Target,
    source::{Diagnostics, Span},
};

/// Extensions whose specifications need a later SPIR-V than 1.0, with its minor version.
const NEEDS_VERSION: [(Extension, u8); 4] = [
    (Extension::EXT_mesh_shader, 4),
    (Extension::EXT_shader_invocation_reorder, 4),
    (Extension::KHR_workgroup_memory_explicit_layout, 4),
    (Extension::NV_shader_invocation_reorder, 4),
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
        for &capability in Kind::Capability
            .entry(by.0)
            .map_or(&[][..], Entry::capabilities)
        {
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
}

fn first_version(extension: Extension) -> u8 {
    NEEDS_VERSION
        .iter()
        .find(|row| row.0 == extension)
        .map_or(0, |row| row.1)
}

fn is_core(entry: &Entry, target: Target) -> bool {
    entry.since.is_some_and(|minor| target.has_spirv(minor))
}

/// Ranks an extension by how many devices are likely to have it, the best lowest.
fn vendor_rank(extension: Extension) -> usize {
    let prefixes = ["SPV_KHR", "SPV_EXT"];
    prefixes
        .iter()
        .position(|prefix| extension.name().starts_with(prefix))
        .unwrap_or(prefixes.len())
}

fn capability_rank(capability: Capability, target: Target) -> usize {
    match Kind::Capability.entry(capability.0) {
        _ if capability == Capability::Kernel => usize::MAX,
        Some(entry) if is_core(entry, target) => 0,
        // Outside its own stages, which have it already, ray tracing is done with queries.
        _ if capability == Capability::RayQueryKHR => 1,
        entry => {
            let extensions = entry.into_iter().flat_map(Entry::extensions).copied();
            let available =
                extensions.filter(|&extension| target.has_spirv(first_version(extension)));
            let ranks = available.map(|extension| 2 + vendor_rank(extension));
            ranks.min().unwrap_or(usize::MAX - 1)
        }
    }
}

impl<'a> Features<'a> {
    /// `allowed` is [`CodegenOptions::allowed_extensions`](crate::options::CodegenOptions).
    pub fn resolve(mut self, allowed: &[String], diagnostics: &mut Diagnostics) -> Declared<'a> {
        self.closing_rules();
        let mut declared = Declared::default();
        let needs = self.choose_capabilities(&mut declared);
        self.choose_extensions(needs, allowed, &mut declared, diagnostics);
        let Declared {
            capabilities,
            implied,
            ..
        } = &mut declared;
        // Readers look for `Shader` by name, but for the stages that have a capability of their own.
        let is_stage_of_shader = |model: ExecutionModel| {
            matches!(
                model,
                ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute
            )
        };
        let mut entry_points = self.module.entry_points.iter();
        if entry_points.len() == 0
            || entry_points.any(|entry_point| is_stage_of_shader(entry_point.model))
        {
            implied.retain(|&capability| capability != Capability::Shader);
        }
        capabilities.retain(|capability| !implied.contains(capability));
        capabilities.sort_unstable();
        declared.extensions.sort_unstable();
        declared
    }

    /// Returns the needs, with the capabilities that were chosen for them.
    fn choose_capabilities(&self, declared: &mut Declared) -> Vec<Need> {
        let mut needs = Vec::with_capacity(self.needs.len() + 8);
        for (&(kind, number), &span) in &self.needs {
            needs.extend(Need::new(kind, number, span));
            if kind == Kind::Capability {
                declared.add(Capability(number));
            }
        }
        // What leaves no choice goes first, and the stage before what it may enable.
        needs.sort_by_key(|need| need.entry.capabilities().len() > 1);
        for index in 0..needs.len() {
            let Need { kind, entry, span } = needs[index];
            let choices = entry.capabilities().iter().copied();
            if kind != Kind::Capability
                && !choices
                    .clone()
                    .any(|capability| declared.enables(capability))
                && let Some(best) = choices
                    .min_by_key(|&capability| capability_rank(capability, self.module.target))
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
        &self,
        mut needs: Vec<Need>,
        allowed: &[String],
        declared: &mut Declared<'a>,
        diagnostics: &mut Diagnostics,
    ) {
        let target = self.module.target;
        let is_allowed = |name: &str| {
            allowed.is_empty()
                || allowed
                    .iter()
                    .any(|entry| entry == name || entry == "KHR" && name.starts_with("SPV_KHR_"))
        };
        let mut extensions = self.extensions.clone();
        needs.retain(|need| !is_core(need.entry, target));
        needs.sort_by_key(|need| need.entry.extensions().len());
        let mut reported = None;
        for need in needs {
            let choices = need.entry.extensions().iter().copied();
            let is_chosen =
                |extension: Extension| extensions.iter().any(|(name, _)| *name == extension.name());
            let best = choices.min_by_key(|&choice| {
                (
                    !is_chosen(choice),
                    !is_allowed(choice.name()),
                    vendor_rank(choice),
                )
            });
            let minor = match best {
                Some(best) => Some(first_version(best)),
                None => need.entry.since,
            };
            extensions.extend(best.map(|best| (best.name(), need.span)));
            // One message is enough to say which version to ask for.
            if let Some(minor) =
                minor.filter(|&minor| !target.has_spirv(minor) && Some(minor) > reported)
            {
                reported = Some(minor);
                let message = format!(
                    "{} needs SPIR-V 1.{minor}, and the target has 1.{}",
                    need.describe(),
                    target.spirv.1
                );
                diagnostics
                    .error(need.span, message)
                    .help("choose a later target environment");
            }
        }
        for (name, span) in extensions {
            if !declared.extensions.contains(&name) {
                declared.extensions.push(name);
                if !is_allowed(name) {
                    diagnostics.error(
                        span,
                        format!("this needs `{name}`, which is not among the allowed extensions"),
                    );
                }
            }
        }
    }
}

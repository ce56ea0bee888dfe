//! Entry points. Vulkan's take and return nothing, so each gets a wrapper that moves its parameters
//! and its result between the source's function and a variable for each input and output.

mod interface;
mod locations;
mod meshes;
mod modes;
mod parameters;
mod rewiring;
mod streams;
mod system_values;
mod transfer;
mod wrapper;

use super::{
    Checker,
    modifiers::{Attribute, Keywords},
    names::{Meaning, ROOT},
};
use crate::{
    check::{check_calls, nearest},
    options::{Stage, Stages},
    source::{Span, Symbol},
    tree::{ExprId, FunctionId, TypeId, Unit, VariableId},
};

/// What functions do that can be finished only when an entry point's interface is known.
#[derive(Default)]
pub struct Wiring {
    /// The parameters that stand for a mesh's vertices, primitives or indices.
    pub mesh_parameters: Vec<(VariableId, Keywords)>,
    pub input_uses: Vec<InputUse>,
    /// The functions for `Append` and `RestartStrip` on each type of stream.
    streams: Vec<(TypeId, [FunctionId; 2])>,
    /// The payloads and attributes that go to other shaders.
    pub shared: Vec<VariableId>,
    /// The members of each payload of NVIDIA's task shaders.
    nv_payloads: Vec<(TypeId, Vec<VariableId>)>,
    pub discard_if: Option<FunctionId>,
}

/// The operand of a `GetAttributeAtVertex`, which must be an input itself, and not a copy.
#[derive(Clone, Copy)]
pub struct InputUse {
    pub function: FunctionId,
    pub node: ExprId,
    pub vertex: ExprId,
}

impl Wiring {
    fn mesh_role(&self, unit: &Unit, place: ExprId) -> Option<Keywords> {
        let root = unit.root_variable(Some(place).filter(|_| !self.mesh_parameters.is_empty())?)?;
        self.mesh_parameters
            .iter()
            .find(|parameter| parameter.0 == root)
            .map(|parameter| parameter.1)
    }

    /// Makes a parameter stand for what its argument does, if that is a whole array of outputs.
    pub fn hand_on_mesh_output(
        &mut self,
        unit: &Unit,
        argument: ExprId,
        parameter: VariableId,
    ) -> bool {
        let role = self
            .mesh_role(unit, argument)
            .filter(|_| unit.base(argument).is_none());
        self.mesh_parameters
            .extend(role.map(|role| (parameter, role)));
        role.is_some()
    }

    pub fn is_mesh_output(&self, unit: &Unit, place: ExprId) -> bool {
        self.mesh_role(unit, place).is_some()
    }
}

/// The arguments of `[shader(…)]`.
const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::TessControl),
    ("domain", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
];

fn stage_name(stage: Stage) -> &'static str {
    STAGES
        .iter()
        .find(|row| row.1 == stage)
        .map_or("", |row| row.0)
}

impl Checker<'_> {
    /// `end` is that of the source, where a missing entry point is reported.
    pub(super) fn wrap_entry_points(&mut self, end: Span) {
        let options = self.dialect.options;
        let entries: Vec<_> = match self.dialect.stage {
            Some(stage) => {
                let exported = options.entry_point.as_deref().unwrap_or("main");
                let (source_name, exported) = (
                    self.intern(options.source_entry_point.as_deref().unwrap_or(exported)),
                    self.intern(exported),
                );
                self.entry_function(source_name, end)
                    .map(|function| (function, stage, exported))
                    .into_iter()
                    .collect()
            }
            None => self
                .b
                .unit
                .functions
                .handles()
                .filter_map(|function| {
                    Some((
                        function,
                        self.stated_stage(function)?,
                        self.b.unit[function].name,
                    ))
                })
                .collect(),
        };
        for (function, stage, name) in entries {
            self.wrap(function, stage, name);
        }
        let exports = self.exports();
        if self.b.unit.entry_points.is_empty()
            && exports.is_empty()
            && !options.codegen.linkage
            && !self.b.session.diagnostics.has_errors()
        {
            self.b
                .error(end, "the library has no entry point")
                .help("mark one with `[shader(\"…\")]`");
        }
        let roots: Vec<_> = self
            .b
            .unit
            .entry_points
            .iter()
            .filter_map(|entry| entry.function)
            .chain(exports)
            .collect();
        check_calls(&self.b.unit, roots.iter().copied(), self.b.session);
        for function in self.b.unit.callees_first(roots, |_, _| {}) {
            self.request_features(self.functions[function].modifiers.settings);
        }
    }

    /// The `export` functions of a library, where the target can link them.
    fn exports(&mut self) -> Vec<FunctionId> {
        let is_exported = |&function: &FunctionId| {
            self.functions[function].is_defined
                && self.functions[function].modifiers.has(Keywords::EXPORT)
        };
        let exports: Vec<_> = self
            .b
            .unit
            .functions
            .handles()
            .filter(|_| self.dialect.stage.is_none() && self.dialect.options.codegen.linkage)
            .filter(is_exported)
            .collect();
        self.b.unit.exports.clone_from(&exports);
        exports
    }

    /// The function that a name stands for outside all namespaces.
    fn entry_function(&mut self, name: Symbol, span: Span) -> Option<FunctionId> {
        let overloads = match self.names.member(ROOT, name) {
            Some(Meaning::Functions(key)) => self.functions.overloads.named(key),
            _ => &[],
        };
        let found = overloads
            .iter()
            .copied()
            .rfind(|&function| self.functions[function].is_defined);
        if found.is_none() {
            let functions = || {
                self.b
                    .unit
                    .functions
                    .iter()
                    .filter(|&(id, _)| self.functions[id].is_defined)
                    .map(|(_, function)| self.b.name(function.name))
            };
            let last = functions().last().map(|last| {
                format!(
                    "name another with `{} {last}`",
                    self.conventions.entry_point_flag
                )
            });
            let (message, help) = (
                format!(
                    "there is no function `{}` to be the entry point",
                    self.b.name(name)
                ),
                nearest(self.b.name(name), functions()).or(last),
            );
            self.b.error(span, message).helps.extend(help);
        }
        found
    }

    fn stated_stage(&mut self, function: FunctionId) -> Option<Stage> {
        let setting = self
            .setting(self.functions[function].modifiers, Attribute::Shader)
            .filter(|_| self.functions[function].is_defined)?;
        let text = self.string_in(setting, 0)?;
        if self.b.name(text) == "node" {
            self.prepare_node(function, setting);
            return Some(Stage::Compute);
        }
        self.choice(setting, &STAGES)
    }

    /// Reports what an entry point reaches that its stage does not have.
    fn check_demands(&mut self, reached: &[FunctionId], stage: Stage) {
        // An initialiser's other demands are dropped with it, if nothing reads its variable.
        let shared = self
            .functions
            .unowned
            .iter()
            .filter(|demand| demand.stages == Stages::WORKGROUP);
        let demands = reached
            .iter()
            .flat_map(|&function| &self.functions[function].demands)
            .chain(shared);
        let mut unmet: Vec<_> = demands
            .filter(|demand| !demand.stages.contains(stage))
            .copied()
            .collect();
        unmet.dedup_by_key(|demand| demand.name.symbol);
        for super::declare::Demand { stages, name } in unmet {
            let allowed: Vec<_> = stages.iter().map(stage_name).collect();
            let message = format!(
                "a {} shader cannot use `{}`",
                stage_name(stage),
                self.b.name(name.symbol)
            );
            self.b
                .error(name.span, message)
                .help(format!("it is for {} shaders", allowed.join(", ")));
        }
    }
}

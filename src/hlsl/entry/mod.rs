//! Entry points. Vulkan's take and return nothing, so each gets a wrapper that moves its parameters
//! and its result between the source's function and a variable for each input and output.

mod interface;
mod locations;
mod meshes;
mod modes;
mod parameters;
mod setters;
mod streams;
mod system_values;
mod transfer;
mod wrapper;

use rustc_hash::FxHashSet;

pub(super) use system_values::SEMANTICS;

use super::{
    Checker,
    declare::{Declared, Demand, Functions, Globals, Parameter},
    modifiers::{Attribute, Keywords},
    names::{Found, Meaning, NameTable, ROOT},
    sema::Sema,
};
use crate::{
    check::{check_calls, nearest},
    options::{Stage, Stages},
    source::{Span, Symbol},
    syntax::ast::Name,
    tree::{ExprId, FunctionId, TypeId, Variable, VariableId},
};

/// What functions do that can be finished only when an entry point's interface is known.
#[derive(Default)]
pub struct Wiring {
    /// The places that stand for inputs, though their storage could be written.
    pub read_only_inputs: FxHashSet<ExprId>,
    /// The functions for `Append` and `RestartStrip` on each type of stream.
    pub streams: Vec<(TypeId, [FunctionId; 2])>,
    /// The payloads and attributes that go to other shaders.
    pub shared: Vec<VariableId>,
    /// The members of each payload of NVIDIA's task shaders.
    nv_payloads: Vec<(TypeId, Vec<VariableId>)>,
    pub discard_if: Option<FunctionId>,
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

/// A function that is to be an entry point, with all that had to be declared for it.
struct Request {
    function: FunctionId,
    stage: Stage,
    name: Symbol,
    /// What computes a hull shader's patch constants.
    patch_function: Option<FunctionId>,
    /// The values of those parameters of either that are uniforms.
    uniforms: Vec<(VariableId, ExprId)>,
}

/// Wraps entry points, once every declaration and every body has been checked.
pub struct EntryPoints<'c, 'a> {
    pub sema: &'c mut Sema<'a>,
    pub functions: &'c mut Functions,
    wiring: &'c mut Wiring,
    names: &'c NameTable,
    globals: &'c Globals,
}

impl<'a> Checker<'a, '_> {
    /// `end` is that of the source, where a missing entry point is reported.
    pub(super) fn wrap_entry_points(&mut self, end: Span) {
        for (function, stage, name) in self.entry_points().find(end) {
            let patch_function = self.entry_points().patch_function(function, stage);
            let functions = [function].into_iter().chain(patch_function);
            let uniforms = functions
                .flat_map(|it| self.declare_uniform_parameters(it))
                .collect();
            self.entry_points().wrap(Request {
                function,
                stage,
                name,
                patch_function,
                uniforms,
            });
        }
        self.entry_points().finish(end);
    }

    fn entry_points(&mut self) -> EntryPoints<'_, 'a> {
        EntryPoints {
            sema: &mut self.sema,
            functions: &mut self.functions,
            wiring: &mut self.wiring,
            names: &self.names,
            globals: &self.globals,
        }
    }

    /// A resource, or a parameter that says `uniform`, is a global like any other.
    fn declare_uniform_parameters(&mut self, function: FunctionId) -> Vec<(VariableId, ExprId)> {
        let mut uniforms = Vec::new();
        for index in 0..self.functions[function].parameters.len() {
            let Parameter {
                modifiers,
                suffixes,
                ..
            } = self.functions[function].parameters[index];
            let unit = &self.sema.b.unit;
            let variable = unit[function].parameters[index];
            let Variable {
                name: symbol,
                ty,
                span,
                ..
            } = unit[variable];
            let says_uniform = modifiers.has(Keywords::UNIFORM)
                && self.sema.conventions.uniform_parameters_are_uniforms
                && !modifiers.has(Keywords::MESH_OUTPUT);
            if says_uniform
                || unit
                    .types
                    .is_resource(unit.types.get(unit.types.innermost(ty)))
            {
                let name = Name { symbol, span };
                let declared = Declared {
                    name,
                    ty,
                    modifiers,
                    value: None,
                };
                let meaning = self.uniform(declared, suffixes, None);
                uniforms.push((variable, self.value_of(Found::plain(meaning, name))));
            }
        }
        uniforms
    }
}

impl EntryPoints<'_, '_> {
    /// The entry points, each with its stage and the name that it is exported by.
    fn find(&mut self, end: Span) -> Vec<(FunctionId, Stage, Symbol)> {
        let options = self.sema.dialect.options;
        match self.sema.dialect.stage {
            Some(stage) => {
                let exported = options.entry_point.as_deref().unwrap_or("main");
                let (source_name, exported) = (
                    self.sema
                        .intern(options.source_entry_point.as_deref().unwrap_or(exported)),
                    self.sema.intern(exported),
                );
                self.entry_function(source_name, end)
                    .map(|function| (function, stage, exported))
                    .into_iter()
                    .collect()
            }
            None => self
                .sema
                .b
                .unit
                .functions
                .handles()
                .filter_map(|function| {
                    Some((
                        function,
                        self.stated_stage(function)?,
                        self.sema.b.unit[function].name,
                    ))
                })
                .collect(),
        }
    }

    /// Checks the calls that entry points and exports reach, and asks for what those need.
    fn finish(&mut self, end: Span) {
        let exports = self.exports();
        if self.sema.b.unit.entry_points.is_empty()
            && exports.is_empty()
            && !self.sema.dialect.options.codegen.linkage
            && !self.sema.b.session.diagnostics.has_errors()
        {
            self.sema
                .b
                .error(end, "the library has no entry point")
                .help("mark one with `[shader(\"…\")]`");
        }
        let roots: Vec<_> = self
            .sema
            .b
            .unit
            .entry_points
            .iter()
            .filter_map(|entry| entry.function)
            .chain(exports)
            .collect();
        check_calls(
            &self.sema.b.unit,
            roots.iter().copied(),
            self.sema.b.session,
        );
        for function in self.sema.b.unit.callees_first(roots, |_, _| {}) {
            self.sema
                .request_features(self.functions[function].modifiers.settings);
        }
    }

    /// The `export` functions of a library, where the target can link them.
    fn exports(&mut self) -> Vec<FunctionId> {
        let is_exported = |&function: &FunctionId| {
            self.functions[function].is_defined
                && self.functions[function].modifiers.has(Keywords::EXPORT)
        };
        let exports: Vec<_> = self
            .sema
            .b
            .unit
            .functions
            .handles()
            .filter(|_| {
                self.sema.dialect.stage.is_none() && self.sema.dialect.options.codegen.linkage
            })
            .filter(is_exported)
            .collect();
        self.sema.b.unit.exports.clone_from(&exports);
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
                self.sema
                    .b
                    .unit
                    .functions
                    .iter()
                    .filter(|&(id, _)| self.functions[id].is_defined)
                    .map(|(_, function)| self.sema.b.name(function.name))
            };
            let last = functions().last().map(|last| {
                format!(
                    "name another with `{} {last}`",
                    self.sema.conventions.entry_point_flag
                )
            });
            let (message, help) = (
                format!(
                    "there is no function `{}` to be the entry point",
                    self.sema.b.name(name)
                ),
                nearest(self.sema.b.name(name), functions()).or(last),
            );
            self.sema.b.error(span, message).helps.extend(help);
        }
        found
    }

    fn stated_stage(&mut self, function: FunctionId) -> Option<Stage> {
        let setting = self
            .sema
            .setting(self.functions[function].modifiers, Attribute::Shader)
            .filter(|_| self.functions[function].is_defined)?;
        let text = self.sema.string_in(setting, 0)?;
        if self.sema.b.name(text) == "node" {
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
        for Demand { stages, name } in unmet {
            let allowed: Vec<_> = stages.iter().map(stage_name).collect();
            let message = format!(
                "a {} shader cannot use `{}`",
                stage_name(stage),
                self.sema.b.name(name.symbol)
            );
            self.sema
                .b
                .error(name.span, message)
                .help(format!("it is for {} shaders", allowed.join(", ")));
        }
    }
}

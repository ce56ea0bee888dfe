//! The typed tree to IR. It sees no program with errors, and so checks nothing but limits.
//!
//! Locals stay variables. What only legalisation can make valid is written as it stands.

mod access;
mod body;
mod call;
mod constants;
mod construct;
mod convert;
mod debug;
mod decorations;
mod expr;
mod heap;
mod image;
mod marks;
mod memory;
mod operators;
mod place;
mod recipe;
mod special;
mod statements;
mod structs;
mod types;
mod usage;
mod variables;
mod vendor;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    codes::{Decoration, ExecutionMode, Op, SourceLanguage},
    ir::{self, Id, Module, Operand},
    link::Initialisers,
    options::{CodegenOptions, DebugInfo, Language, Options, Profile, Stage},
    source::{Session, Symbol},
    tree::{self, FunctionId, Unit},
};

const LINKAGE_EXPORT: u32 = 0;

type Operands = SmallVec<[Operand; 6]>;
type Ids = SmallVec<[Id; 4]>;

struct Lowering<'a> {
    unit: &'a Unit,
    options: &'a CodegenOptions,
    session: &'a mut Session,
    module: Module,
    usage: usage::Usage,
    /// No float arithmetic at all may be contracted.
    is_all_precise: bool,
    types: types::TypeCache<'a>,
    constants: constants::ConstantCache,
    heaps: heap::Heaps,
    /// By the index of the tree's variable, and of its function.
    variables: Vec<Option<variables::Definition>>,
    functions: Vec<Option<Id>>,
    imports: FxHashMap<&'static str, Id>,
    strings: FxHashMap<(Op, Symbol), Id>,
    body: body::Body,
}

pub fn lower(unit: &Unit, options: &Options, session: &mut Session) -> Module {
    let mut module = Module::default();
    module.reserve(150 + unit.exprs.len() * 3 / 2);
    module.target = options.target.unwrap_or_default();
    module.vulkan_memory_model = unit.vulkan_memory_model || options.codegen.vulkan_memory_model;
    module.forbids_derivatives = unit.has_stray_derivatives;
    module.has_inline_spirv = has_inline_spirv(unit);
    module.capabilities.clone_from(&unit.capabilities);
    module.extensions = unit
        .spirv_extensions
        .iter()
        .map(|&name| module.add_text(&session.names[name]))
        .collect();
    let reachable = reachable_functions(unit, &options.codegen);
    let mut lowering = Lowering {
        unit,
        options: &options.codegen,
        session,
        module,
        usage: usage::Usage::of(unit, &reachable),
        is_all_precise: options.hlsl.ieee_strict,
        types: types::TypeCache::new(&unit.types),
        constants: Default::default(),
        heaps: Default::default(),
        variables: vec![None; unit.variables.len()],
        functions: vec![None; unit.functions.len()],
        imports: Default::default(),
        strings: Default::default(),
        body: Default::default(),
    };
    lowering.describe_source();
    lowering.declare_globals();
    let initialisers = Initialisers::new(unit);
    let entries: FxHashMap<_, _> = (unit.entry_points.iter())
        .filter_map(|it| Some((it.function?, it)))
        .collect();
    for function in reachable {
        lowering.define_function(function, entries.get(&function).copied(), &initialisers);
    }
    lowering.declare_outputs();
    for entry in &unit.entry_points {
        lowering.entry_point(entry);
    }
    for setter in &unit.setters {
        lowering.setter(setter);
    }
    if let DebugInfo::Full { source } = options.codegen.debug {
        lowering.describe_for_debuggers(source);
    }
    unit.exports
        .iter()
        .for_each(|&function| lowering.export(function));
    lowering.module
}

fn has_inline_spirv(unit: &Unit) -> bool {
    let is_spelled = |it: &tree::Qualifiers| {
        !it.annotations.is_empty() || matches!(it.storage, tree::Storage::Class(_))
    };
    let mut members = unit.types.structs.iter().flat_map(|(_, it)| &it.members);
    unit.types.has_spelled()
        || (unit.functions.iter()).any(|(_, it)| matches!(it.body, tree::Body::Instruction { .. }))
        || unit
            .variables
            .iter()
            .any(|(_, it)| is_spelled(&it.qualifiers))
        || members.any(|it| is_spelled(&it.qualifiers))
}

fn source_language(unit: &Unit) -> SourceLanguage {
    match (unit.origin.language, unit.origin.profile) {
        (Language::Hlsl, _) => SourceLanguage::HLSL,
        (Language::Glsl, Profile::Es) => SourceLanguage::ESSL,
        (Language::Glsl, _) => SourceLanguage::GLSL,
    }
}

fn reachable_functions(unit: &Unit, options: &CodegenOptions) -> Vec<FunctionId> {
    let entries = unit.entry_points.iter().filter_map(|entry| entry.function);
    let uncalled = unit.functions.handles().filter(|_| options.keep_uncalled);
    unit.callees_first(
        unit.initialiser_calls
            .iter()
            .map(|call| call.0)
            .chain(uncalled)
            .chain(unit.exports.iter().copied())
            .chain(unit.setters.iter().map(|setter| setter.function))
            .chain(entries),
        |_, _| {},
    )
}

impl Lowering<'_> {
    fn describe_source(&mut self) {
        let origin = &self.unit.origin;
        let language = source_language(self.unit);
        let source = self.module.add(
            Op::Source,
            None,
            &[language.0.into(), u32::from(origin.version).into()],
            Default::default(),
        );
        self.module.sources.push(source);
        let extensions = origin
            .extensions
            .iter()
            .map(|&name| (Op::SourceExtension, name));
        let provenance = self
            .options
            .provenance
            .iter()
            .map(|text| (Op::ModuleProcessed, &**text));
        for (op, text) in extensions.chain(provenance) {
            let text = Operand::Text(self.module.add_text(text));
            let record = self.module.add(op, None, &[text], Default::default());
            self.module.sources.push(record);
        }
    }

    fn entry_point(&mut self, entry: &tree::EntryPoint) {
        let Some(function) = entry.function.map(|function| self.function_id(function)) else {
            return;
        };
        let modes = entry
            .modes
            .iter()
            .map(|mode| {
                let mut operands = Operands::from_slice(&[function.into(), mode.mode.0.into()]);
                operands.extend(
                    mode.operands
                        .iter()
                        .map(|&operand| self.spelled_operand(operand)),
                );
                let by_id = operands[2..].iter().any(|operand| operand.id().is_some());
                self.module.add(
                    if by_id {
                        Op::ExecutionModeId
                    } else {
                        Op::ExecutionMode
                    },
                    None,
                    &operands,
                    Default::default(),
                )
            })
            .collect();
        let interface = entry
            .interface
            .iter()
            .map(|&variable| self.definition(variable).id())
            .collect();
        let name = self.module.add_text(&self.session.names[entry.name]);
        self.module.entry_points.push(ir::EntryPoint {
            model: entry.model,
            function,
            name,
            modes,
            interface,
        });
    }

    fn setter(&mut self, setter: &tree::Setter) {
        let (variable, function) = (
            self.definition(setter.variable).id(),
            self.function_id(setter.function),
        );
        self.module.globals.push(function);
        self.module.setters.push(ir::Setter {
            variable,
            path: setter.path.clone(),
            function,
        });
    }

    fn export(&mut self, function: FunctionId) {
        let (id, name) = (
            self.function_id(function),
            self.module
                .add_text(&self.session.names[self.unit[function].name]),
        );
        self.module.decorate(
            id,
            None,
            Decoration::LinkageAttributes,
            &[Operand::Text(name), LINKAGE_EXPORT.into()],
        );
        self.module.globals.push(id);
    }

    fn spelled_operand(&mut self, operand: tree::Operand) -> Operand {
        match operand {
            tree::Operand::Literal(word) => word.into(),
            tree::Operand::Id(expr)
                if let tree::ExprKind::Variable(variable) = self.unit[expr].kind =>
            {
                self.definition(variable).id().into()
            }
            tree::Operand::Id(expr) if let tree::ExprKind::String(text) = self.unit[expr].kind => {
                self.text(Op::ConstantStringAMDX, text).into()
            }
            tree::Operand::Id(expr) => self.value(expr).into(),
            tree::Operand::String(text) => {
                Operand::Text(self.module.add_text(&self.session.names[text]))
            }
        }
    }

    /// Whether sampling can choose its own level of detail.
    fn has_derivatives(&self) -> bool {
        let groups = ExecutionMode::DERIVATIVE_GROUPS;
        let has = |entry: &tree::EntryPoint| {
            entry.stage == Stage::Fragment || groups.iter().any(|&mode| entry.mode(mode).is_some())
        };
        self.unit.has_stray_derivatives || self.unit.entry_points.iter().any(has)
    }

    fn import(&mut self, name: &'static str) -> Id {
        if name == ir::GLSL_STD_450 {
            return self.module.glsl450_set();
        }
        *self.imports.entry(name).or_insert_with(|| {
            let name = Operand::Text(self.module.add_text(name));
            self.module.intern(Op::ExtInstImport, None, &[name])
        })
    }

    /// The `OpString` or the `OpExtInstImport` of some text of the source.
    fn text(&mut self, op: Op, text: Symbol) -> Id {
        *self.strings.entry((op, text)).or_insert_with(|| {
            let text = Operand::Text(self.module.add_text(&self.session.names[text]));
            self.module.intern(op, None, &[text])
        })
    }

    fn name(&mut self, target: Id, member: Option<u32>, name: Symbol) {
        if member.is_none() || name != self.session.names.empty() {
            self.module.name(target, member, &self.session.names[name]);
        }
    }
}

//! Describes a lowered unit in `NonSemantic.Shader.DebugInfo.100`: its files, functions, scopes and
//! variables.
//!
//! Places are those in the files as they were read, whatever `#line` says, since a debugger shows
//! those files.

mod scopes;
mod types;

use rustc_hash::FxHashMap;

use super::{Lowering, source_language};
use crate::{
    codes::{DebugOp, Op},
    ir::{self, Id, Module, Operand, ScopeStart},
    source::{Session, Span},
    spirv::text_pieces,
    tree::{Body, FunctionId, Item, TypeId, Unit, VariableId},
};

/// The bits of `DebugInfoFlags`.
const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// The versions of the instruction set and of DWARF that a compilation unit states.
const SET_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 4;

struct Describer<'a> {
    unit: &'a Unit,
    session: &'a Session,
    module: &'a mut Module,
    /// What each of the tree's variables was lowered to.
    variables: Vec<Option<Id>>,
    set: Id,
    /// By file.
    sources: Vec<Vec<Id>>,
    /// The `DebugCompilationUnit`.
    root: Id,
    types: FxHashMap<TypeId, Id>,
    scopes: Vec<ScopeStart>,
}

impl Lowering<'_> {
    pub(super) fn describe_for_debuggers(&mut self, with_source: bool) {
        let (unit, set) = (self.unit, self.import("NonSemantic.Shader.DebugInfo.100"));
        let mut describer = Describer {
            unit,
            session: self.session,
            module: &mut self.module,
            variables: self
                .variables
                .iter()
                .map(|definition| definition.map(|definition| definition.id()))
                .collect(),
            set,
            sources: Vec::new(),
            root: set,
            types: FxHashMap::default(),
            scopes: Vec::new(),
        };
        describer.files(with_source);
        describer.compilation_unit();
        unit.variables
            .handles()
            .for_each(|variable| describer.global(variable));
        for (function, lowered) in unit.functions.handles().zip(&self.functions) {
            if let Some(lowered) = *lowered {
                describer.function(function, lowered);
            }
        }
        describer.finish();
    }
}

impl Describer<'_> {
    fn add(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        let void = self.module.void_type();
        let head = [self.set.into(), u32::from(op).into()];
        let operands: Vec<Operand> = head
            .into_iter()
            .chain(operands.iter().map(|&id| id.into()))
            .collect();
        self.module
            .add(Op::ExtInst, Some(void), &operands, Span::NONE)
    }

    fn string(&mut self, text: &str) -> Id {
        let text = Operand::Text(self.module.add_text(text));
        self.module.add(Op::String, None, &[text], Span::NONE)
    }

    /// The source, line and column of a span.
    fn place(&mut self, span: Span) -> [Id; 3] {
        let files = &self.session.files;
        let file = files.file_at(span.start);
        let line = file.map_or(0, |file| files[file].physical_line(span.start).0);
        let source = self.sources[file.map_or(0, |file| file.index())][0];
        [source, self.module.uint(line + 1), self.module.uint(0)]
    }

    fn files(&mut self, with_source: bool) {
        let mut by_name = FxHashMap::<&str, Vec<Id>>::default();
        for (_, file) in self.session.files.iter() {
            let source = by_name.entry(&file.name).or_insert_with(|| {
                let mut pieces = text_pieces(if with_source { &file.text } else { "" });
                let texts = [&*file.name].into_iter().chain(pieces.next());
                let texts: Vec<_> = texts.map(|text| self.string(text)).collect();
                let mut source = vec![self.add(DebugOp::DebugSource, &texts)];
                for piece in pieces {
                    let text = self.string(piece);
                    source.push(self.add(DebugOp::DebugSourceContinued, &[text]));
                }
                source
            });
            self.sources.push(source.clone());
        }
    }

    fn compilation_unit(&mut self) {
        let [version, dwarf, language] = [SET_VERSION, DWARF_VERSION, source_language(self.unit).0]
            .map(|number| self.module.uint(number));
        self.root = self.add(
            DebugOp::DebugCompilationUnit,
            &[version, dwarf, self.sources[0][0], language],
        );
    }

    fn global(&mut self, id: VariableId) {
        let Some(lowered) = self.variables[id.index()].filter(|&lowered| {
            self.module[lowered].op == Op::Variable && self.module.global_class(lowered).is_some()
        }) else {
            return;
        };
        let variable = &self.unit[id];
        let (name, ty) = (
            self.string(&self.session.names[variable.name]),
            self.ty(variable.ty),
        );
        let ([source, line, column], flags) =
            (self.place(variable.span), self.module.uint(IS_DEFINITION));
        let description = self.add(
            DebugOp::DebugGlobalVariable,
            &[
                name, ty, source, line, column, self.root, name, lowered, flags,
            ],
        );
        self.module.describe(lowered, description);
    }

    /// `argument` counts a parameter from 1.
    fn local(&mut self, id: VariableId, scope: Id, argument: Option<u32>) {
        let is_local = |&lowered: &Id| {
            matches!(
                self.module[lowered].op,
                Op::Variable | Op::FunctionParameter
            ) && self.module.global_class(lowered).is_none()
        };
        let variable = &self.unit[id];
        let Some(lowered) = self.variables[id.index()]
            .filter(is_local)
            .filter(|_| variable.name != self.session.names.empty())
        else {
            return;
        };
        let (name, ty) = (
            self.string(&self.session.names[variable.name]),
            self.ty(variable.ty),
        );
        let [source, line, column] = self.place(variable.span);
        let mut operands = vec![
            name,
            ty,
            source,
            line,
            column,
            scope,
            self.module.uint(IS_LOCAL),
        ];
        operands.extend(argument.map(|number| self.module.uint(number)));
        let description = self.add(DebugOp::DebugLocalVariable, &operands);
        self.module.describe(lowered, description);
    }

    fn function(&mut self, id: FunctionId, lowered: Id) {
        let (unit, function) = (self.unit, &self.unit[id]);
        let Body::Statements(statements) = function.body else {
            return;
        };
        let flags = self.module.uint(IS_PUBLIC);
        let mut signature = vec![flags, self.ty(function.result)];
        signature.extend(
            function
                .parameters
                .iter()
                .map(|&parameter| self.ty(unit[parameter].ty)),
        );
        let signature = self.add(DebugOp::DebugTypeFunction, &signature);
        // HLSL's wrapper takes the entry point's name, and the source's function has it after an
        // `@`.
        let name = self.string(self.session.names[function.name].trim_start_matches('@'));
        let [source, line, column] = self.place(function.span);
        let scope = self.add(
            DebugOp::DebugFunction,
            &[
                name, signature, source, line, column, self.root, name, flags, line,
            ],
        );
        self.module.describe(lowered, scope);
        if unit
            .entry_points
            .iter()
            .any(|entry| entry.function == Some(id))
        {
            let compiler = self.string(concat!(
                env!("CARGO_PKG_NAME"),
                " ",
                env!("CARGO_PKG_VERSION")
            ));
            let arguments = self.string("");
            let entry_point = self.add(
                DebugOp::DebugEntryPoint,
                &[scope, self.root, compiler, arguments],
            );
            self.module.describe(lowered, entry_point);
        }
        self.start_scope(function.span, lowered, scope);
        for (&parameter, number) in function.parameters.iter().zip(1..) {
            self.local(parameter, scope, Some(number));
        }
        self.statements(&unit[statements], lowered, scope);
    }

    fn finish(mut self) {
        for item in &self.unit.items {
            if let &Item::Initialiser(statement) = item {
                self.scopes.push(ScopeStart {
                    offset: self.unit[statement].span.start,
                    within: None,
                });
            }
        }
        self.scopes.sort_by_key(|scope| scope.offset);
        let expression = self.add(DebugOp::DebugExpression, &[]);
        let (void, uint) = (self.module.void_type(), self.module.int_type(32, false));
        self.module.debug = Some(ir::Debug {
            set: self.set,
            void,
            uint,
            expression,
            sources: self.sources,
            scopes: self.scopes,
        });
    }
}

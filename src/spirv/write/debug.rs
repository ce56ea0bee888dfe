//! Writes the instructions of `NonSemantic.Shader.DebugInfo.100` that stand in functions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Section, Writer};
use crate::{
    codes::{DebugOp, Op, StorageClass},
    ir::{Debug, Function, Id, Module},
    source::{FileId, Span},
    spirv::words::push_instruction,
};

#[derive(Default)]
pub struct State {
    descriptions: FxHashMap<Id, SmallVec<[Id; 1]>>,
    /// The set's operands are ids, also where they are numbers.
    constants: FxHashMap<u32, u32>,
    /// The function being written, and its `DebugFunction`.
    function: Option<(Id, Id)>,
    /// The latest line and scope of that function's own code, where what was inlined is taken to be
    /// called.
    call_site: Option<(u32, Id)>,
    inlined_at: FxHashMap<(u32, Id), u32>,
    /// What holds for the next instruction of the block.
    scope: Option<(Id, Option<u32>)>,
    line: Option<(FileId, u32)>,
}

impl State {
    pub fn new(module: &Module) -> Self {
        let mut state = Self::default();
        for (target, description) in module.descriptions() {
            state
                .descriptions
                .entry(target)
                .or_default()
                .push(description);
        }
        state
    }

    pub fn forget(&mut self) {
        (self.scope, self.line) = (None, None);
    }
}

impl Writer<'_> {
    /// The parts of a file's text must follow each other.
    pub(super) fn debug_sources(&mut self, debug: &Debug) {
        for &part in debug.sources.iter().flatten() {
            self.number(part);
        }
    }

    /// Writes the descriptions of the global variables and the functions that have been written.
    pub(super) fn describe_globals(&mut self) {
        for (target, description) in self.module.descriptions() {
            if self.numbers[target.index()] != 0 {
                self.number(description);
            }
        }
    }

    pub(super) fn describe_function(&mut self, debug: &Debug, function: &Function) {
        let described = self
            .debug
            .descriptions
            .get(&function.id)
            .map(|descriptions| descriptions[0]);
        (self.debug.function, self.debug.call_site) =
            (described.map(|scope| (function.id, scope)), None);
        let Some(scope) = described else {
            return;
        };
        self.mark_debug_line(debug, self.module[function.id].span);
        let operands = [self.number(scope), self.number(function.id)];
        self.extended(
            debug,
            Section::Code,
            DebugOp::DebugFunctionDefinition,
            &operands,
        );
        for &local in function.parameters.iter().chain(&function.variables) {
            self.describe_local(debug, local);
        }
    }

    /// Says which of the source's variables a variable is, or a value has just been given to.
    pub(super) fn describe_local(&mut self, debug: &Debug, local: Id) {
        let module = self.module;
        for description in self
            .debug
            .descriptions
            .get(&local)
            .cloned()
            .unwrap_or_default()
        {
            let is_variable = module
                .pointer(module.type_of(local))
                .is_some_and(|(class, _)| class != StorageClass::PhysicalStorageBuffer);
            if is_variable && !matches!(module[local].op, Op::Variable | Op::FunctionParameter) {
                continue;
            }
            // A narrow value that is only loaded or converted may be one that the device cannot
            // otherwise name.
            if matches!(
                module[local].op,
                Op::Load | Op::UConvert | Op::SConvert | Op::FConvert
            ) && matches!(module.width(module.type_of(local)), 8 | 16)
            {
                continue;
            }
            self.mark_debug_line(debug, module[local].span);
            let operands = [description, local, debug.expression].map(|id| self.number(id));
            self.extended(
                debug,
                Section::Code,
                if is_variable {
                    DebugOp::DebugDeclare
                } else {
                    DebugOp::DebugValue
                },
                &operands,
            );
        }
    }

    pub(super) fn mark_debug_line(&mut self, debug: &Debug, span: Span) {
        let Some((function, outermost)) = self.debug.function else {
            return;
        };
        let files = self.lines.files;
        let place = files
            .file_at(span.start)
            .map(|file| (file, files[file].physical_line(span.start).0 + 1));
        if place.is_none() && self.debug.scope.is_some() {
            return;
        }
        let line = place.map_or(1, |(_, line)| line);
        let scope = match scope_at(debug, span, function).unwrap_or((function, outermost)) {
            (owner, scope) if owner == function => {
                (self.debug.call_site.insert((line, scope)).1, None)
            }
            (_, scope) => (
                scope,
                Some(self.inlined_at(debug, self.debug.call_site.unwrap_or((line, outermost)))),
            ),
        };
        if self.debug.scope.replace(scope) != Some(scope) {
            let operands: SmallVec<[u32; 2]> =
                [self.number(scope.0)].into_iter().chain(scope.1).collect();
            self.extended(debug, Section::Code, DebugOp::DebugScope, &operands);
        }
        if let Some((file, line)) = place
            && std::mem::replace(&mut self.debug.line, place) != place
        {
            let (source, line, column) = (
                self.number(debug.sources[file.index()][0]),
                self.constant(debug, line),
                self.constant(debug, 0),
            );
            self.extended(
                debug,
                Section::Code,
                DebugOp::DebugLine,
                &[source, line, line, column, column],
            );
        }
    }

    fn inlined_at(&mut self, debug: &Debug, site: (u32, Id)) -> u32 {
        if let Some(&number) = self.debug.inlined_at.get(&site) {
            return number;
        }
        let operands = [self.constant(debug, site.0), self.number(site.1)];
        let number = self.extended(
            debug,
            Section::Declarations,
            DebugOp::DebugInlinedAt,
            &operands,
        );
        self.debug.inlined_at.insert(site, number);
        number
    }

    fn constant(&mut self, debug: &Debug, value: u32) -> u32 {
        if let Some(&number) = self.debug.constants.get(&value) {
            return number;
        }
        let (ty, number) = (self.number(debug.uint), self.fresh());
        push_instruction(
            self.section(Section::Declarations),
            Op::Constant,
            &[ty, number, value],
        );
        self.debug.constants.insert(value, number);
        number
    }

    fn extended(&mut self, debug: &Debug, section: Section, op: DebugOp, operands: &[u32]) -> u32 {
        let head = [
            self.number(debug.void),
            self.fresh(),
            self.number(debug.set),
            op.into(),
        ];
        push_instruction(
            self.section(section),
            Op::ExtInst,
            &[&head, operands].concat(),
        );
        head[1]
    }
}

/// The function and the scope of a span. A template's text is in several functions; `current` is
/// preferred.
fn scope_at(debug: &Debug, span: Span, current: Id) -> Option<(Id, Id)> {
    let before = &debug.scopes[..debug
        .scopes
        .partition_point(|scope| scope.offset <= span.start)];
    let last = before.last()?;
    let mut candidates = before
        .iter()
        .rev()
        .take_while(|scope| scope.offset == last.offset)
        .filter_map(|scope| scope.within);
    candidates
        .find(|&(function, _)| function == current)
        .or(last.within)
}

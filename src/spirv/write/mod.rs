//! Turns the IR into words.
//!
//! Only what the entry points and [`Module::globals`] reach is written. An instruction gets its id
//! when it is first needed, so ids are dense and each declaration comes before its uses.

mod blocks;
mod control;
mod debug;
mod declarations;
mod header;
mod lines;

use std::{collections::VecDeque, ops::Range};

use rustc_hash::FxHashMap;

use super::{
    features::Features,
    words::{self, LONGEST_INSTRUCTION, push_instruction},
};
use crate::{
    codes::{Decoration, ImageOperands, Op},
    ir::{Flags, Function, Id, Module, Operand},
    options::CodegenOptions,
    source::{Diagnostics, Files, Span},
};

/// The words are a valid module only if no error was reported.
pub fn write(
    module: &Module,
    options: &CodegenOptions,
    files: &Files,
    diagnostics: &mut Diagnostics,
) -> Vec<u32> {
    let mut writer = Writer::new(module, options, files, diagnostics);
    if let Some(debug) = &module.debug {
        writer.debug_sources(debug);
    }
    // A cooperative matrix of a workgroup's scope must follow the constants that give that its
    // size.
    for entry_point in &module.entry_points {
        for operand in entry_point
            .modes
            .iter()
            .flat_map(|&mode| module.id_operands(mode))
            .chain([entry_point.function])
        {
            writer.number(operand);
        }
    }

    for &global in &module.globals {
        writer.number(global);
    }
    while let Some(function) = writer.queue.pop_front() {
        let start = writer.uses.len();
        writer.function(function);
        writer.uses_of.insert(function.id, start..writer.uses.len());
    }
    writer.describe_globals();
    writer.finish()
}

/// The parts of a module that grow side by side, in their final order.
#[derive(Clone, Copy)]
enum Section {
    Imports,
    Headers,
    Strings,
    Sources,
    Names,
    Processes,
    Decorations,
    Declarations,
    Code,
}

struct Writer<'a> {
    module: &'a Module,
    options: &'a CodegenOptions,
    diagnostics: &'a mut Diagnostics,
    features: Features<'a>,
    sections: [Vec<u32>; Section::Code as usize + 1],
    /// Each instruction's id in the output, or 0 while it has none.
    numbers: Vec<u32>,
    bound: u32,
    functions: FxHashMap<Id, &'a Function>,
    /// Functions that have an id and are still to be written.
    queue: VecDeque<&'a Function>,
    /// The global variables and functions that the code names, and each function's part of them.
    uses: Vec<Id>,
    uses_of: FxHashMap<Id, Range<usize>>,
    declarations: declarations::State<'a>,
    blocks: blocks::State<'a>,
    lines: lines::State<'a>,
    debug: debug::State,
}

const FLAG_DECORATIONS: [(Flags, Decoration); 3] = [
    (Flags::RELAXED_PRECISION, Decoration::RelaxedPrecision),
    (Flags::NO_CONTRACTION, Decoration::NoContraction),
    (Flags::NON_UNIFORM, Decoration::NonUniform),
];

impl<'a> Writer<'a> {
    fn new(
        module: &'a Module,
        options: &'a CodegenOptions,
        files: &'a Files,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut writer = Self {
            module,
            options,
            diagnostics,
            features: Features::new(module),
            sections: Default::default(),
            numbers: vec![0; module.bound()],
            bound: 1,
            functions: module
                .functions
                .iter()
                .map(|body| (body.id, body))
                .collect(),
            queue: VecDeque::new(),
            uses: Vec::new(),
            uses_of: FxHashMap::default(),
            declarations: declarations::State::new(module),
            blocks: blocks::State::default(),
            lines: lines::State::new(files),
            debug: debug::State::new(module),
        };
        for section in [Section::Names, Section::Decorations, Section::Declarations] {
            writer.section(section).reserve(250);
        }
        writer.section(Section::Headers).reserve(32);
        writer.section(Section::Code).reserve(module.bound() * 4);
        writer.uses.reserve(32);
        writer
    }

    fn section(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.sections[section as usize]
    }

    fn code(&mut self, op: Op, operands: &[u32]) {
        push_instruction(self.section(Section::Code), op, operands);
    }

    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    /// The id of something that is already written, or that can be declared now.
    #[inline]
    fn number(&mut self, id: Id) -> u32 {
        if self.numbers[id.index()] == 0 {
            self.declare(id);
        }
        self.numbers[id.index()]
    }

    /// Gives an instruction its id, with the decorations that its flags stand for.
    fn define(&mut self, id: Id) -> u32 {
        let number = self.fresh();
        self.numbers[id.index()] = number;
        let inst = &self.module[id];
        if !inst.flags.is_empty() {
            for (flag, decoration) in FLAG_DECORATIONS {
                if inst.flags.contains(flag) {
                    self.features.decoration(decoration, inst.span);
                    push_instruction(
                        self.section(Section::Decorations),
                        Op::Decorate,
                        &[number, decoration.0],
                    );
                }
            }
        }
        number
    }

    /// Writes an operation of a function's body.
    fn operation(&mut self, id: Id) {
        let module = self.module;
        let operands = module.operands(id);
        for operand in operands.iter().filter_map(|operand| operand.id()) {
            match module[operand].op {
                // An `OpSampledImage` must be in the block of its user, so each user gets a copy.
                Op::SampledImage => self.operation(operand),
                _ => self.note_use(operand),
            }
        }
        self.mark_line(module[id].span);
        let result = module[id].ty.map(|_| self.define(id));
        match module.image_operand(id, ImageOperands::Offset) {
            Some((mask, offset)) if module.is_constant(offset) => {
                let mut operands = operands.to_vec();
                let swap = ImageOperands::Offset | ImageOperands::ConstOffset;
                operands[mask] = operands[mask]
                    .literal()
                    .map_or(0, |bits| bits ^ swap.0)
                    .into();
                self.instruction(Section::Code, id, result, &operands);
            }
            _ => self.instruction(Section::Code, id, result, operands),
        }
        if let Some(debug) = module.debug.as_ref().filter(|_| result.is_some()) {
            self.describe_local(debug, id);
        }
    }

    #[inline]
    fn note_use(&mut self, id: Id) {
        self.number(id);
        if self.module[id].op == Op::Function || self.module.global_class(id).is_some() {
            self.uses.push(id);
        }
    }

    /// Writes `id` with these operands, which all have their ids.
    fn instruction(&mut self, section: Section, id: Id, result: Option<u32>, operands: &[Operand]) {
        let inst = &self.module[id];
        let ty = inst.ty.map(|ty| self.number(ty));
        if !matches!(inst.op, Op::Name | Op::MemberName) {
            self.features.instruction(id, operands);
        }
        let words = &mut self.sections[section as usize];
        let start = words.len();
        words.push(0);
        words.extend(ty);
        words.extend(result);
        for &operand in operands {
            match operand {
                Operand::Id(id) => words.push(self.numbers[id.index()]),
                Operand::Literal(word) => words.push(word),
                Operand::Text(text) => words::push_string(words, self.module.text(text)),
            }
        }
        self.close(section, start, inst.op, inst.span);
    }

    /// Fills in the first word of the instruction that runs from `start` to the section's end.
    #[inline]
    fn close(&mut self, section: Section, start: usize, op: Op, span: Span) {
        let words = self.section(section);
        let length = words.len() - start;
        words[start] = words::first_word(op, length);
        if length > LONGEST_INSTRUCTION {
            self.past_limit(span, "a value or a name takes more than 65,535 words");
        }
    }

    #[cold]
    fn past_limit(&mut self, span: Span, what: &str) {
        self.diagnostics
            .error(span, format!("{what}, which is past SPIR-V's limit"));
    }
}

//! Says where in the source the code comes from.

use rustc_hash::FxHashSet;

use super::{Section, Writer};
use crate::{
    codes::Op,
    ir::Id,
    options::DebugInfo,
    source::{Files, Span},
    spirv::words::{push_instruction, push_with_string, text_pieces},
};

pub struct State<'a> {
    pub files: &'a Files,
    /// The file's name and the line that hold for the next instruction.
    current: Option<(&'a str, u32)>,
    /// The span of the latest operation that had one, for errors about what has none.
    pub last_span: Span,
}

impl<'a> State<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            current: None,
            last_span: Span::NONE,
        }
    }

    /// A line holds only to the end of its block.
    pub fn forget(&mut self) {
        self.current = None;
    }
}

impl Writer<'_> {
    pub(super) fn begin_function_lines(&mut self, function: Id) {
        self.lines.forget();
        self.mark_plain_line(self.module[function].span);
    }

    pub(super) fn mark_line(&mut self, span: Span) {
        match &self.module.debug {
            Some(debug) => self.mark_debug_line(debug, span),
            None => self.mark_plain_line(span),
        }
    }

    fn mark_plain_line(&mut self, span: Span) {
        if span.is_none() {
            return;
        }
        self.lines.last_span = span;
        if self.options.debug != DebugInfo::Lines {
            return;
        }
        let Some(place) = self.lines.files.locate(span.start) else {
            return;
        };
        if self.lines.current.replace((place.name, place.line)) != Some((place.name, place.line)) {
            let file = self.text_declaration(Op::String, place.name);
            self.code(Op::Line, &[file, place.line, place.column]);
        }
    }

    /// Writes an `OpSource` for each file, with its text if that is asked for.
    pub(super) fn source_texts(&mut self, language: u32, version: u32) {
        let mut seen = FxHashSet::default();
        for (_, file) in self
            .lines
            .files
            .iter()
            .filter(|(_, file)| seen.insert(&file.name))
        {
            let operands = [
                language,
                version,
                self.text_declaration(Op::String, &file.name),
            ];
            if self.options.debug == DebugInfo::Files {
                push_instruction(self.section(Section::Sources), Op::Source, &operands);
                continue;
            }
            let words = self.section(Section::Sources);
            for (index, piece) in text_pieces(&file.text).enumerate() {
                match index {
                    0 => push_with_string(words, Op::Source, &operands, piece),
                    _ => push_with_string(words, Op::SourceContinued, &[], piece),
                }
            }
        }
    }
}

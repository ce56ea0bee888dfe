//! Prints a module as assembly, character for character as `spirv-dis` does.

use std::fmt::Write;

use super::{names::Names, numbers};
use crate::{
    codes::{Category, Kind},
    spirv::{
        read::{Binary, Instruction, Operand},
        words,
    },
};

/// The column at which opcodes start.
const INDENT: usize = 15;

/// The tools that have registered a generator number with Khronos, of those whose modules are
/// common.
const GENERATORS: [(u32, &str); 14] = [
    (0, "Khronos"),
    (6, "Khronos LLVM/SPIR-V Translator"),
    (7, "Khronos SPIR-V Tools Assembler"),
    (8, "Khronos Glslang Reference Front End"),
    (13, "Google Shaderc over Glslang"),
    (14, "Google spiregg"),
    (15, "Google rspirv"),
    (17, "Khronos SPIR-V Tools Linker"),
    (21, "Google Clspv"),
    (23, "Google Tint Compiler"),
    (24, "Google ANGLE Shader Compiler"),
    (28, "gfx-rs community Naga"),
    (40, "Khronos Slang Compiler"),
    (43, "LLVM LLVM SPIR-V Backend"),
];

/// ANSI colours.
const GREY: &str = "\x1b[1;30m";
const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";
const YELLOW: &str = "\x1b[33m";
const BLUE: &str = "\x1b[34m";
const RESET: &str = "\x1b[0m";

#[derive(Clone, Copy)]
pub struct Style {
    pub raw_ids: bool,
    pub header: bool,
    pub colour: bool,
}

pub fn disassemble(binary: &Binary, style: Style) -> String {
    let names = if style.raw_ids {
        Names::default()
    } else {
        Names::new(binary)
    };
    let mut printer = Printer {
        out: String::new(),
        names,
        colour: style.colour,
    };
    if style.header {
        printer.coloured(GREY, |printer| printer.header(binary.header));
    }
    binary
        .instructions()
        .for_each(|inst| printer.instruction(inst));
    printer.out
}

struct Printer {
    out: String,
    names: Names,
    colour: bool,
}

impl Printer {
    fn coloured(&mut self, colour: &str, print: impl FnOnce(&mut Self)) {
        self.out.extend(self.colour.then_some(colour));
        print(self);
        self.out.extend(self.colour.then_some(RESET));
    }

    fn header(&mut self, header: &[u32]) {
        let [_, major, minor, _] = header[1].to_be_bytes();
        let (tool, revision) = (header[2] >> 16, header[2] & 0xffff);
        let tool = GENERATORS
            .iter()
            .find(|row| row.0 == tool)
            .map_or(format!("Unknown({tool})"), |row| row.1.into());
        let (bound, schema) = (header[3], header[4]);
        _ = write!(
            self.out,
            "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {tool}; \
                     {revision}\n; Bound: {bound}\n; Schema: {schema}\n"
        );
    }

    fn instruction(&mut self, inst: Instruction) {
        let width = |id| {
            "% = ".len()
                + self
                    .names
                    .get(id)
                    .map_or_else(|| id.checked_ilog10().unwrap_or(0) as usize + 1, str::len)
        };
        self.out
            .push_str(&"               "[inst.result.map_or(0, width).min(INDENT)..]);
        if let Some(id) = inst.result {
            self.id(id, BLUE);
            self.out.push_str(" = ");
        }
        self.out.extend(["Op", inst.name]);
        for &operand in inst.ty.map(Operand::Id).iter().chain(inst.operands) {
            self.out.push(' ');
            self.operand(operand);
        }
        self.out.push('\n');
    }

    fn id(&mut self, id: u32, colour: &str) {
        self.coloured(colour, |printer| {
            printer.out.push('%');
            match printer.names.get(id) {
                Some(name) => printer.out.push_str(name),
                None => numbers::push_integer(&mut printer.out, id.into()),
            }
        });
    }

    fn operand(&mut self, operand: Operand) {
        match operand {
            Operand::Id(id) => self.id(id, YELLOW),
            Operand::Number(bits, ty) => self.coloured(RED, |printer| {
                numbers::push_number(&mut printer.out, bits, ty)
            }),
            Operand::Text(words) => {
                let text = words::read_string(words)
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"");
                self.out.push('"');
                self.coloured(GREEN, |printer| printer.out.push_str(&text));
                self.out.push('"');
            }
            Operand::Named(kind, word) if kind == Kind::Op || kind.category() == Category::Set => {
                self.coloured(RED, |printer| push_names(&mut printer.out, kind, word, '|'));
            }
            Operand::Named(kind, word) => push_names(&mut self.out, kind, word, '|'),
        }
    }
}

/// Appends the name of an enumerant, or those of a mask's bits.
pub fn push_names(out: &mut String, kind: Kind, word: u32, separator: char) {
    for (index, entry) in kind.entries_in(word).flatten().enumerate() {
        out.extend((index > 0).then_some(separator));
        out.push_str(entry.name());
    }
}

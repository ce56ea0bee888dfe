//! The IR as text, for tests of passes and for reading a fault.
//!
//! Types and scalar constants are written where they are used. Other values are numbered in the
//! order that the text first names them, so that the text does not depend on what passes discarded.
//!
//! ```text
//! fn %0(%1: i32) -> i32 {
//!     %2: bool = SLessThan %1 i32(0)
//!     %3: i32 = if %2 {
//!         %4: i32 = SNegate %1
//!         yield %4
//!     } else {
//!         yield %1
//!     }
//!     return %3
//! }
//! ```

use std::fmt::{self, Display, Formatter, Write};

use indexmap::IndexSet;

use super::{Exit, Function, Id, Module, Node, Operand, Region};
use crate::codes::{Kind, Op};

/// A type's name stops after so many levels, which also ends cycles.
const TYPE_DEPTH: usize = 3;

impl Module {
    /// The functions, and then the globals and constants that they name. The passes keep the
    /// functions apart from their module.
    pub fn display(&self, functions: &[Function]) -> impl Display {
        fmt::from_fn(move |out| {
            let mut printer = Printer {
                module: self,
                out,
                numbers: IndexSet::default(),
                depth: 0,
            };
            functions.iter().try_for_each(|it| printer.function(it))?;
            printer.declarations()
        })
    }

    /// Such as `f32x4`, `[u32; 8]` or `*Uniform {f32, i32}`.
    pub fn type_name(&self, ty: Id) -> String {
        self.type_name_within(ty, TYPE_DEPTH)
    }

    fn type_name_within(&self, ty: Id, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(usize::from(self.is_aggregate(ty))) else {
            return "…".to_owned();
        };
        let operands = self.operands(ty);
        let operand = |&operand: &Operand| match operand {
            Operand::Id(id) if self[id].ty.is_none() => self.type_name_within(id, depth),
            Operand::Id(id) => self
                .constant_bits(id)
                .map_or("?".to_owned(), |it| it.to_string()),
            Operand::Literal(word) => word.to_string(),
            Operand::Text(text) => format!("{:?}", self.text(text)),
        };
        let list = || operands.iter().map(operand).collect::<Vec<_>>().join(", ");
        match (self[ty].op, operands) {
            (Op::TypeVoid, []) => "void".to_owned(),
            (Op::TypeBool, []) => "bool".to_owned(),
            (Op::TypeInt, [bits, Operand::Literal(0)]) => format!("u{}", operand(bits)),
            (Op::TypeInt, [bits, Operand::Literal(1)]) => format!("i{}", operand(bits)),
            (Op::TypeFloat, [bits]) => format!("f{}", operand(bits)),
            (Op::TypeFloat, &[_, Operand::Literal(it)]) => Kind::FPEncoding.spelling(it).to_owned(),
            (Op::TypeVector | Op::TypeMatrix, [part, count]) => {
                format!("{}x{}", operand(part), operand(count))
            }
            (Op::TypeArray, [element, count]) => {
                format!("[{}; {}]", operand(element), operand(count))
            }
            (Op::TypeRuntimeArray, _) => format!("[{}]", list()),
            (Op::TypeStruct, _) => format!("{{{}}}", list()),
            (Op::TypePointer, [Operand::Literal(class), pointee]) => {
                format!(
                    "*{} {}",
                    Kind::StorageClass.spelling(*class),
                    operand(pointee)
                )
            }
            (op, []) => Kind::Op.spelling(op).trim_start_matches("Type").to_owned(),
            (op, _) => format!(
                "{}<{}>",
                Kind::Op.spelling(op).trim_start_matches("Type"),
                list()
            ),
        }
    }
}

struct Printer<'a, 'f> {
    module: &'a Module,
    out: &'a mut Formatter<'f>,
    numbers: IndexSet<Id, rustc_hash::FxBuildHasher>,
    depth: usize,
}

impl Printer<'_, '_> {
    fn line(&mut self, text: impl Display) -> fmt::Result {
        writeln!(self.out, "{:1$}{text}", "", 4 * self.depth)
    }

    fn value(&mut self, id: Id) -> String {
        let module = self.module;
        let Some(ty) = module[id].ty else {
            return match module.set_name(id) {
                Some(text) => format!("{text:?}"),
                None => module.type_name(id),
            };
        };
        let name = module.type_name(ty);
        match (module.constant_bits(id), &*name) {
            (Some(bits), "bool") => (bits != 0).to_string(),
            (Some(bits), "i32") => format!("i32({})", bits as i32),
            (Some(bits), "f32") => format!("f32({:?})", f32::from_bits(bits as u32)),
            (Some(bits), "f64") => format!("f64({:?})", f64::from_bits(bits)),
            (Some(bits), _) => format!("{name}({bits})"),
            (None, _) => format!("%{}", self.numbers.insert_full(id).0),
        }
    }

    /// Each with a space before it.
    fn values(&mut self, values: &[Id]) -> String {
        values
            .iter()
            .map(|&it| format!(" {}", self.value(it)))
            .collect()
    }

    fn definitions(&mut self, values: &[Id]) -> String {
        let module = self.module;
        let define = |&it: &Id| {
            format!(
                "{}: {}",
                self.value(it),
                module.type_name(module.type_of(it))
            )
        };
        values.iter().map(define).collect::<Vec<_>>().join(", ")
    }

    /// What stands before an instruction or a construct that has these results.
    fn assignment(&mut self, results: &[Id]) -> String {
        match results {
            [] => String::new(),
            _ => self.definitions(results) + " = ",
        }
    }

    fn function(&mut self, function: &Function) -> fmt::Result {
        let (name, parameters) = (
            self.value(function.id),
            self.definitions(&function.parameters),
        );
        let result = self.module.type_name(self.module.type_of(function.id));
        self.line(format_args!("fn {name}({parameters}) -> {result} {{"))?;
        self.depth += 1;
        function
            .variables
            .iter()
            .try_for_each(|&it| self.instruction(it))?;
        self.depth -= 1;
        self.region(&function.body)?;
        self.line("}")
    }

    fn declarations(&mut self) -> fmt::Result {
        let module = self.module;
        let mut next = 0;
        while let Some(&id) = self.numbers.get_index(next) {
            let op = module[id].op;
            if op.makes_constant() || op == Op::Undef || module.global_class(id).is_some() {
                self.instruction(id)?;
            }
            next += 1;
        }
        Ok(())
    }

    fn instruction(&mut self, id: Id) -> fmt::Result {
        let module = self.module;
        let mut text = self.assignment(module[id].ty.map(|_| id).as_slice());
        let (name, operands) = match (module.glsl450(id), module.operands(id)) {
            (Some(code), operands) => (Kind::GLSLstd450.spelling(code), &operands[2..]),
            // The type shows the storage class.
            (None, [_, rest @ ..]) if module[id].op == Op::Variable => ("Variable", rest),
            (None, operands) => (Kind::Op.spelling(module[id].op), operands),
        };
        text += name;
        for &operand in operands {
            match operand {
                Operand::Id(id) => write!(text, " {}", self.value(id))?,
                Operand::Literal(word) => write!(text, " {word}")?,
                Operand::Text(it) => write!(text, " {:?}", module.text(it))?,
            }
        }
        for (flag, _) in module[id].flags.iter_names() {
            write!(text, " !{}", flag.to_lowercase())?;
        }
        self.line(text)
    }

    fn region(&mut self, region: &Region) -> fmt::Result {
        self.depth += 1;
        if !region.params.is_empty() {
            let params = self.definitions(&region.params);
            self.line(format_args!("|{params}|"))?;
        }
        for node in &region.nodes {
            self.node(node)?;
        }
        self.exit(&region.exit)?;
        self.depth -= 1;
        Ok(())
    }

    fn node(&mut self, node: &Node) -> fmt::Result {
        let results = self.assignment(node.results());
        match node {
            Node::Inst(id) => return self.instruction(*id),
            Node::If(branch) => {
                let condition = self.value(branch.condition);
                self.line(format_args!("{results}if {condition} {{"))?;
                self.region(&branch.then)?;
                self.line("} else {")?;
                self.region(&branch.otherwise)?;
            }
            Node::Loop(repeat) => {
                let initial = self.values(&repeat.initial);
                self.line(format_args!("{results}loop{initial} {{"))?;
                self.region(&repeat.body)?;
                self.line("} continuing {")?;
                self.region(&repeat.continuing)?;
            }
            Node::Switch(switch) => {
                let (selector, initial) =
                    (self.value(switch.selector), self.values(&switch.initial));
                self.line(format_args!("{results}switch {selector}{initial} {{"))?;
                for case in &switch.cases {
                    let default = if case.is_default { " default" } else { "" };
                    let initial = self.values(&case.initial);
                    self.line(format_args!("case {:?}{default}{initial}:", case.values))?;
                    self.region(&case.body)?;
                }
            }
        }
        self.line("}")
    }

    fn exit(&mut self, exit: &Exit) -> fmt::Result {
        let text = match exit {
            Exit::Yield(values) if values.is_empty() => return Ok(()),
            Exit::Yield(values) => format!("yield{}", self.values(values)),
            Exit::Break(values) => format!("break{}", self.values(values)),
            Exit::Continue(values) => format!("continue{}", self.values(values)),
            Exit::RepeatIf {
                condition,
                carried,
                results,
            } => {
                let [condition, carried, results] =
                    [&[*condition], &carried[..], results].map(|it| self.values(it));
                format!("if{condition} yield{carried} else break{results}")
            }
            Exit::Return(value) => format!("return{}", self.values(value.as_slice())),
            Exit::Terminate(id) => return self.instruction(*id),
            Exit::Unreachable => "unreachable".to_owned(),
        };
        self.line(text)
    }
}

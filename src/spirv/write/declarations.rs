//! Writes types, constants and global variables, each after all that it names.
//!
//! Chains of declarations can be as long as the source, so the walk keeps its own stack.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Section, Writer};
use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module, Operand},
    spirv::words::{push_instruction, push_with_string},
};

enum Step {
    Visit(Id),
    Write(Id),
}

#[derive(Default)]
pub struct State<'a> {
    steps: Vec<Step>,
    /// The structs whose members are being visited.
    open_structs: usize,
    /// Pointer types that have only their `OpTypeForwardPointer` so far.
    forwarded: FxHashSet<Id>,
    postponed: Vec<Id>,
    /// The operands of a target's `OpDecorateId`s, which must be declared before it.
    decorated_with: FxHashMap<Id, Vec<Id>>,
    texts: FxHashMap<(Op, &'a str), u32>,
}

impl State<'_> {
    pub fn new(module: &Module) -> Self {
        let mut state = Self::default();
        for &annotation in &module.annotations {
            if matches!(
                module[annotation].op,
                Op::DecorateId | Op::MemberDecorateIdEXT
            ) {
                let mut ids = module.id_operands(annotation);
                if let Some(target) = ids.next() {
                    state.decorated_with.entry(target).or_default().extend(ids);
                }
            }
        }
        state
    }
}

impl<'a> Writer<'a> {
    #[inline(never)]
    pub(super) fn declare(&mut self, root: Id) {
        let floor = self.declarations.steps.len();
        self.visit(root);
        while self.declarations.steps.len() > floor {
            match self.declarations.steps.pop() {
                Some(Step::Visit(id)) => self.visit(id),
                Some(Step::Write(id)) => self.write_declaration(id),
                None => {}
            }
        }
    }

    /// The one `OpString` or `OpExtInstImport` with this text.
    pub(super) fn text_declaration(&mut self, op: Op, text: &'a str) -> u32 {
        if let Some(&number) = self.declarations.texts.get(&(op, text)) {
            return number;
        }
        let number = self.fresh();
        self.declarations.texts.insert((op, text), number);
        let section = if op == Op::String {
            Section::Strings
        } else {
            Section::Imports
        };
        let start = self.section(section).len();
        push_with_string(self.section(section), op, &[number], text);
        self.close(section, start, op, Default::default());
        number
    }

    fn visit(&mut self, id: Id) {
        let module = self.module;
        if self.numbers[id.index()] != 0 {
            return;
        }
        match (module[id].op, module.operands(id)) {
            (Op::Function, _) => {
                self.define(id);
                self.queue.extend(self.functions.get(&id));
            }
            (op @ (Op::String | Op::ExtInstImport), &[Operand::Text(text)]) => {
                self.numbers[id.index()] = self.text_declaration(op, module.text(text));
                self.features.instruction(id, module.operands(id));
            }
            _ if self.declarations.open_structs > 0 && self.may_form_cycle(id) => {
                let operands = [self.define(id), StorageClass::PhysicalStorageBuffer.0];
                push_instruction(
                    self.section(Section::Declarations),
                    Op::TypeForwardPointer,
                    &operands,
                );
                self.declarations.forwarded.insert(id);
                self.declarations.postponed.push(id);
            }
            _ => self.schedule(id),
        }
    }

    fn may_form_cycle(&self, ty: Id) -> bool {
        self.module.pointer(ty).is_some_and(|(class, pointee)| {
            class == StorageClass::PhysicalStorageBuffer
                && self.module[pointee].op == Op::TypeStruct
                && self.numbers[pointee.index()] == 0
        })
    }

    fn schedule(&mut self, id: Id) {
        let (module, state) = (self.module, &mut self.declarations);
        state.open_structs += usize::from(module[id].op == Op::TypeStruct);
        state.steps.push(Step::Write(id));
        let extra = state.decorated_with.get(&id).into_iter().flatten().copied();
        let needed = module[id]
            .ty
            .into_iter()
            .chain(module.id_operands(id))
            .chain(extra);
        let missing = needed.filter(|id| self.numbers[id.index()] == 0);
        state.steps.extend(missing.rev().map(Step::Visit));
    }

    fn write_declaration(&mut self, id: Id) {
        let module = self.module;
        let number = match self.numbers[id.index()] {
            0 => Some(self.define(id)),
            number => self.declarations.forwarded.remove(&id).then_some(number),
        };
        if number.is_some() {
            self.instruction(Section::Declarations, id, number, module.operands(id));
        }
        if module[id].op == Op::TypeStruct {
            self.declarations.open_structs -= 1;
            if self.declarations.open_structs == 0 {
                for pointer in std::mem::take(&mut self.declarations.postponed) {
                    self.schedule(pointer);
                }
            }
        }
    }
}

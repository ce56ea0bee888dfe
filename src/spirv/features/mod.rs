//! Derives a module's capabilities and extensions from what is written into it.
//!
//! Most needs are in the grammar: each opcode and enumerant lists what enables it. The rest depend
//! on types and stages, and are in [`rules`], [`resources`] and [`narrow`]. Where several things
//! would do, the choice waits for [`resolve`], so that one that is needed anyway can serve.

mod narrow;
mod resolve;
mod resources;
mod rules;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{
    codes::{Capability, Category, Decoration, Expected, Kind, Op},
    ir::{Id, Module, Operand},
    source::Span,
};

pub struct Features<'a> {
    module: &'a Module,
    /// The opcodes, enumerants and capabilities in use that not every shader may use, each with
    /// the place of its first use.
    needs: IndexMap<(Kind, u32), Span, FxBuildHasher>,
    /// Extensions that no grammar entry leads to.
    extensions: Vec<(&'a str, Span)>,
    /// A cache: for each common opcode, a bit for each of its [`form`]s whose needs in the grammar
    /// have been noted.
    noted_forms: [u64; Op::Phi.0 as usize + 1],
    /// The latest import that was used, and its instruction set.
    set: (Option<Id>, Option<Kind>),
    decorated: rules::Decorated,
    narrow: narrow::Types,
    /// The place of the instruction in hand, or of the latest one that had a place.
    span: Span,
}

/// Instructions of one opcode and form have the same needs. Gives the form as a bit, and how many
/// of the instruction's enumerants it determines.
#[inline]
fn form(op: Op, operands: &[Operand]) -> (u64, usize) {
    let bit = |number: Option<u32>| {
        number
            .and_then(|number| 1_u64.checked_shl(number))
            .unwrap_or(0)
    };
    let enumerant = |at: usize| (bit(operands.get(at).and_then(|it| it.literal())), 1);
    match op {
        Op::TypePointer | Op::Variable => enumerant(0),
        Op::Decorate => enumerant(1),
        Op::MemberDecorate => enumerant(2),
        // An optional enumerant makes the instruction longer.
        _ => (1 << operands.len().min(63), 0),
    }
}

impl<'a> Features<'a> {
    pub fn new(module: &'a Module) -> Self {
        let named = module.extensions.iter();
        let mut features = Self {
            module,
            needs: IndexMap::with_capacity_and_hasher(14, FxBuildHasher),
            extensions: named.map(|&name| (module.text(name), Span::NONE)).collect(),
            noted_forms: [0; Op::Phi.0 as usize + 1],
            set: (None, None),
            decorated: rules::Decorated::new(module),
            narrow: narrow::Types::default(),
            span: Span::NONE,
        };
        features.require(Capability::Shader);
        for &capability in &module.capabilities {
            features.require(capability);
        }
        if module.vulkan_memory_model {
            features.require(Capability::VulkanMemoryModel);
        }
        if module.entry_points.is_empty() {
            features.require(Capability::Linkage);
        }
        for entry_point in &module.entry_points {
            features.span = module[entry_point.function].span;
            features.note(Kind::ExecutionModel, entry_point.model.0);
        }
        features
    }

    /// Takes note of an instruction, as it is written with `operands`.
    #[inline]
    pub fn instruction(&mut self, id: Id, operands: &[Operand]) {
        let inst = &self.module[id];
        if !inst.span.is_none() {
            self.span = inst.span;
        }
        if self.narrow.any() {
            self.narrow_use(id);
        }
        let (row, (bit, enumerants)) = (usize::from(inst.op.0), form(inst.op, operands));
        if self
            .noted_forms
            .get(row)
            .is_none_or(|forms| forms & bit == 0)
            && self.grammar(inst.op, operands) <= enumerants
            && let Some(forms) = self.noted_forms.get_mut(row)
        {
            *forms |= bit;
        }
        self.rule(id, operands);
    }

    pub fn decoration(&mut self, decoration: Decoration, span: Span) {
        self.needs
            .entry((Kind::Decoration, decoration.0))
            .or_insert(span);
    }

    pub fn loop_control(&mut self, mask: u32) {
        self.enumerants(Kind::LoopControl, mask, &mut Expected::default());
    }

    fn note(&mut self, kind: Kind, number: u32) {
        self.needs.entry((kind, number)).or_insert(self.span);
    }

    fn require(&mut self, capability: Capability) {
        self.note(Kind::Capability, capability.0);
    }

    fn requires(&self, capability: Capability) -> bool {
        self.needs.contains_key(&(Kind::Capability, capability.0))
    }

    /// Notes the opcode and its enumerants. Returns how many of those it has.
    fn grammar(&mut self, op: Op, operands: &[Operand]) -> usize {
        let Some(entry) = op.entry() else {
            return 0;
        };
        if !entry.is_baseline() {
            self.note(Kind::Op, entry.number);
        }
        let results = entry
            .slots()
            .iter()
            .take_while(|slot| matches!(slot.kind, Kind::IdResultType | Kind::IdResult));
        let slots = &entry.slots()[results.count()..];
        let is_enumerated =
            |kind: Kind| matches!(kind.category(), Category::Value | Category::Mask);
        if !slots
            .iter()
            .any(|slot| is_enumerated(slot.kind) || slot.kind == Kind::IdScope)
        {
            return 0;
        }
        let (mut expected, mut count) = (Expected::default(), 0);
        expected.push(slots);
        for &operand in operands {
            match (expected.take(), operand) {
                (Some(Kind::IdScope), Operand::Id(scope)) => self.scope(op, scope),
                (Some(kind), Operand::Literal(word)) if is_enumerated(kind) => {
                    self.enumerants(kind, word, &mut expected);
                }
                _ => continue,
            }
            count += 1;
        }
        count
    }

    fn enumerants(&mut self, kind: Kind, word: u32, expected: &mut Expected) {
        for entry in kind.entries_in(word).rev().flatten() {
            expected.push(entry.slots());
            if !self.enumerant_rule(kind, entry.number) && !entry.is_baseline() {
                self.note(kind, entry.number);
            }
        }
    }
}

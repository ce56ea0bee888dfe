//! Holds instructions against SPIR-V's grammar: their results, and the number and kinds of their
//! operands. Every later stage takes that for granted.

use super::{
    annotations,
    violation::{Rule::*, Verdict, Violations, ensure, fail},
};
use crate::{
    codes::{Capability, Category, Entry, Expected, Extension, Kind, Op, Slot},
    ir::{Id, Module, Operand},
    source::Span,
};

/// The slots of an instruction's operands, without those of its result.
fn operand_slots(entry: &Entry) -> &'static [Slot] {
    let is_result = |slot: &&Slot| matches!(slot.kind, Kind::IdResultType | Kind::IdResult);
    &entry.slots()[entry.slots().iter().take_while(is_result).count()..]
}

fn is_enumerated(kind: Kind) -> bool {
    matches!(kind.category(), Category::Value | Category::Mask)
}

/// Each operand with its kind, as far as the grammar knows them.
pub fn operand_kinds(module: &Module, id: Id) -> impl Iterator<Item = (Kind, Operand)> {
    let mut expected = Expected::default();
    expected.push(module[id].op.entry().map_or(&[], operand_slots));
    module.operands(id).iter().map_while(move |&operand| {
        let kind = expected.take()?;
        if let Some(word) = operand.literal().filter(|_| is_enumerated(kind)) {
            let entries = kind.entries_in(word).rev().flatten();
            entries.for_each(|entry| expected.push(entry.slots()));
        }
        Some((kind, operand))
    })
}

/// Those of the core's capabilities for shaders that no extension of Vulkan adds.
const NOT_IN_VULKAN: [Capability; 5] = [
    Capability::Linkage,
    Capability::AtomicStorage,
    Capability::ImageRect,
    Capability::SampledRect,
    Capability::UniformDecoration,
];

struct Grammar<'a> {
    module: &'a Module,
    is_open: bool,
}

/// Whether the source asks for an extension that we do not know, which may define any number.
pub fn is_open(module: &Module) -> bool {
    let is_unknown = |&name| Extension::find(module.text(name)).is_none();
    module.extensions.iter().any(is_unknown)
}

pub fn check(module: &Module) -> Violations {
    let grammar = Grammar::new(module);
    let mut violations = Violations::default();
    // A shader can spell these out without any other trace of inline SPIR-V.
    let of_source = |verdict: Verdict| verdict.map_err(|it| it.under(Spirv));
    for &capability in &module.capabilities {
        violations.check(Span::NONE, || {
            of_source(grammar.entry(Kind::Capability, capability.0).map(drop))?;
            ensure!(
                !module.target.is_vulkan() || !NOT_IN_VULKAN.contains(&capability),
                Spirv,
                "Vulkan does not have the capability `{}`",
                Kind::Capability.spelling(capability)
            );
            Ok(())
        });
    }
    for entry in &module.entry_points {
        for &mode in &entry.modes {
            violations.check(module[entry.function].span, || {
                of_source(grammar.instruction(mode))
            });
        }
    }
    if !violations.0.is_empty() || !module.has_inline_spirv && !cfg!(debug_assertions) {
        return violations;
    }
    for function in &module.functions {
        function.body.for_each_inst(&mut |id| {
            violations.check(module[id].span, || operation(module, id));
        });
    }
    let mut span = Span::NONE;
    for id in module.ids() {
        // What has no place was made for the latest thing that has.
        span = Some(module[id].span)
            .filter(|it| !it.is_none())
            .unwrap_or(span);
        violations.check(span, || grammar.instruction(id));
    }
    annotations::check(module, &mut violations);
    violations
}

/// Control flow and the sections of a module are the writer's alone.
fn operation(module: &Module, id: Id) -> Verdict {
    let op = module[id].op;
    let is_structural = op.makes_type()
        || matches!(
            op,
            Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Variable
        )
        || (Op::SourceContinued..=Op::Capability).contains(&op) && op != Op::ExtInst
        || (Op::Decorate..=Op::GroupMemberDecorate).contains(&op)
        || (Op::Phi..=Op::Unreachable).contains(&op) && op != Op::Kill
        || (Op::ModuleProcessed..=Op::DecorateId).contains(&op)
        || (Op::MemberDecorateIdEXT..=Op::ConstantSizeOfEXT).contains(&op)
        || matches!(
            op,
            Op::UntypedVariableKHR
                | Op::TypeForwardPointer
                | Op::ExtInstWithForwardRefsKHR
                | Op::ConstantDataKHR
                | Op::SpecConstantDataKHR
                | Op::DecorateString
                | Op::MemberDecorateString
        )
        || op == Op::FunctionCall
            && module
                .id_operands(id)
                .next()
                .is_none_or(|it| module[it].op != Op::Function);
    let reserved = Op::ImageSparseSampleProjImplicitLod..=Op::ImageSparseSampleProjDrefExplicitLod;
    ensure!(
        !reserved.contains(&op),
        WellFormed,
        "`Op{}` is reserved",
        Kind::Op.spelling(op)
    );
    ensure!(
        !is_structural || op.entry().is_none(),
        WellFormed,
        "`Op{}` cannot stand for a call",
        Kind::Op.spelling(op)
    );
    Ok(())
}

/// For an instruction whose literals are numbers that the source gives, such as a tensor's mask.
pub fn check_literals(module: &Module, id: Id) -> Verdict {
    Grammar::new(module)
        .instruction(id)
        .map_err(|it| it.under(Spirv))
}

impl<'a> Grammar<'a> {
    fn new(module: &'a Module) -> Self {
        Self {
            module,
            is_open: is_open(module),
        }
    }

    /// None for a number that an unknown extension may define.
    fn entry(&self, kind: Kind, number: u32) -> Verdict<Option<&'static Entry>> {
        let Some(entry) = kind.entry(number) else {
            ensure!(
                self.is_open,
                Spirv,
                "{number} is no known `{}` of SPIR-V; if an extension adds it, name that",
                kind.name()
            );
            return Ok(None);
        };
        let is_foreign = match kind {
            Kind::Capability => Capability(number).is_foreign(),
            _ => entry.is_foreign(),
        };
        ensure!(
            !is_foreign,
            Spirv,
            "`{}` is not for the shaders of a graphics API",
            entry.name()
        );
        let bindless = Capability::BindlessTextureNV;
        ensure!(
            (kind, number) != (Kind::Capability, bindless.0) && entry.capabilities() != [bindless],
            Spirv,
            "`{}` needs an addressing mode for handles, which a source cannot declare",
            entry.name()
        );
        Ok(Some(entry))
    }

    fn instruction(&self, id: Id) -> Verdict {
        let module = self.module;
        let (op, mut operands) = (module[id].op, module.operands(id));
        // Phis get their operands from the writer, and this `OpExtInst` is a description.
        if op == Op::Phi || op == Op::ExtInst && module[id].ty.is_none() {
            return Ok(());
        }
        // Until `passes::node_payloads`, an allocation also names its output.
        if op == Op::AllocateNodePayloadsAMDX {
            operands = &operands[..operands.len().min(3)];
        }
        let Some(mut entry) = self.entry(Kind::Op, op.into())? else {
            return Ok(());
        };
        let has_type = entry
            .slots()
            .first()
            .is_some_and(|slot| slot.kind == Kind::IdResultType);
        ensure!(
            has_type == module[id].ty.is_some(),
            WellFormed,
            "`Op{}` gives {} result, so its function must {}",
            entry.name(),
            if has_type { "a" } else { "no" },
            if has_type { "return one" } else { "be `void`" }
        );
        let named = match (op, operands) {
            (Op::ExtInst, &[Operand::Id(import), Operand::Literal(number), ..]) => {
                let name = module.set_name(import).unwrap_or_default();
                let set = Kind::set(name).filter(|set| set.name() != "OpenCL.std");
                match set {
                    _ if name.starts_with("NonSemantic.") => return Ok(()),
                    Some(set) => Some((set, number, 2)),
                    None if self.is_open => return Ok(()),
                    None => fail!(
                        WellFormed,
                        "`{name}` is no known instruction set for shaders"
                    ),
                }
            }
            (Op::SpecConstantOp, &[Operand::Literal(number), ..]) => Some((Kind::Op, number, 1)),
            _ => None,
        };
        if let Some((kind, number, skipped)) = named {
            let Some(inner) = self.entry(kind, number)? else {
                return Ok(());
            };
            (entry, operands) = (inner, &operands[skipped..]);
        }
        self.operands(entry, operands)
    }

    fn operands(&self, entry: &Entry, operands: &[Operand]) -> Verdict {
        let name = entry.name();
        let mut expected = Expected::default();
        expected.push(operand_slots(entry));
        for (&operand, position) in operands.iter().zip(1..) {
            let Some(kind) = expected.take() else {
                fail!(WellFormed, "`{name}` takes no operand {position}");
            };
            let (fits, due) = match kind {
                Kind::LiteralString => (matches!(operand, Operand::Text(_)), "a literal string"),
                _ if kind.category() == Category::Id => {
                    (operand.id().is_some(), "a value, not a literal")
                }
                _ => (operand.literal().is_some(), "a literal number"),
            };
            ensure!(
                fits,
                WellFormed,
                "operand {position} of `{name}` must be {due}"
            );
            match operand {
                // Its type says how many words it has.
                _ if kind == Kind::LiteralContextDependentNumber => return Ok(()),
                Operand::Literal(word) if is_enumerated(kind) => {
                    for number in kind.numbers_in(word).rev() {
                        match self.entry(kind, number)? {
                            Some(enumerant) => expected.push(enumerant.slots()),
                            None => return Ok(()),
                        }
                    }
                }
                _ => {}
            }
        }
        match expected.missing() {
            Some(kind) => fail!(
                WellFormed,
                "`{name}` lacks an operand of kind `{}`",
                kind.name()
            ),
            None => Ok(()),
        }
    }
}

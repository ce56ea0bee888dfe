//! Writes what comes before the declarations, once it is known what the module holds.

use rustc_hash::FxHashSet;

use super::{Section, Writer};
use crate::{
    codes::{AddressingModel, Capability, MemoryModel, Op, StorageClass},
    ir::{EntryPoint, Id, Operand},
    options::DebugInfo,
    source::Span,
    spirv::words::{self, push_instruction, push_string, push_with_string},
};

/// SPIR-V's universal limit (2.17).
const LARGEST_BOUND: u32 = 0x3f_ffff;

impl Writer<'_> {
    pub(super) fn finish(&mut self) -> Vec<u32> {
        let module = self.module;
        for entry_point in &module.entry_points {
            self.entry_point(entry_point);
        }
        for &mode in module
            .entry_points
            .iter()
            .flat_map(|entry_point| &entry_point.modes)
        {
            self.statement(Section::Headers, mode);
        }
        let has_names = self.options.debug != DebugInfo::Stripped;
        if has_names {
            self.sources();
        }
        for &annotation in &module.annotations {
            let section = match module[annotation].op {
                Op::Name | Op::MemberName if has_names => Section::Names,
                Op::Name | Op::MemberName | Op::ExtInst => continue,
                _ => Section::Decorations,
            };
            let target = module
                .operands(annotation)
                .first()
                .and_then(|operand| operand.id());
            if target.is_some_and(|id| self.numbers[id.index()] != 0) {
                self.statement(section, annotation);
            }
        }
        if self.bound > LARGEST_BOUND {
            self.past_limit(Span::NONE, "the module has more than 4,194,303 ids");
        }
        self.join()
    }

    /// Writes an instruction that has no result.
    pub(super) fn statement(&mut self, section: Section, id: Id) {
        for operand in self.module.id_operands(id) {
            self.number(operand);
        }
        self.instruction(section, id, None, self.module.operands(id));
    }

    fn entry_point(&mut self, entry_point: &EntryPoint) {
        let module = self.module;
        let interface: Vec<_> = (self.interface(entry_point).into_iter())
            .map(|id| self.number(id))
            .collect();
        let function = self.number(entry_point.function);
        let words = self.section(Section::Headers);
        let start = words.len();
        words.extend([0, entry_point.model.0, function]);
        push_string(words, module.text(entry_point.name));
        words.extend(interface);
        self.close(
            Section::Headers,
            start,
            Op::EntryPoint,
            module[entry_point.function].span,
        );
    }

    /// The declared interface, then the variables that the entry point's call graph uses.
    fn interface(&self, entry_point: &EntryPoint) -> Vec<Id> {
        let mut seen = FxHashSet::with_capacity_and_hasher(28, Default::default());
        let mut reached = entry_point.interface.clone();
        reached.push(entry_point.function);
        reached.retain(|&id| seen.insert(id));
        let mut next = 0;
        while let Some(id) = reached.get(next) {
            if let Some(range) = self.uses_of.get(id) {
                reached.extend(
                    self.uses[range.clone()]
                        .iter()
                        .filter(|&&id| seen.insert(id)),
                );
            }
            next += 1;
        }
        let lists_all = self.module.target.has_spirv(4);
        reached.retain(|&id| match self.module.global_class(id) {
            Some(StorageClass::Input | StorageClass::Output) => true,
            class => class.is_some() && lists_all,
        });
        reached
    }

    fn sources(&mut self) {
        let module = self.module;
        for &source in &module.sources {
            match (module[source].op, module.operands(source)) {
                (Op::Source, &[Operand::Literal(language), Operand::Literal(version)])
                    if (DebugInfo::Files..=DebugInfo::Lines).contains(&self.options.debug) =>
                {
                    self.source_texts(language, version);
                }
                (Op::ModuleProcessed, _) if !module.target.has_spirv(1) => {}
                (Op::ModuleProcessed, _) => self.statement(Section::Processes, source),
                _ => self.statement(Section::Sources, source),
            }
        }
    }

    fn join(&mut self) -> Vec<u32> {
        let declared = self
            .features
            .resolve(&self.options.allowed_extensions, self.diagnostics);

        let mut words = Vec::with_capacity(self.sections.iter().map(Vec::len).sum::<usize>() + 128);
        words.extend(words::header(self.module.target.spirv, self.bound));
        for capability in &declared.capabilities {
            push_instruction(&mut words, Op::Capability, &[capability.0]);
        }
        for extension in &declared.extensions {
            push_with_string(&mut words, Op::Extension, &[], extension);
        }
        let [imports, others @ ..] = &self.sections;
        words.extend(imports);
        let addressing = match declared.enables(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory = match declared.enables(Capability::VulkanMemoryModel) {
            true => MemoryModel::Vulkan,
            false => MemoryModel::GLSL450,
        };
        push_instruction(&mut words, Op::MemoryModel, &[addressing.0, memory.0]);
        for section in others {
            words.extend(section);
        }
        words
    }
}

//! What an instruction does besides giving its result, which decides what a pass may do with it.

use crate::{
    codes::{
        BuiltIn, Decoration, ExecutionModel, Glsl450, ImageOperands, MemoryAccess, Op, StorageClass,
    },
    ir::{Flags, Id, Module},
};

use super::{place, table::Table};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Defined for all operands and cheap, so it may also run where the source would not run it.
    Speculatable,
    /// The same operands give the same result.
    Pure,
    /// Its result also depends on memory or on other invocations. It may go if nothing uses it.
    ReadsState,
    /// It can be neither removed nor moved.
    HasSideEffects,
}

/// Ranges of opcodes. The first that matches counts, and an opcode in none has side effects.
const EFFECTS: [(Op, Op, Effect); 19] = [
    (Op::UDiv, Op::FMod, Effect::Pure),
    (Op::VectorTimesMatrix, Op::OuterProduct, Effect::Pure),
    (Op::ConvertFToU, Op::ConvertFToS, Effect::Pure),
    (Op::ConvertSToF, Op::BitCount, Effect::Speculatable),
    (Op::VectorShuffle, Op::Transpose, Effect::Speculatable),
    (
        Op::AccessChain,
        Op::InBoundsAccessChain,
        Effect::Speculatable,
    ),
    (
        Op::VectorExtractDynamic,
        Op::VectorInsertDynamic,
        Effect::Pure,
    ),
    (Op::SampledImage, Op::ImageDrefGather, Effect::Pure),
    (Op::ImageRead, Op::ImageRead, Effect::ReadsState),
    (Op::Image, Op::ImageQuerySamples, Effect::Pure),
    (Op::DPdx, Op::FwidthCoarse, Effect::Pure),
    (Op::ImageTexelPointer, Op::ImageTexelPointer, Effect::Pure),
    (Op::ArrayLength, Op::ArrayLength, Effect::Pure),
    (Op::CopyLogical, Op::CopyLogical, Effect::Speculatable),
    (
        Op::ImageSparseSampleImplicitLod,
        Op::ImageSparseTexelsResident,
        Effect::Pure,
    ),
    (Op::ImageSparseRead, Op::ImageSparseRead, Effect::ReadsState),
    (
        Op::GroupNonUniformElect,
        Op::GroupNonUniformQuadSwap,
        Effect::ReadsState,
    ),
    (Op::SDot, Op::SUDotAccSat, Effect::Speculatable),
    (
        Op::RayQueryGetRayTMinKHR,
        Op::RayQueryGetIntersectionWorldToObjectKHR,
        Effect::ReadsState,
    ),
];

/// [`EFFECTS`] of the opcodes that most code is made of, by number.
const COMMON_EFFECTS: [Effect; Op::Phi.0 as usize] = {
    let (mut table, mut number) = ([Effect::HasSideEffects; Op::Phi.0 as usize], 0);
    while number < table.len() {
        table[number] = listed_effect(Op(number as u16));
        number += 1;
    }
    table
};

const fn listed_effect(op: Op) -> Effect {
    let mut rows = EFFECTS.as_slice();
    while let [(first, last, effect), rest @ ..] = rows {
        if first.0 <= op.0 && op.0 <= last.0 {
            return *effect;
        }
        rows = rest;
    }
    Effect::HasSideEffects
}

/// Who else can write what a pointer points to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    ReadOnly,
    /// Only this invocation, and only through this variable or a function's parameter.
    Variable(Id),
    /// Any pointer to a buffer or to shared memory, and other invocations across a barrier.
    Shared,
    /// Anyone at any time, as far as we know.
    Unknown,
    /// Each access must be made. That goes for coherent memory too, since a loop may be waiting on
    /// it.
    Volatile,
}

/// What the module's decorations say about effects.
pub struct Effects {
    /// Variables and blocks whose decorations override their storage class.
    memory: Table<Option<Memory>>,
    /// Operations with a decoration that may change their meaning.
    decorated: Table<bool>,
    shares_outputs: bool,
}

impl Effects {
    pub fn new(module: &Module) -> Self {
        let has = |models: &[ExecutionModel]| {
            module
                .entry_points
                .iter()
                .any(|entry| models.contains(&entry.model))
        };
        // A ray tracing stage can resume in another subgroup, with other built-ins.
        let is_repacked = module.entry_points.iter().any(|entry| {
            (ExecutionModel::RayGenerationKHR..=ExecutionModel::CallableKHR).contains(&entry.model)
        });
        let mut effects = Self {
            memory: Table::default(),
            decorated: Table::default(),
            shares_outputs: has(&[
                ExecutionModel::TessellationControl,
                ExecutionModel::MeshEXT,
                ExecutionModel::MeshNV,
                ExecutionModel::TaskNV,
            ]),
        };
        for found in module.decorations() {
            effects.decorated.set(found.target, true);
            let memory = match (found.decoration, found.literal().map(BuiltIn)) {
                (Decoration::Volatile | Decoration::Coherent, _) => Memory::Volatile,
                (Decoration::BufferBlock, _) => Memory::Shared,
                (Decoration::BuiltIn, Some(built_in)) if built_in.can_change(is_repacked) => {
                    Memory::Unknown
                }
                _ => continue,
            };
            let earlier = effects.memory.get(found.target);
            if earlier.is_none_or(|earlier| earlier == Memory::Shared || memory == Memory::Volatile)
            {
                effects.memory.set(found.target, Some(memory));
            }
        }
        effects
    }

    pub fn is_decorated(&self, id: Id) -> bool {
        self.decorated.get(id)
    }

    pub fn of(&self, module: &Module, id: Id) -> Effect {
        match module[id].op {
            Op::Load => match self.accessed(module, id) {
                Memory::ReadOnly => Effect::Pure,
                Memory::Volatile => Effect::HasSideEffects,
                _ => Effect::ReadsState,
            },
            Op::ExtInst => match module.glsl450(id) {
                None if module.vertex_read(id).is_some() => Effect::Pure,
                None | Some(Glsl450::Modf | Glsl450::Frexp) => Effect::HasSideEffects,
                Some(Glsl450::FAbs | Glsl450::SAbs) => Effect::Speculatable,
                Some(op) if (Glsl450::FMin..=Glsl450::Step).contains(&op) => Effect::Speculatable,
                Some(_) => Effect::Pure,
            },
            Op::ImageRead | Op::ImageSparseRead if self.reads_volatile_texel(module, id) => {
                Effect::HasSideEffects
            }
            op => COMMON_EFFECTS
                .get(usize::from(op.0))
                .copied()
                .unwrap_or_else(|| listed_effect(op)),
        }
    }

    fn reads_volatile_texel(&self, module: &Module, read: Id) -> bool {
        let asks = (ImageOperands::VolatileTexel | ImageOperands::MakeTexelVisible).0;
        module[read].flags.contains(Flags::COHERENT)
            || module
                .image_mask(read)
                .is_some_and(|(_, mask)| mask & asks != 0)
    }

    /// The memory of a load or a store.
    pub fn accessed(&self, module: &Module, access: Id) -> Memory {
        let mask = module
            .operands(access)
            .iter()
            .find_map(|operand| operand.literal())
            .unwrap_or(0);
        match self.memory(module, module.operand(access, 0)) {
            Memory::Volatile => Memory::Volatile,
            _ if module[access].flags.contains(Flags::COHERENT) => Memory::Volatile,
            _ if mask & (MemoryAccess::Volatile | MemoryAccess::MakePointerVisible).0 != 0 => {
                Memory::Volatile
            }
            _ if mask & !MemoryAccess::Aligned.0 != 0 => Memory::Unknown,
            memory => memory,
        }
    }

    fn memory(&self, module: &Module, pointer: Id) -> Memory {
        let root = place::root(module, pointer);
        let Some((class, pointee)) = module.pointer(module.type_of(root)) else {
            return Memory::Unknown;
        };
        let decorated = self
            .memory
            .get(root)
            .or_else(|| self.memory.get(module.innermost_element(pointee)));
        match (class, decorated) {
            (StorageClass::UniformConstant, _) => Memory::ReadOnly,
            (StorageClass::Function | StorageClass::Private, _)
                if module[root].op == Op::Variable =>
            {
                Memory::Variable(root)
            }
            // Reading a built-in does nothing, however often it changes.
            (StorageClass::Input, Some(_)) => Memory::Unknown,
            (_, None | Some(Memory::Shared)) if module[root].flags.contains(Flags::IMMUTABLE) => {
                Memory::ReadOnly
            }
            (_, Some(memory)) => memory,
            _ if module[root].op != Op::Variable
                && class != StorageClass::PhysicalStorageBuffer =>
            {
                Memory::Unknown
            }
            (
                StorageClass::Input
                | StorageClass::Uniform
                | StorageClass::PushConstant
                | StorageClass::ShaderRecordBufferKHR,
                _,
            ) => Memory::ReadOnly,
            (StorageClass::Output, _) if !self.shares_outputs => Memory::Variable(root),
            (
                StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::Workgroup,
                _,
            ) => Memory::Shared,
            _ => Memory::Unknown,
        }
    }
}

//! The needs that depend on types, stages and use, which the grammar cannot state.

use super::Features;
use crate::{
    codes::{
        BuiltIn, Capability, Decoration, ExecutionModel, Expected, Extension, FpEncoding,
        GroupOperation, ImageOperands, Kind, Op, Scope, StorageClass,
    },
    ir::{Flags, Id, Module, Operand},
};
use rustc_hash::FxHashMap;

/// The decorations that rules ask about.
#[derive(Default)]
pub struct Decorated {
    /// `Block` or `BufferBlock`, by struct.
    blocks: FxHashMap<Id, Decoration>,
    /// Built-ins that need a capability only once they are used: the target, its member, and which.
    on_use: Vec<(Id, Option<u32>, BuiltIn)>,
}

fn counts_on_use(built_in: BuiltIn) -> bool {
    matches!(
        built_in,
        BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
    )
}

impl Decorated {
    pub fn new(module: &Module) -> Self {
        let mut found = Self::default();
        for annotation in module.decorations() {
            match (annotation.decoration, annotation.literal().map(BuiltIn)) {
                (kind @ (Decoration::Block | Decoration::BufferBlock), _) => {
                    found.blocks.insert(annotation.target, kind);
                }
                (Decoration::BuiltIn, Some(built_in)) if counts_on_use(built_in) => {
                    found
                        .on_use
                        .push((annotation.target, annotation.member, built_in));
                }
                _ => {}
            }
        }
        found
    }

    pub fn block(&self, ty: Id) -> Option<Decoration> {
        self.blocks.get(&ty).copied()
    }
}

impl Features<'_> {
    /// Applies the opcode's rule, if it has one.
    pub(super) fn rule(&mut self, id: Id, operands: &[Operand]) {
        let module = self.module;
        let first = operands.first().and_then(|operand| operand.id());
        let literal = |index: usize| operands.get(index).and_then(|operand| operand.literal());
        match module[id].op {
            Op::TypeInt | Op::TypeFloat => self.scalar_type(id),
            Op::TypeVector => self.require_if(
                !matches!(literal(1), Some(2..=4)),
                Capability::LongVectorEXT,
            ),
            Op::TypeImage => self.image_type(id),
            Op::TypeCooperativeMatrixKHR => {
                match first.and_then(|component| module.float_encoding(component)) {
                    Some(FpEncoding::BFloat16KHR) => {
                        self.require(Capability::BFloat16CooperativeMatrixKHR)
                    }
                    Some(FpEncoding::Float8E4M3EXT | FpEncoding::Float8E5M2EXT) => {
                        self.require(Capability::Float8CooperativeMatrixEXT)
                    }
                    _ => {}
                }
            }
            Op::Variable => self.variable(id),
            Op::AccessChain | Op::InBoundsAccessChain => self.access(id),
            Op::ExtInstImport => self.import(operands),
            Op::ExtInst => self.extended(id, first, literal(1)),
            Op::Dot => {
                let encoding = module.float_encoding(module.type_of(id));
                self.require_if(
                    encoding == Some(FpEncoding::BFloat16KHR),
                    Capability::BFloat16DotProductKHR,
                );
            }
            op if (Op::SDot..=Op::SUDotAccSat).contains(&op) => self.integer_dot(first),
            Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE => self.mixed_dot(id, first),
            Op::ImageRead | Op::ImageSparseRead => {
                self.texel_access(id, Capability::StorageImageReadWithoutFormat)
            }
            Op::ImageWrite => self.texel_access(id, Capability::StorageImageWriteWithoutFormat),
            Op::ImageGather | Op::ImageSparseGather => {
                let has = |operand| module.image_operand(id, operand).is_some();
                self.require_if(
                    has(ImageOperands::Bias) || has(ImageOperands::Lod),
                    Capability::ImageGatherBiasLodAMD,
                );
            }
            Op::ImageGatherQCOM => {
                let mode = module
                    .id_operands(id)
                    .nth(3)
                    .and_then(|mode| module.constant_word(mode));
                self.require_if(
                    mode.is_none_or(|mode| mode == 0),
                    Capability::ImageGatherLinearQCOM,
                );
                self.require_if(mode != Some(0), Capability::ImageGatherExtendedModesQCOM);
            }
            Op::TraceRayKHR | Op::TraceRayMotionNV => self.named_by_constant(id, 1, Kind::RayFlags),
            Op::RayQueryInitializeKHR => self.named_by_constant(id, 2, Kind::RayFlags),
            Op::CooperativeMatrixLoadKHR => {
                self.named_by_constant(id, 1, Kind::CooperativeMatrixLayout)
            }
            Op::CooperativeMatrixStoreKHR => {
                self.named_by_constant(id, 2, Kind::CooperativeMatrixLayout)
            }
            op if (Op::ConvertFToU..=Op::FConvert).contains(&op) => {
                let use_of = |value: Id| {
                    let ty = module.type_of(value);
                    (module[ty].op == Op::TypeCooperativeMatrixKHR).then(|| module.operand(ty, 4))
                };
                self.require_if(
                    use_of(id) != first.and_then(use_of),
                    Capability::CooperativeMatrixConversionsNV,
                );
            }
            Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => {
                self.require(Capability::GroupNonUniform)
            }
            op if (Op::GroupIMulKHR..=Op::GroupLogicalXorKHR).contains(&op) => {
                self.require(Capability::GroupNonUniformArithmetic)
            }
            op if op.is_atomic() => self.atomic(op, first),
            op if op.is_subgroup_arithmetic() => {
                self.require_if(
                    literal(1) <= Some(GroupOperation::ExclusiveScan.0),
                    Capability::GroupNonUniformArithmetic,
                );
            }
            _ => {}
        }
    }

    fn extended(&mut self, id: Id, import: Option<Id>, number: Option<u32>) {
        let module = self.module;
        if self.set.0 != import {
            self.set = (
                import,
                import.and_then(|it| Kind::set(module.set_name(it)?)),
            );
        }
        if module[id].ty.is_some_and(|ty| module.width(ty) == 16)
            && module.glsl450(id).and(module.interpolant(id)).is_some()
        {
            self.extensions
                .push((Extension::AMD_gpu_shader_half_float.name(), self.span));
        }
        if let Some((set, number)) = self.set.1.zip(number) {
            self.note(set, number);
        }
    }

    /// Returns whether this rule replaces the grammar's capabilities for the enumerant.
    pub(super) fn enumerant_rule(&mut self, kind: Kind, number: u32) -> bool {
        match (kind, BuiltIn(number)) {
            // The instruction's own capability covers these.
            (Kind::GroupOperation, _) => number <= GroupOperation::ExclusiveScan.0,
            (Kind::BuiltIn, BuiltIn::Layer) => {
                self.layering(Capability::ShaderLayer, Capability::Geometry)
            }
            (Kind::BuiltIn, BuiltIn::ViewportIndex) => {
                self.layering(Capability::ShaderViewportIndex, Capability::MultiViewport)
            }
            (Kind::BuiltIn, built_in) => counts_on_use(built_in),
            _ => false,
        }
    }

    pub(super) fn scope(&mut self, op: Op, scope: Id) {
        let Some(scope) = self
            .module
            .constant_word(scope)
            .filter(|_| op != Op::ReadClockKHR)
        else {
            return;
        };
        self.note(Kind::Scope, scope);
    }

    /// Needs that only the whole module shows.
    pub(super) fn closing_rules(&mut self) {
        self.unstored_narrow_types();
        // Their specifications define their memory accesses in the Vulkan model alone.
        let cooperative = [Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV];
        let has = |features: &Self, kind, number| features.needs.contains_key(&(kind, number));
        if cooperative.iter().any(|&op| has(self, Kind::Op, op.into()))
            || self.requires(Capability::CooperativeMatrixKHR)
        {
            self.require(Capability::VulkanMemoryModel);
        }
        if self.requires(Capability::VulkanMemoryModel) && has(self, Kind::Scope, Scope::Device.0) {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    pub(super) fn require_if(&mut self, condition: bool, capability: Capability) {
        if condition {
            self.require(capability);
        }
    }

    fn layering(&mut self, before_geometry: Capability, from_geometry: Capability) -> bool {
        for entry_point in &self.module.entry_points {
            match entry_point.model {
                ExecutionModel::Geometry | ExecutionModel::Fragment => self.require(from_geometry),
                ExecutionModel::MeshEXT | ExecutionModel::MeshNV => {}
                _ if self.module.target.has_spirv(5) => self.require(before_geometry),
                _ => self.require(Capability::ShaderViewportIndexLayerEXT),
            }
        }
        true
    }

    fn used_built_in(&mut self, target: Id, member: Option<u32>) {
        let mut known = self.decorated.on_use.iter();
        match known.find(|found| (found.0, found.1) == (target, member)) {
            Some((.., BuiltIn::PointSize)) => {
                for entry_point in &self.module.entry_points {
                    match entry_point.model {
                        ExecutionModel::Geometry => self.require(Capability::GeometryPointSize),
                        ExecutionModel::TessellationControl
                        | ExecutionModel::TessellationEvaluation => {
                            self.require(Capability::TessellationPointSize);
                        }
                        _ => {}
                    }
                }
            }
            Some(&(.., built_in)) => self.note(Kind::BuiltIn, built_in.0),
            None => {}
        }
    }

    /// Notes the enumerants in an operand that is the id of a constant.
    fn named_by_constant(&mut self, id: Id, operand: usize, kind: Kind) {
        if let Some(word) = self
            .module
            .id_operands(id)
            .nth(operand)
            .and_then(|value| self.module.constant_word(value))
        {
            self.enumerants(kind, word, &mut Expected::default());
        }
    }

    fn import(&mut self, operands: &[Operand]) {
        let &[Operand::Text(name)] = operands else {
            return;
        };
        let name = self.module.text(name);
        if name.starts_with("SPV_") {
            self.extensions.push((name, self.span));
        } else if name.starts_with("NonSemantic.") && !self.module.target.has_spirv(6) {
            self.extensions
                .push((Extension::KHR_non_semantic_info.name(), self.span));
        }
    }

    fn variable(&mut self, id: Id) {
        let module = self.module;
        let Some((class, pointee)) = module.pointer(module.type_of(id)) else {
            return;
        };
        match class {
            StorageClass::Input | StorageClass::Output => self.used_built_in(id, None),
            StorageClass::Workgroup => {
                self.require_if(
                    self.decorated.block(pointee).is_some(),
                    Capability::WorkgroupMemoryExplicitLayoutKHR,
                );
            }
            _ if class.holds_descriptors() => {
                self.require_if(
                    module[pointee].op == Op::TypeRuntimeArray,
                    Capability::RuntimeDescriptorArray,
                );
            }
            _ => {}
        }
    }

    fn access(&mut self, chain: Id) {
        let module = self.module;
        let mut operands = module.id_operands(chain);
        let Some(base) = operands.next() else {
            return;
        };
        let Some((class, mut ty)) = module.pointer(module.type_of(base)) else {
            return;
        };
        if matches!(class, StorageClass::Input | StorageClass::Output) {
            for index in operands.map(|index| module.constant_word(index)) {
                if module[ty].op == Op::TypeStruct {
                    return self.used_built_in(ty, index);
                }
                ty = module.part_type(ty, 0).unwrap_or(ty);
            }
        } else if class.holds_descriptors()
            && module[base].op == Op::Variable
            && module.is_array(ty)
        {
            let dynamic = operands
                .next()
                .is_some_and(|index| !module.is_constant(index));
            let non_uniform = module[chain].flags.contains(Flags::NON_UNIFORM);
            if dynamic
                && let Some(capability) =
                    self.indexing(class, module.innermost_element(ty), non_uniform)
            {
                self.require(capability);
            }
        }
    }

    fn atomic(&mut self, op: Op, pointer: Option<Id>) {
        let module = self.module;
        let Some((_, ty)) = pointer.and_then(|pointer| module.pointer(module.type_of(pointer)))
        else {
            return;
        };
        let is_extreme = matches!(op, Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
        self.require(match (module[ty].op, module.width(ty)) {
            (Op::TypeInt, 64) => Capability::Int64Atomics,
            (Op::TypeVector, _) => Capability::AtomicFloat16VectorNV,
            (_, 16) if op == Op::AtomicFAddEXT => Capability::AtomicFloat16AddEXT,
            (_, 32) if op == Op::AtomicFAddEXT => Capability::AtomicFloat32AddEXT,
            (_, 64) if op == Op::AtomicFAddEXT => Capability::AtomicFloat64AddEXT,
            (_, 16) if is_extreme => Capability::AtomicFloat16MinMaxEXT,
            (_, 32) if is_extreme => Capability::AtomicFloat32MinMaxEXT,
            (_, 64) if is_extreme => Capability::AtomicFloat64MinMaxEXT,
            _ => return,
        });
    }

    fn integer_dot(&mut self, input: Option<Id>) {
        let Some(ty) = input.map(|input| self.module.type_of(input)) else {
            return;
        };
        self.require(match self.module.part_count(ty) {
            None => Capability::DotProductInput4x8BitPacked,
            Some(4) if self.module.width(ty) == 8 => Capability::DotProductInput4x8Bit,
            Some(_) => Capability::DotProductInputAll,
        });
    }

    fn mixed_dot(&mut self, id: Id, input: Option<Id>) {
        let module = self.module;
        self.require(
            match input.and_then(|input| module.float_encoding(module.type_of(input))) {
                Some(_) => Capability::DotProductBFloat16AccVALVE,
                None if module[id].op == Op::FDot2MixAcc32VALVE => {
                    Capability::DotProductFloat16AccFloat32VALVE
                }
                None => Capability::DotProductFloat16AccFloat16VALVE,
            },
        );
    }
}

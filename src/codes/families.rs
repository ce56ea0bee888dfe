//! Families of opcodes and enumerants that the specification's rules speak of.

use super::{BuiltIn, Capability, Kind, Op, StorageClass};

impl Op {
    fn within(self, first: Op, last: Op) -> bool {
        (first..=last).contains(&self)
    }

    /// Whether it declares a constant or a specialisation constant.
    pub fn makes_constant(self) -> bool {
        self.within(Op::ConstantTrue, Op::SpecConstantOp)
            || self.within(
                Op::ConstantCompositeReplicateEXT,
                Op::SpecConstantCompositeReplicateEXT,
            )
    }

    /// Whether it declares a type: it has a result, which is neither a value nor a text.
    pub fn makes_type(self) -> bool {
        let first = self.entry().and_then(|entry| entry.slots().first());
        first.is_some_and(|slot| slot.kind == Kind::IdResult)
            && !matches!(
                self,
                Op::String | Op::ExtInstImport | Op::Label | Op::DecorationGroup
            )
    }

    /// Whether a shader's `OpSpecConstantOp` can name it.
    pub fn specialises(self, has_spirv_1_4: bool) -> bool {
        match self {
            Op::UConvert => has_spirv_1_4,
            Op::SConvert
            | Op::FConvert
            | Op::QuantizeToF16
            | Op::SNegate
            | Op::IAdd
            | Op::ISub
            | Op::IMul
            | Op::UDiv
            | Op::SDiv
            | Op::UMod
            | Op::SRem
            | Op::SMod
            | Op::VectorShuffle
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CooperativeMatrixLengthKHR
            | Op::CooperativeMatrixLengthNV => true,
            _ => {
                self.within(Op::LogicalEqual, Op::SLessThanEqual)
                    || self.within(Op::ShiftRightLogical, Op::Not)
            }
        }
    }

    pub fn gathers(self) -> bool {
        matches!(
            self,
            Op::ImageGather
                | Op::ImageDrefGather
                | Op::ImageSparseGather
                | Op::ImageSparseDrefGather
                | Op::ImageGatherQCOM
        )
    }

    /// Whether it reduces or scans the values of a subgroup.
    pub fn is_subgroup_arithmetic(self) -> bool {
        self.within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor)
    }

    /// The same, where all of the group must take part.
    pub fn is_uniform_group_arithmetic(self) -> bool {
        self.within(Op::GroupIAdd, Op::GroupSMax)
            || self.within(Op::GroupIAddNonUniformAMD, Op::GroupSMaxNonUniformAMD)
            || self.within(Op::GroupIMulKHR, Op::GroupLogicalXorKHR)
    }

    /// Whether its first operand is a type.
    pub fn takes_type(self) -> bool {
        matches!(
            self,
            Op::CooperativeMatrixLengthKHR
                | Op::CooperativeMatrixLengthNV
                | Op::AbortKHR
                | Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
                | Op::UntypedArrayLengthKHR
                | Op::UntypedImageTexelPointerEXT
        )
    }

    pub fn uses_node_payloads(self) -> bool {
        self.within(Op::AllocateNodePayloadsAMDX, Op::IsNodePayloadValidAMDX)
    }

    /// Whether its second operand chooses the candidate or the committed intersection.
    pub fn reads_ray_query_intersection(self) -> bool {
        self == Op::RayQueryGetIntersectionTypeKHR
            || self.within(
                Op::RayQueryGetIntersectionTKHR,
                Op::RayQueryGetIntersectionFrontFaceKHR,
            )
            || self.within(
                Op::RayQueryGetIntersectionObjectRayDirectionKHR,
                Op::RayQueryGetIntersectionObjectRayOriginKHR,
            )
            || self.within(
                Op::RayQueryGetIntersectionObjectToWorldKHR,
                Op::RayQueryGetIntersectionWorldToObjectKHR,
            )
    }

    pub fn uses_hit_object(self) -> bool {
        self.within(Op::HitObjectRecordHitMotionNV, Op::HitObjectIsMissNV)
            || self.within(Op::HitObjectRecordFromQueryEXT, Op::HitObjectGetRayTMaxEXT)
            || self.within(Op::HitObjectGetClusterIdNV, Op::HitObjectIsMissEXT)
            || self.within(Op::HitObjectGetSpherePositionNV, Op::HitObjectIsLSSHitNV)
    }

    pub fn takes_derivatives(self) -> bool {
        (Op::DPdx..=Op::FwidthCoarse).contains(&self)
            || matches!(
                self,
                Op::ImageQueryLod
                    | Op::ImageSampleImplicitLod
                    | Op::ImageSampleDrefImplicitLod
                    | Op::ImageSampleProjImplicitLod
                    | Op::ImageSampleProjDrefImplicitLod
                    | Op::ImageSparseSampleImplicitLod
                    | Op::ImageSparseSampleDrefImplicitLod
            )
    }

    /// Whether it takes values from other invocations of its quad or its subgroup.
    pub fn reads_other_lanes(self) -> bool {
        self.takes_derivatives()
            || self.within(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
            || self.within(Op::SubgroupBallotKHR, Op::SubgroupReadInvocationKHR)
    }

    pub fn is_atomic(self) -> bool {
        self.within(Op::AtomicLoad, Op::AtomicXor)
            || matches!(
                self,
                Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT
            )
    }

    /// Whether its only literal, if it has one, is an `ImageOperands` mask.
    pub fn has_image_operands(self) -> bool {
        self.within(Op::ImageSampleImplicitLod, Op::ImageWrite)
            || self.within(Op::ImageSparseSampleImplicitLod, Op::ImageSparseDrefGather)
            || matches!(
                self,
                Op::ImageSparseRead | Op::ImageSampleFootprintNV | Op::ImageGatherQCOM
            )
    }
}

impl BuiltIn {
    /// Whether it can change while an invocation runs, in a stage that may or may not resume in
    /// another subgroup.
    pub fn can_change(self, is_repacked: bool) -> bool {
        let of_subgroup = matches!(
            self,
            Self::SubgroupSize | Self::SubgroupLocalInvocationId | Self::WarpIDNV | Self::SMIDNV
        ) || (Self::SubgroupEqMask..=Self::SubgroupLtMask).contains(&self);
        matches!(
            self,
            Self::HelperInvocation | Self::RayTmaxKHR | Self::HitTNV
        ) || is_repacked && of_subgroup
    }
}

impl Capability {
    /// Whether it is for OpenCL, for FPGAs or for data graphs, and so for no shader.
    pub fn is_foreign(self) -> bool {
        let implied = Kind::Capability
            .entry(self.0)
            .map(|entry| entry.capabilities());
        matches!(
            self,
            Self::Kernel
                | Self::Addresses
                | Self::GraphARM
                | Self::SubgroupAvcMotionEstimationINTEL
                | Self::SubgroupAvcMotionEstimationIntraINTEL
                | Self::SubgroupAvcMotionEstimationChromaINTEL
                | Self::FunctionPointersINTEL
                | Self::USMStorageClassesINTEL
                | Self::LongCompositesINTEL
                | Self::GlobalVariableFPGADecorationsINTEL
                | Self::SpecConditionalINTEL
                | Self::FunctionVariantsINTEL
        ) || matches!(implied, Some(&[one]) if one.is_foreign())
    }
}

impl super::Entry {
    /// Whether every shader may use it, in any version.
    #[inline]
    pub fn is_baseline(&self) -> bool {
        self.since == Some(0)
            && matches!(
                self.capabilities(),
                [] | [Capability::Shader | Capability::Matrix, ..]
            )
    }

    /// Whether only foreign capabilities enable it.
    pub fn is_foreign(&self) -> bool {
        let enablers = self.capabilities();
        !enablers.is_empty() && enablers.iter().all(|it| it.is_foreign())
    }
}

impl StorageClass {
    /// Whether each variable of the class is a descriptor, or an array of them.
    pub fn holds_descriptors(self) -> bool {
        matches!(
            self,
            Self::UniformConstant | Self::Uniform | Self::StorageBuffer
        )
    }
}

impl super::ImageFormat {
    /// The most that a texel can have.
    pub fn components(self) -> u8 {
        let name = super::Kind::ImageFormat
            .entry(self.0.into())
            .map_or("", |entry| entry.name());
        let channels = name
            .trim_end_matches("Snorm")
            .bytes()
            .filter(|letter| b"RGBArgba".contains(letter));
        if self == Self::Unknown {
            4
        } else {
            channels.count() as u8
        }
    }
}

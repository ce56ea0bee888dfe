//! Families of opcodes and enumerants that the specification's rules speak of.

use super::{BuiltIn, Op, StorageClass};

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

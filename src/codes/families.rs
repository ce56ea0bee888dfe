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
    /// Whether it can change while an invocation runs, in a stage that may or may not resume in another subgroup.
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

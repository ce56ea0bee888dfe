//! Families of opcodes and enumerants that the specification's rules speak of.

use super::{Op, StorageClass};

impl Op {
    fn within(self, first: Op, last: Op) -> bool {
        (first..=last).contains(&self)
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

impl StorageClass {
    /// Whether each variable of the class is a descriptor, or an array of them.
    pub fn holds_descriptors(self) -> bool {
        matches!(
            self,
            Self::UniformConstant | Self::Uniform | Self::StorageBuffer
        )
    }
}

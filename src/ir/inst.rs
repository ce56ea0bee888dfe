//! One instruction, without its result id: that is its place in the module.

use crate::{
    codes::Op,
    source::{Handle, List, Span},
};

pub type Id = Handle<Inst>;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub flags: Flags,
    /// The result type. An operation has a result id exactly if it has one of these.
    pub ty: Option<Id>,
    pub operands: List<Operand>,
    pub span: Span,
}

bitflags::bitflags! {
    /// The decorations of a value, which travel with it through the passes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const RELAXED_PRECISION = 1;
        const NO_CONTRACTION = 2;
        const NON_UNIFORM = 4;
        /// Only on a mark: the arithmetic that feeds it must not be contracted.
        const PRECISE = 8;
        /// On a mark, a descriptor or an access: other invocations may write the memory.
        const COHERENT = 16;
        /// On a buffer variable: nothing writes it while the shader runs, by any descriptor.
        const IMMUTABLE = 32;
        /// What makes an `OpCopyObject` a mark, which no pass may drop or look through.
        const MARKS = Self::NON_UNIFORM.bits() | Self::PRECISE.bits() | Self::COHERENT.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Id(Id),
    Literal(u32),
    Text(Text),
}

/// A string that the module holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(pub(super) u32);

impl Operand {
    #[inline]
    pub fn id(self) -> Option<Id> {
        match self {
            Self::Id(id) => Some(id),
            _ => None,
        }
    }

    #[inline]
    pub fn literal(self) -> Option<u32> {
        match self {
            Self::Literal(word) => Some(word),
            _ => None,
        }
    }
}

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<u32> for Operand {
    fn from(word: u32) -> Self {
        Self::Literal(word)
    }
}

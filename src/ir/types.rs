//! Making and reading the common types and constants.

use super::{Id, Module, Operand};
use crate::codes::{Op, StorageClass};

impl Module {
    pub fn void_type(&mut self) -> Id {
        self.intern(Op::TypeVoid, None, &[])
    }

    pub fn bool_type(&mut self) -> Id {
        self.intern(Op::TypeBool, None, &[])
    }

    pub fn int_type(&mut self, bits: u32, signed: bool) -> Id {
        self.intern(Op::TypeInt, None, &[bits.into(), u32::from(signed).into()])
    }

    pub fn vector_type(&mut self, component: Id, size: u32) -> Id {
        self.intern(Op::TypeVector, None, &[component.into(), size.into()])
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, None, &[class.0.into(), pointee.into()])
    }

    pub fn uint(&mut self, value: u32) -> Id {
        let ty = self.int_type(32, false);
        self.intern(Op::Constant, Some(ty), &[value.into()])
    }

    pub fn int(&mut self, value: i32) -> Id {
        let ty = self.int_type(32, true);
        self.intern(Op::Constant, Some(ty), &[value.cast_unsigned().into()])
    }

    pub fn bool(&mut self, value: bool) -> Id {
        let ty = self.bool_type();
        self.intern(
            if value {
                Op::ConstantTrue
            } else {
                Op::ConstantFalse
            },
            Some(ty),
            &[],
        )
    }

    pub fn undef(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, Some(ty), &[])
    }

    /// The type of an instruction that is known to have one.
    #[inline]
    pub fn type_of(&self, value: Id) -> Id {
        self[value].ty.expect("a value has a type")
    }

    /// The storage class and the pointee of a pointer type.
    #[inline]
    pub fn pointer(&self, ty: Id) -> Option<(StorageClass, Id)> {
        match (self[ty].op, self.operands(ty)) {
            (Op::TypePointer, &[Operand::Literal(class), Operand::Id(to)]) => {
                Some((StorageClass(class), to))
            }
            _ => None,
        }
    }

    /// The type of a composite type's member, element, column or component.
    #[inline]
    pub fn part_type(&self, ty: Id, index: usize) -> Option<Id> {
        let position = if self[ty].op == Op::TypeStruct {
            index
        } else {
            0
        };
        self.operands(ty).get(position)?.id()
    }

    /// The low word of a scalar `OpConstant`.
    #[inline]
    pub fn constant_word(&self, value: Id) -> Option<u32> {
        (self[value].op == Op::Constant).then(|| self.operands(value)[0].literal())?
    }
}

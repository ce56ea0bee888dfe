//! What the rules ask of a type or a value, packed so that each question is a test of bits.

use super::context::{Context, Decoded};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::{Id, Operand},
};

bitflags::bitflags! {
    /// A type has one kind. One of numbers or booleans also has one shape, and one of numbers a
    /// width. So a set of these bits is a set of types.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Class: u32 {
        const BOOL = 1;
        const SIGNED = 1 << 1;
        const UNSIGNED = 1 << 2;
        const FLOAT = 1 << 3;
        /// A float in another encoding than IEEE 754's, which is stored and converted only.
        const ENCODED_FLOAT = 1 << 4;
        const VOID = 1 << 5;
        const POINTER = 1 << 6;
        const STRUCT = 1 << 7;
        const ARRAY = 1 << 8;
        const IMAGE = 1 << 9;
        const SAMPLER = 1 << 10;
        const SAMPLED_IMAGE = 1 << 11;
        const ACCELERATION_STRUCTURE = 1 << 12;
        const RAY_QUERY = 1 << 13;
        const HIT_OBJECT = 1 << 14;
        const OTHER = 1 << 15;
        const TENSOR = 1 << 28;
        const TENSOR_LAYOUT = 1 << 29;
        const TENSOR_VIEW = 1 << 30;
        const KINDS = 0xffff | 7 << 28;
        const INTEGER = Self::SIGNED.bits() | Self::UNSIGNED.bits();
        const NUMBER = Self::INTEGER.bits() | Self::FLOAT.bits() | Self::ENCODED_FLOAT.bits();

        const SCALAR = 1 << 16;
        const VECTOR2 = 1 << 17;
        const VECTOR3 = 1 << 18;
        const VECTOR4 = 1 << 19;
        /// Of any other length, or of a specialised one.
        const LONG_VECTOR = 1 << 20;
        const MATRIX = 1 << 21;
        const COOPERATIVE_MATRIX = 1 << 22;
        const VECTOR = 0xf << 17;
        const SHAPES = 0x7f << 16;

        const BITS8 = 1 << 23;
        const BITS16 = 1 << 24;
        const BITS32 = 1 << 25;
        const BITS64 = 1 << 26;
        /// Narrower than a byte.
        const BITS_FEW = 1 << 27;
        const WIDTHS = 0x1f << 23;
    }

    /// What a type is or holds, not counting what its pointers point to.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u16 {
        const BOOL = 1;
        /// An integer or a double, which cannot be interpolated.
        const DISCRETE = 1 << 1;
        const BITS64 = 1 << 2;
        const ENCODED_FLOAT = 1 << 3;
        const LONG_VECTOR = 1 << 4;
        const COOPERATIVE = 1 << 5;
        /// An image, a sampler or an acceleration structure.
        const RESOURCE = 1 << 6;
        /// A ray query or a hit object.
        const RAY_STATE = 1 << 7;
        const LOGICAL_POINTER = 1 << 8;
        const PHYSICAL_POINTER = 1 << 9;
        const RUNTIME_ARRAY = 1 << 10;
        /// An offset or a stride.
        const EXPLICIT_LAYOUT = 1 << 11;
        const BLOCK = 1 << 12;
        const BITS32 = 1 << 13;
    }
}

/// What an id stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Not met so far, or out of sight again.
    Unseen,
    /// Used where it is out of sight.
    Undefined,
    Local,
    Constant,
    Global,
    Function,
    Type,
    /// A string or an instruction set.
    Text,
}

/// A value has the facts of its type, but for the role.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub class: Class,
    pub contents: Contents,
    pub role: Role,
    /// What a typed pointer points to, or the first part of a composite.
    pub part: Option<Id>,
    /// Of a pointer. It means nothing for any other type.
    pub storage: StorageClass,
}

impl Facts {
    pub const UNSEEN: Self = Self {
        class: Class::empty(),
        contents: Contents::empty(),
        role: Role::Unseen,
        part: None,
        storage: StorageClass(0),
    };

    #[inline]
    pub fn is(self, any: Class) -> bool {
        self.class.intersects(any)
    }

    #[inline]
    pub fn holds(self, any: Contents) -> bool {
        self.contents.intersects(any)
    }

    #[inline]
    pub fn pointee(self) -> Option<Id> {
        self.part.filter(|_| self.is(Class::POINTER))
    }

    /// The components of a scalar, or of a vector that is not long.
    #[inline]
    pub fn short_length(self) -> Option<u32> {
        let shapes = (self.class & Class::SHAPES).bits() / Class::SCALAR.bits();
        Some(shapes.trailing_zeros() + 1).filter(|&length| length <= 4)
    }

    /// Those of a type whose parts have been reached.
    #[inline]
    pub fn of_type(context: &Context, declared: Decoded) -> Self {
        let (module, decorations) = (context.module, &context.decorations);
        let Decoded {
            id: ty,
            op,
            operands,
            ..
        } = declared;
        let first = operands.first().and_then(|it| it.id());
        let part = || first.map_or(Self::UNSEEN, |it| context.facts(it));
        let shaped = |shape| (part().class - Class::SHAPES) | shape;
        let (class, contents) = match op {
            Op::TypeBool => (Class::BOOL | Class::SCALAR, Contents::BOOL),
            Op::TypeInt | Op::TypeFloat => number(op, operands),
            Op::TypeVector | Op::TypeVectorIdEXT => {
                let (shape, contents) = match module.part_count(ty) {
                    Some(2) => (Class::VECTOR2, Contents::empty()),
                    Some(3) => (Class::VECTOR3, Contents::empty()),
                    Some(4) => (Class::VECTOR4, Contents::empty()),
                    _ => (Class::LONG_VECTOR, Contents::LONG_VECTOR),
                };
                (shaped(shape), part().contents | contents)
            }
            Op::TypeMatrix => (shaped(Class::MATRIX), part().contents),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => (
                shaped(Class::COOPERATIVE_MATRIX),
                part().contents | Contents::COOPERATIVE,
            ),
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
                let mut contents = part().contents;
                if op == Op::TypeRuntimeArray {
                    contents |= Contents::RUNTIME_ARRAY;
                }
                if decorations.of(ty).has(Decoration::ArrayStride) {
                    contents |= Contents::EXPLICIT_LAYOUT;
                }
                (Class::ARRAY, contents)
            }
            Op::TypeStruct => {
                let members = declared.ids();
                let mut contents: Contents = members.map(|it| context.facts(it).contents).collect();
                if decorations.of_member(ty, 0).has(Decoration::Offset) {
                    contents |= Contents::EXPLICIT_LAYOUT;
                }
                if decorations.of(ty).is_block() {
                    contents |= Contents::BLOCK;
                }
                (Class::STRUCT, contents)
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => return pointer(operands),
            Op::TypeVoid => (Class::VOID, Contents::empty()),
            Op::TypeImage => (Class::IMAGE, Contents::RESOURCE),
            Op::TypeSampler => (Class::SAMPLER, Contents::RESOURCE),
            Op::TypeSampledImage => (Class::SAMPLED_IMAGE, Contents::RESOURCE),
            Op::TypeAccelerationStructureKHR => (Class::ACCELERATION_STRUCTURE, Contents::RESOURCE),
            Op::TypeTensorARM => (Class::TENSOR, Contents::RESOURCE),
            Op::TypeTensorLayoutNV => (Class::TENSOR_LAYOUT, Contents::empty()),
            Op::TypeTensorViewNV => (Class::TENSOR_VIEW, Contents::empty()),
            Op::TypeBufferEXT => (Class::OTHER, Contents::RESOURCE),
            Op::TypeRayQueryKHR => (Class::RAY_QUERY, Contents::RAY_STATE),
            Op::TypeHitObjectNV | Op::TypeHitObjectEXT => (Class::HIT_OBJECT, Contents::RAY_STATE),
            _ => (Class::OTHER, Contents::empty()),
        };
        Self {
            class,
            contents,
            role: Role::Type,
            part: first,
            ..Self::UNSEEN
        }
    }
}

fn pointer(operands: &[Operand]) -> Facts {
    let storage = StorageClass(operands[0].literal().unwrap_or(u32::MAX));
    Facts {
        class: Class::POINTER,
        contents: match storage {
            StorageClass::PhysicalStorageBuffer => Contents::PHYSICAL_POINTER,
            _ => Contents::LOGICAL_POINTER,
        },
        role: Role::Type,
        part: operands.get(1).and_then(|it| it.id()),
        storage,
    }
}

fn number(op: Op, operands: &[Operand]) -> (Class, Contents) {
    let (kind, kind_contents) = match (op, operands.get(1)) {
        (Op::TypeInt, Some(Operand::Literal(1))) => (Class::SIGNED, Contents::DISCRETE),
        (Op::TypeInt, _) => (Class::UNSIGNED, Contents::DISCRETE),
        (_, Some(_)) => (Class::ENCODED_FLOAT, Contents::ENCODED_FLOAT),
        (_, None) => (Class::FLOAT, Contents::empty()),
    };
    let (width, width_contents) = match operands[0].literal().unwrap_or(0) {
        8 => (Class::BITS8, Contents::empty()),
        16 => (Class::BITS16, Contents::empty()),
        32 => (Class::BITS32, Contents::BITS32),
        64 => (Class::BITS64, Contents::BITS64 | Contents::DISCRETE),
        _ => (Class::BITS_FEW, Contents::empty()),
    };
    (kind | Class::SCALAR | width, kind_contents | width_contents)
}

//! Questions about instructions that the passes and the writer both ask.

use super::{Flags, Id, Module, Operand};
use crate::codes::{
    Decoration, Dim, Extension, FpEncoding, Glsl450, ImageFormat, ImageOperands, Kind, Op,
    StorageClass,
};

#[derive(Clone, Copy, PartialEq)]
pub struct ImageType {
    pub texel: Id,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// It is read or written without a sampler.
    pub storage: bool,
    pub format: ImageFormat,
}

/// One of a module's decorations.
pub struct Decorated<'a> {
    pub target: Id,
    pub member: Option<u32>,
    pub decoration: Decoration,
    pub values: &'a [Operand],
}

impl Decorated<'_> {
    pub fn literal(&self) -> Option<u32> {
        self.values.first()?.literal()
    }
}

/// A number as a literal: the low word first, and a narrow signed one extended to fill its word.
pub fn literal_words(value: u64, bits: u32, signed: bool) -> impl Iterator<Item = u32> {
    let spare = 64 - bits;
    let value = match signed {
        true => ((value << spare).cast_signed() >> spare).cast_unsigned(),
        false => value << spare >> spare,
    };
    [value as u32, (value >> 32) as u32]
        .into_iter()
        .take(bits.div_ceil(32) as usize)
}

impl Module {
    #[inline]
    pub fn id_operands(&self, id: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.operands(id).iter().filter_map(|operand| operand.id())
    }

    /// An operand that is known to be an id.
    #[inline]
    pub fn operand(&self, id: Id, index: usize) -> Id {
        self.operands(id)[index].id().expect("the operand is an id")
    }

    /// Two pure instructions of one shape give the same value.
    #[inline]
    pub fn shape(&self, id: Id) -> (Op, Option<Id>, Flags, &[Operand]) {
        (self[id].op, self[id].ty, self[id].flags, self.operands(id))
    }

    /// What a value that is known to be a pointer points to.
    pub fn pointee(&self, pointer: Id) -> Id {
        self.operand(self.type_of(pointer), 1)
    }

    /// The bits of a scalar constant, zero-extended. A boolean is 0 or 1.
    pub fn constant_bits(&self, value: Id) -> Option<u64> {
        match self[value].op {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull if self.part_count(self.type_of(value)).is_none() => Some(0),
            Op::Constant => {
                let [low, high] =
                    [0, 1].map(|index| u64::from(self.literal(value, index).unwrap_or(0)));
                Some(
                    (high << 32 | low)
                        & u64::MAX >> (64 - self.width(self.type_of(value)).clamp(1, 64)),
                )
            }
            _ => None,
        }
    }

    /// Which instruction of `GLSL.std.450` this is, if it is one.
    #[inline]
    pub fn glsl450(&self, id: Id) -> Option<Glsl450> {
        let (Op::ExtInst, &[Operand::Id(set), Operand::Literal(number), ..]) =
            (self[id].op, self.operands(id))
        else {
            return None;
        };
        let is_glsl450 =
            Some(set) == self.glsl450_set || self.set_name(set) == Some(super::GLSL_STD_450);
        is_glsl450.then_some(Glsl450(number as u16))
    }

    /// What an `InterpolateAt*` interpolates: a pointer to an input, once that is legal.
    #[inline]
    pub fn interpolant(&self, id: Id) -> Option<Id> {
        if self[id].op != Op::ExtInst {
            return None;
        }
        let interpolations = Glsl450::InterpolateAtCentroid..=Glsl450::InterpolateAtOffset;
        match self.glsl450(id) {
            Some(op) if interpolations.contains(&op) => self.operands(id).get(2)?.id(),
            Some(_) => None,
            None => self.vertex_read(id),
        }
    }

    /// The same for an `InterpolateAtVertexAMD` alone, which is the one instruction of its set.
    #[inline]
    pub fn vertex_read(&self, id: Id) -> Option<Id> {
        let (Op::ExtInst, &[Operand::Id(set), _, Operand::Id(input), _]) =
            (self[id].op, self.operands(id))
        else {
            return None;
        };
        (self.set_name(set) == Some(Extension::AMD_shader_explicit_vertex_parameter.name()))
            .then_some(input)
    }

    /// Whether it is a variable that is a descriptor, or an array of them.
    pub fn is_descriptor(&self, id: Id) -> bool {
        self.global_class(id)
            .is_some_and(StorageClass::holds_descriptors)
    }

    /// The storage class of a value that is a pointer.
    pub fn class_of(&self, value: Id) -> Option<StorageClass> {
        Some(self.pointer(self[value].ty?)?.0)
    }

    #[inline]
    fn literal(&self, id: Id, index: usize) -> Option<u32> {
        self.operands(id).get(index)?.literal()
    }

    pub fn decorations(&self) -> impl Iterator<Item = Decorated<'_>> {
        self.annotations.iter().filter_map(|&id| {
            let (member, rest) = match (self[id].op, self.operands(id)) {
                (Op::Name | Op::MemberName | Op::ExtInst, _) => return None,
                (
                    Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT,
                    [_, member, rest @ ..],
                ) => (member.literal(), rest),
                (_, operands) => (None, operands.get(1..)?),
            };
            let (decoration, values) = rest.split_first()?;
            Some(Decorated {
                target: self.operands(id)[0].id()?,
                member,
                decoration: Decoration(decoration.literal()?),
                values,
            })
        })
    }

    /// Whether a value is known when the module is written, which a specialisation constant is not.
    pub fn is_constant(&self, value: Id) -> bool {
        matches!(
            self[value].op,
            Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantComposite
                | Op::ConstantNull
        )
    }

    /// Whether it is float arithmetic, which a driver may fuse or reorder.
    pub fn is_contractible(&self, id: Id) -> bool {
        let op = self[id].op;
        let scalar = || {
            std::iter::successors(self[id].ty, |&ty| self.part_type(ty, 0))
                .find(|&ty| matches!(self[ty].op, Op::TypeFloat | Op::TypePointer))
        };
        ((Op::FNegate..=Op::Dot).contains(&op) || op == Op::ExtInst)
            && scalar().is_some_and(|ty| self[ty].op == Op::TypeFloat)
    }

    /// The storage class of a variable that is outside every function.
    #[inline]
    pub fn global_class(&self, id: Id) -> Option<StorageClass> {
        let is_variable = matches!(self[id].op, Op::Variable | Op::UntypedVariableKHR);
        let class = is_variable.then(|| self.literal(id, 0))??;
        Some(StorageClass(class)).filter(|&class| class != StorageClass::Function)
    }

    /// The instruction set that an `OpExtInstImport` names.
    pub fn set_name(&self, import: Id) -> Option<&str> {
        let &[Operand::Text(name)] = self.operands(import) else {
            return None;
        };
        Some(self.text(name))
    }

    /// Where an image instruction has its mask, and the mask.
    #[inline]
    pub fn image_mask(&self, id: Id) -> Option<(usize, u32)> {
        let mut operands = self[id]
            .op
            .has_image_operands()
            .then(|| self.operands(id).iter().enumerate())?;
        operands.find_map(|(position, operand)| Some((position, operand.literal()?)))
    }

    /// Where an image instruction has its mask, and the value that it gives for one of the mask's
    /// bits.
    #[inline]
    pub fn image_operand(&self, id: Id, which: ImageOperands) -> Option<(usize, Id)> {
        let (position, mask) = self
            .image_mask(id)
            .filter(|(_, mask)| mask & which.0 != 0)?;
        let operands = self.operands(id);
        let earlier = Kind::ImageOperands
            .entries_in(mask & (which.0 - 1))
            .flatten();
        let skipped: usize = earlier.map(|entry| entry.slots().len()).sum();
        Some((position, operands.get(position + 1 + skipped)?.id()?))
    }

    #[inline]
    pub fn is_array(&self, ty: Id) -> bool {
        matches!(self[ty].op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    pub fn is_aggregate(&self, ty: Id) -> bool {
        self.is_array(ty) || self[ty].op == Op::TypeStruct
    }

    /// The type under all of `ty`'s array dimensions.
    #[inline]
    pub fn innermost_element(&self, mut ty: Id) -> Id {
        while let Some(element) = self.part_type(ty, 0).filter(|_| self.is_array(ty)) {
            ty = element;
        }
        ty
    }

    /// The members, elements, columns or components of a type, if their number is known.
    #[inline]
    pub fn part_count(&self, ty: Id) -> Option<u32> {
        match self[ty].op {
            Op::TypeStruct => Some(self.operands(ty).len() as u32),
            Op::TypeVector | Op::TypeMatrix => self.literal(ty, 1),
            Op::TypeArray | Op::TypeVectorIdEXT => self.constant_word(self.operands(ty)[1].id()?),
            _ => None,
        }
    }

    /// A vector's component type, or any other type itself.
    pub fn component_type(&self, ty: Id) -> Id {
        self.part_type(ty, 0)
            .filter(|_| self[ty].op == Op::TypeVector)
            .unwrap_or(ty)
    }

    /// The bits of a number, or of each component of a vector.
    pub fn width(&self, ty: Id) -> u32 {
        self.literal(self.component_type(ty), 0).unwrap_or_default()
    }

    /// The bits of an integer type, and whether it is signed.
    pub fn integer(&self, ty: Id) -> Option<(u32, bool)> {
        (self[ty].op == Op::TypeInt).then(|| (self.width(ty), self.literal(ty, 1) == Some(1)))
    }

    /// The encoding of a float or a vector of them, unless it is IEEE 754's.
    pub fn float_encoding(&self, ty: Id) -> Option<FpEncoding> {
        let ty = self.component_type(ty);
        self.literal(ty, 1)
            .filter(|_| self[ty].op == Op::TypeFloat)
            .map(FpEncoding)
    }

    /// Describes an image type, with or without its sampler.
    pub fn image(&self, ty: Id) -> Option<ImageType> {
        match self[ty].op {
            Op::TypeSampledImage => self.image(self.part_type(ty, 0)?),
            Op::TypeImage => Some(ImageType {
                texel: self.part_type(ty, 0)?,
                dim: Dim(self.literal(ty, 1)? as u16),
                arrayed: self.literal(ty, 3)? == 1,
                multisampled: self.literal(ty, 4)? == 1,
                storage: self.literal(ty, 5)? == 2,
                format: ImageFormat(self.literal(ty, 6)? as u8),
            }),
            _ => None,
        }
    }
}

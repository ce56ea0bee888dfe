//! The tree's types as SPIR-V's. One type under two layouts is two.

use rustc_hash::FxHashMap;

use super::{Lowering, Operands};
use crate::{
    codes::{Capability, Decoration, Dim, FpEncoding, Op, StorageClass},
    ir::{Id, Operand},
    tree::{
        Buffer, Class, Extent, Image, ImageUse, Length, Number, Opaque, Scalar, Shape, StructId,
        Type, TypeArgument, TypeId, Types,
        layout::{Layout, Measurer},
    },
};

pub struct TypeCache<'a> {
    /// By the type's index.
    logical: Vec<Option<Id>>,
    laid_out: FxHashMap<(TypeId, Layout), Id>,
    pub structs: FxHashMap<(StructId, Option<Layout>), Id>,
    strided: FxHashMap<(Id, Option<Id>, u32), Id>,
    offsets: FxHashMap<(StructId, Layout), Vec<u64>>,
    /// Pointers whose pointees are still to be made. Blocks can point to each other without end.
    unfinished: Vec<(Id, StructId)>,
    depth: u32,
    pub measurer: Measurer<'a>,
}

impl<'a> TypeCache<'a> {
    pub fn new(types: &'a Types) -> Self {
        let (laid_out, structs, strided, offsets, unfinished) = Default::default();
        Self {
            logical: [None].repeat(types.bound()),
            laid_out,
            structs,
            strided,
            offsets,
            unfinished,
            depth: 0,
            measurer: Measurer::new(types),
        }
    }

    pub fn offsets(&mut self, id: StructId, layout: Layout) -> &[u64] {
        self.offsets
            .entry((id, layout))
            .or_insert_with(|| self.measurer.offsets(id, layout))
    }
}

impl Lowering<'_> {
    /// The type of a value.
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        self.types.logical[ty.index()].unwrap_or_else(|| {
            let id = self.make_type(ty, None);
            self.types.logical[ty.index()] = Some(id);
            self.finish_references();
            id
        })
    }

    /// The type in memory that has that layout, if any.
    pub(super) fn stored_type(&mut self, ty: TypeId, layout: Option<Layout>) -> Id {
        let is_plain = ty
            .numeric()
            .is_some_and(|(scalar, shape)| match shape.is_matrix() {
                true => scalar.is_float() && shape.machine().is_matrix(),
                false => scalar != Scalar::Bool,
            });
        let Some(layout) = layout.filter(|_| !is_plain) else {
            return self.ty(ty);
        };
        self.types
            .laid_out
            .get(&(ty, layout))
            .copied()
            .unwrap_or_else(|| {
                let id = self.make_type(ty, Some(layout));
                self.types.laid_out.insert((ty, layout), id);
                self.finish_references();
                id
            })
    }

    fn finish_references(&mut self) {
        while self.types.depth == 0
            && let Some((pointer, block)) = self.types.unfinished.pop()
        {
            self.types.depth += 1;
            let pointee = self.block_type(block);
            self.types.depth -= 1;
            self.module.set_operands(
                pointer,
                &[StorageClass::PhysicalStorageBuffer.0.into(), pointee.into()],
            );
        }
    }

    #[inline(never)]
    fn make_type(&mut self, ty: TypeId, layout: Option<Layout>) -> Id {
        self.types.depth += 1;
        let id = match self.unit.types.get(ty) {
            Type::Error | Type::Void | Type::String => self.module.void_type(),
            Type::Numeric(scalar, shape) => self.numeric_type(ty, scalar, shape, layout),
            Type::Array(element, length) => {
                let stride = layout
                    .filter(|_| !self.unit.types.is_block(element))
                    .map(|layout| self.types.measurer.array_stride(element, layout));
                let element = self.stored_type(element, layout);
                self.array_type(element, length, stride)
            }
            Type::Struct(id) => self.struct_type(id, layout),
            Type::Reference(block) if layout.is_none() => {
                let pointer = self
                    .module
                    .add(Op::TypePointer, None, &[], Default::default());
                self.types.unfinished.push((pointer, block));
                pointer
            }
            Type::Buffer(buffer) => self.handle_type(buffer),
            Type::Image(image) if self.is_combined(image) => self.sampled_image_type(image),
            Type::Image(image) => self.image_type(image),
            Type::Sampler { .. } => self.module.intern(Op::TypeSampler, None, &[]),
            Type::Opaque(opaque) => self.opaque_type(opaque),
            Type::Parametric(_) => self.parametric_type(ty, None, layout.is_some()),
            Type::Reference(_) => self.ty(ty),
        };
        self.types.depth -= 1;
        id
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        let encoding = match (scalar.class(), scalar) {
            (Class::Bool, _) => return self.module.bool_type(),
            (Class::Signed | Class::Unsigned, _) => {
                return self.module.int_type(scalar.bits(), scalar.is_signed());
            }
            (_, Scalar::BF16) => FpEncoding::BFloat16KHR,
            (_, Scalar::E5M2) => FpEncoding::Float8E5M2EXT,
            (_, Scalar::E4M3) => FpEncoding::Float8E4M3EXT,
            (_, Scalar::E3M2) => FpEncoding::Float6E3M2EXT,
            (_, Scalar::E2M3) => FpEncoding::Float6E2M3EXT,
            (_, Scalar::E2M1) => FpEncoding::Float4E2M1EXT,
            (_, Scalar::UE8M0) => FpEncoding::Float8UnsignedE8M0EXT,
            (_, Scalar::MxInt8) => FpEncoding::MXInt8EXT,
            _ => {
                return self
                    .module
                    .intern(Op::TypeFloat, None, &[scalar.bits().into()]);
            }
        };
        self.module.intern(
            Op::TypeFloat,
            None,
            &[scalar.bits().into(), encoding.0.into()],
        )
    }

    /// A boolean in a buffer is a `uint`, and a matrix of anything but floats is an array of
    /// vectors.
    fn numeric_type(
        &mut self,
        ty: TypeId,
        scalar: Scalar,
        shape: Shape,
        layout: Option<Layout>,
    ) -> Id {
        let component = self.scalar_type(if scalar == Scalar::Bool && layout.is_some() {
            Scalar::U32
        } else {
            scalar
        });
        let stride = layout.and_then(|layout| self.types.measurer.matrix_stride(ty, layout));
        match shape.machine() {
            Shape::Scalar => component,
            Shape::Vector(size) if stride.is_some() => {
                self.array_type(component, u32::from(size).into(), stride)
            }
            Shape::Vector(size) => self.module.vector_type(component, size.into()),
            Shape::Matrix { columns, rows } => {
                let (columns, rows) = match layout.is_some_and(|layout| layout.transposes(ty)) {
                    true => (rows, columns),
                    false => (columns, rows),
                };
                let column = self.module.vector_type(component, rows.into());
                if scalar.is_float() {
                    return self.module.intern(
                        Op::TypeMatrix,
                        None,
                        &[column.into(), u32::from(columns).into()],
                    );
                }
                self.array_type(column, u32::from(columns).into(), stride)
            }
        }
    }

    pub(super) fn array_type(&mut self, element: Id, length: Length, stride: Option<u64>) -> Id {
        let (op, length) = match length {
            Length::Known(extent) => (Op::TypeArray, Some(self.extent(Scalar::U32, extent))),
            Length::Implicit | Length::Runtime => (Op::TypeRuntimeArray, None),
        };
        let operands: Operands = [element]
            .into_iter()
            .chain(length)
            .map(Operand::Id)
            .collect();
        let Some(stride) = stride.map(|stride| self.byte_count(stride)) else {
            return self.module.intern(op, None, &operands);
        };
        *self
            .types
            .strided
            .entry((element, length, stride))
            .or_insert_with(|| {
                let id = self.module.add(op, None, &operands, Default::default());
                self.module
                    .decorate(id, None, Decoration::ArrayStride, &[stride.into()]);
                id
            })
    }

    pub(super) fn extent(&mut self, scalar: Scalar, extent: Extent) -> Id {
        match extent.specialised {
            Some(constant) => self.definition(constant).id(),
            None => self.number(scalar, Number::Int(extent.value.into())),
        }
    }

    /// The storage class of storage buffers.
    pub(super) fn buffer_class(&self) -> StorageClass {
        let is_modern = self.module.target.has_spirv(3)
            || self.unit.storage_buffer_class
            || self.options.storage_buffer_class;
        if is_modern {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        }
    }

    pub(super) fn class_of_buffer(&self, buffer: Buffer) -> StorageClass {
        if buffer.storage {
            self.buffer_class()
        } else {
            StorageClass::Uniform
        }
    }

    /// A pointer to the block, or a struct of that and a pointer to the counter.
    fn handle_type(&mut self, buffer: Buffer) -> Id {
        let class = self.class_of_buffer(buffer);
        let pointers: Operands = [buffer.block]
            .into_iter()
            .chain(buffer.counter)
            .map(|block| {
                let block = self.block_type(block);
                self.module.pointer_type(class, block).into()
            })
            .collect();
        match pointers[..] {
            [Operand::Id(only)] => only,
            _ => self.module.intern(Op::TypeStruct, None, &pointers),
        }
    }

    /// From SPIR-V 1.6 on, a buffer cannot be combined with a sampler.
    pub(super) fn is_combined(&self, image: Image) -> bool {
        image.usage == ImageUse::Combined
            && !(image.dim == Dim::DimBuffer && self.module.target.has_spirv(6))
    }

    /// What an image's instructions read and write, which is never narrower than 32 bits but by
    /// AMD's extension.
    pub(super) fn sampled_scalar(&self, image: Image) -> Scalar {
        match image.texel.scalar().unwrap_or(Scalar::F32).machine() {
            Scalar::F16
                if self
                    .unit
                    .capabilities
                    .contains(&Capability::Float16ImageAMD) =>
            {
                Scalar::F16
            }
            narrow if narrow.bits() <= 32 => {
                narrow.choose([Scalar::F32, Scalar::I32, Scalar::U32, Scalar::U32])
            }
            wide => wide,
        }
    }

    pub(super) fn image_type(&mut self, image: Image) -> Id {
        let sampled = self.scalar_type(self.sampled_scalar(image));
        let usage = if image.usage == ImageUse::Storage {
            2
        } else {
            1
        };
        let literals = [
            image.dim.into(),
            image.depth.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            usage,
            image.format.into(),
        ];
        let operands: Operands = [sampled.into()]
            .into_iter()
            .chain(literals.map(Operand::Literal))
            .collect();
        self.module.intern(Op::TypeImage, None, &operands)
    }

    pub(super) fn sampled_image_type(&mut self, image: Image) -> Id {
        let image = self.image_type(image);
        self.module
            .intern(Op::TypeSampledImage, None, &[image.into()])
    }

    fn opaque_type(&mut self, opaque: Opaque) -> Id {
        let op = match opaque {
            Opaque::AtomicCounter => return self.scalar_type(Scalar::U32),
            Opaque::AccelerationStructure => Op::TypeAccelerationStructureKHR,
            Opaque::RayQuery | Opaque::FlaggedRayQuery(_) => Op::TypeRayQueryKHR,
            Opaque::HitObjectNv => Op::TypeHitObjectNV,
            Opaque::HitObject => Op::TypeHitObjectEXT,
        };
        self.module.intern(op, None, &[])
    }

    /// The type of that shape with another scalar, which the tree may never have named.
    pub(super) fn shaped_type(&mut self, shape: TypeId, scalar: Scalar) -> Id {
        match shape.shape() {
            Some(shape) => self.ty(TypeId::new(scalar, shape)),
            None => self.parametric_type(shape, Some(scalar), false),
        }
    }

    fn parametric_type(&mut self, ty: TypeId, component: Option<Scalar>, is_stored: bool) -> Id {
        let Some(definition) = self.unit.types.parametric(ty) else {
            return self.module.void_type();
        };
        let component = component.or(definition
            .component()
            .filter(|&scalar| is_stored && scalar == Scalar::Bool)
            .map(|_| Scalar::U32));
        if let Some(Extent {
            value,
            specialised: None,
        }) = definition.vector_length().filter(|_| {
            self.unit.has_long_vectors()
                && !self
                    .unit
                    .capabilities
                    .contains(&Capability::CooperativeVectorNV)
        }) && let Some(scalar) = component.or(definition.component())
        {
            let component = self.scalar_type(scalar);
            return self.module.vector_type(component, value);
        }
        let operands: Operands = definition
            .arguments
            .iter()
            .map(|&argument| match argument {
                TypeArgument::Type(ty) => self.ty(component.map_or(ty, TypeId::of)).into(),
                TypeArgument::Constant(scalar, extent) => self.extent(scalar, extent).into(),
                TypeArgument::Stored(ty, layout) => self.stored_type(ty, Some(layout)).into(),
                TypeArgument::Literal(word) => word.into(),
            })
            .collect();

        self.module.intern(definition.op, None, &operands)
    }
}

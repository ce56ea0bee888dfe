//! The predeclared types that are not plain numbers: textures, buffers, streams and their kin.

use super::{Argument, Field, Object, Record, Typed};
use crate::{
    codes::{Dim, ExecutionMode, ImageFormat, Op},
    hlsl::{
        Checker, Context,
        modifiers::Keywords,
        names::{Meaning, ROOT},
        predeclared::FLOAT3,
    },
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::{
        Buffer, Class, Flags, Image, ImageUse, LayoutKey, Length, MatrixOrder, Member, Opaque,
        Parametric, Qualifiers, Scalar, Shape, Storage, Struct, StructId, Type, TypeArgument,
        TypeId,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generic {
    Void,
    String,
    Auto,
    TypeOf,
    Vector,
    Matrix,
    /// With whether it compares.
    Sampler(bool),
    Image(Access, Dim, Layers),
    Buffer(BufferKind),
    /// With whether it is the output.
    Patch(bool),
    Stream(ExecutionMode),
    Scene,
    RayQuery,
    RayDesc,
    TriangleAttributes,
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    /// Is its argument.
    Transparent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// Written in the order of rasterisation.
    Ordered,
    /// Read with a sampler of its own.
    Combined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layers {
    One,
    Array,
    Samples,
    SampleArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Structured(Access),
    Bytes(Access),
    Append,
    Consume,
    Constant,
    Texture,
}

impl BufferKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Structured(Access::Read) => "StructuredBuffer",
            Self::Structured(_) => "RWStructuredBuffer",
            Self::Bytes(Access::Read) => "ByteAddressBuffer",
            Self::Bytes(_) => "RWByteAddressBuffer",
            Self::Append => "AppendStructuredBuffer",
            Self::Consume => "ConsumeStructuredBuffer",
            Self::Constant => "ConstantBuffer",
            Self::Texture => "TextureBuffer",
        }
    }

    pub fn is_read_only(self) -> bool {
        matches!(
            self,
            Self::Structured(Access::Read)
                | Self::Bytes(Access::Read)
                | Self::Constant
                | Self::Texture
        )
    }

    fn has_counter(self) -> bool {
        matches!(
            self,
            Self::Structured(Access::Write | Access::Ordered) | Self::Append | Self::Consume
        )
    }
}

const FLOAT4: TypeId = TypeId::vector(Scalar::F32, 4);

impl Checker<'_> {
    pub(in crate::hlsl) fn generic_type(
        &mut self,
        generic: Generic,
        written: List<ast::ExprId>,
        name: Name,
    ) -> Typed {
        let arguments = self.arguments(written);
        let made = arguments
            .as_ref()
            .map(|arguments| self.make_generic(generic, arguments, name));
        let ray_flags = match (generic, arguments.as_deref()) {
            (Generic::RayQuery, Some(&[Argument::Value(flags), ..])) => flags as u32,
            _ => 0,
        };
        if let Some(Err(wanted)) = made {
            self.b.error(
                name.span,
                format!(
                    "`{}` takes {wanted}",
                    self.b.name(name.symbol).replace('.', "::")
                ),
            );
        }
        let keywords = match generic {
            Generic::Auto => Keywords::AUTO,
            Generic::Patch(false) => Keywords::INPUT_PATCH,
            Generic::Patch(true) => Keywords::OUTPUT_PATCH,
            Generic::Image(Access::Ordered, ..)
            | Generic::Buffer(
                BufferKind::Structured(Access::Ordered) | BufferKind::Bytes(Access::Ordered),
            ) => Keywords::ORDERED,
            _ => Keywords::empty(),
        };
        Typed {
            ty: made.and_then(Result::ok).unwrap_or(TypeId::ERROR),
            keywords,

            ray_flags,
        }
    }

    /// The type, or the arguments that it takes.
    fn make_generic(
        &mut self,
        generic: Generic,
        arguments: &[Argument],
        name: Name,
    ) -> Result<TypeId, &'static str> {
        use Argument::{Type as Of, Value};
        let types = &mut self.b.unit.types;
        let side = |position: usize| match arguments.get(position) {
            None => Some(4),
            Some(&Value(size @ 1..=4)) => Some(size as u8),
            _ => None,
        };
        let scalar = match arguments.first() {
            None => Some(Scalar::F32),
            Some(Of(element)) => element.ty.scalar().filter(|_| element.ty.is_scalar()),
            _ => None,
        };
        Ok(match (generic, arguments) {
            (Generic::Void | Generic::Auto, []) => TypeId::VOID,
            (Generic::String, []) => TypeId::STRING,
            (Generic::Vector, [] | [_] | [_, _])
                if let (Some(scalar), Some(size)) = (scalar, side(1)) =>
            {
                TypeId::new(scalar, Shape::Vector(size))
            }
            (Generic::Vector, _) => {
                return Err(
                    "a scalar type and a size from 1 to 4; longer vectors are not supported",
                );
            }
            (Generic::Matrix, _) => match (scalar, side(1), side(2), arguments.len()) {
                (Some(scalar), Some(columns), Some(rows), ..=3) => {
                    TypeId::new(scalar, Shape::Matrix { columns, rows })
                }
                _ => return Err("a scalar type and two sizes from 1 to 4"),
            },
            (Generic::Sampler(comparison), []) => types.intern(Type::Sampler { comparison }),
            (Generic::Scene, []) => types.intern(Type::Opaque(Opaque::AccelerationStructure)),
            (Generic::RayQuery, [] | [Value(_)] | [Value(_), Value(_)]) => {
                types.intern(Type::Opaque(Opaque::RayQuery))
            }
            (Generic::RayQuery, _) => return Err("constant ray flags"),
            (Generic::Image(access, dim, layers), []) => {
                self.image_type(access, dim, layers, FLOAT4)?
            }
            (Generic::Image(access, dim, layers), &[Of(texel)] | &[Of(texel), Value(_)]) => {
                self.image_type(access, dim, layers, texel.ty)?
            }
            (Generic::Buffer(kind @ BufferKind::Bytes(_)), []) => {
                self.buffer_type(kind, TypeId::UINT.into(), name.span)
            }
            (Generic::Buffer(BufferKind::Constant | BufferKind::Texture), [Of(contents)])
                if self.facts.record(contents.ty).is_none() =>
            {
                return Err("a struct");
            }
            (Generic::Buffer(_), [Of(element)]) if types.contains_resource(element.ty) => {
                return Err("a type that holds no resource");
            }
            (Generic::Buffer(kind), &[Of(element)]) if !matches!(kind, BufferKind::Bytes(_)) => {
                match self.complete(element.ty, name) {
                    TypeId::ERROR => TypeId::ERROR,
                    _ => self.buffer_type(kind, element, name.span),
                }
            }
            (Generic::Patch(_), &[Of(point), Value(count @ 1..=32)]) => {
                types.array(point.ty, count as u32)
            }
            (Generic::Patch(_), _) => {
                return Err("a type and a number of control points from 1 to 32");
            }
            (Generic::Stream(mode), &[Of(vertex)]) => {
                self.indexed_object(Object::Stream(mode, vertex.ty), name)
            }
            (Generic::RayDesc, []) => self.predeclared_struct(
                generic,
                name,
                &[
                    ("Origin", FLOAT3),
                    ("TMin", TypeId::FLOAT),
                    ("Direction", FLOAT3),
                    ("TMax", TypeId::FLOAT),
                ],
            ),
            (Generic::TriangleAttributes, []) => self.predeclared_struct(
                generic,
                name,
                &[("barycentrics", TypeId::vector(Scalar::F32, 2))],
            ),
            (Generic::BufferPointer, &[Of(pointee)]) => self.pointer_type(pointee.ty, 0),
            (Generic::BufferPointer, &[Of(pointee), Value(alignment)])
                if (alignment as u32).is_power_of_two() =>
            {
                self.pointer_type(pointee.ty, alignment as u32)
            }
            (Generic::BufferPointer, _) => {
                return Err("a type, and perhaps an alignment that is a power of two");
            }
            (Generic::Transparent, &[Of(inner)]) => inner.ty,
            (
                Generic::SpirvType
                | Generic::SpirvOpaqueType
                | Generic::IntegralConstant
                | Generic::Literal,
                _,
            ) => self.spirv_type(generic, arguments, name)?,
            (
                Generic::Image(..)
                | Generic::Stream(_)
                | Generic::Transparent
                | Generic::Buffer(
                    BufferKind::Structured(_)
                    | BufferKind::Append
                    | BufferKind::Consume
                    | BufferKind::Constant
                    | BufferKind::Texture,
                ),
                _,
            ) => return Err("one type between `<` and `>`"),
            _ => return Err("no template arguments"),
        })
    }

    /// A texel of 16 bits is read and written as one of 32, which is all that Vulkan has.
    fn image_type(
        &mut self,
        access: Access,
        dim: Dim,
        layers: Layers,
        texel: TypeId,
    ) -> Result<TypeId, &'static str> {
        const WANTED: &str = "a scalar or a vector, and not of `double`";
        let (spelled, size) = match texel.numeric() {
            Some((Scalar::F64, _) | (_, Shape::Matrix { .. })) => return Err(WANTED),
            Some((scalar, shape)) => (scalar, shape.components()),
            None if self.dialect.is_dxc => return Err(WANTED),
            None => self.struct_texel(texel).ok_or(WANTED)?,
        };
        let scalar = match spelled {
            Scalar::F16 => Scalar::Min16Float,
            Scalar::I16 => Scalar::Min16Int,
            Scalar::U16 => Scalar::Min16Uint,
            Scalar::Bool => Scalar::U32,
            other => other,
        };
        let plain = TypeId::vector(scalar, size);
        let usage = match access {
            Access::Read if self.dialect.options.hlsl.combine_samplers && dim != Dim::DimBuffer => {
                ImageUse::Combined
            }
            Access::Read => ImageUse::Texture,
            Access::Write | Access::Ordered => ImageUse::Storage,
            Access::Combined => ImageUse::Combined,
        };
        let has_format = dim != Dim::DimSubpassData
            && (usage == ImageUse::Storage || dim == Dim::DimBuffer)
            && !self.dialect.options.codegen.unknown_image_format;
        Ok(self.b.unit.types.intern(Type::Image(Image {
            usage,
            dim,
            arrayed: matches!(layers, Layers::Array | Layers::SampleArray),
            multisampled: matches!(layers, Layers::Samples | Layers::SampleArray),
            depth: if self.dialect.is_dxc && access != Access::Combined {
                2
            } else {
                0
            },
            // Textures of different structs are different types.
            texel: self
                .facts
                .record(texel)
                .map_or(plain, |record| plain.tagged(record.space.index())),
            format: if has_format {
                self.implied_format(spelled, size)
            } else {
                ImageFormat::Unknown
            },
            external: false,
        })))
    }

    /// What the source sees of a value that was read from a texture: with 16-bit types, 16 bits again.
    pub(in crate::hlsl) fn as_declared(&self, read: TypeId) -> TypeId {
        read.numeric()
            .and_then(|(scalar, shape)| Some(TypeId::new(self.dialect.scalar(scalar)?, shape)))
            .unwrap_or(read)
    }

    /// glslang lets a texel be a struct of up to four components, which reads convert to.
    fn struct_texel(&self, texel: TypeId) -> Option<(Scalar, u8)> {
        let types = &self.b.unit.types;
        Some((
            types.as_struct(texel)?.members.first()?.ty.scalar()?,
            types.scalar_count(texel, 4)? as u8,
        ))
    }

    fn implied_format(&self, scalar: Scalar, size: u8) -> ImageFormat {
        use ImageFormat as F;
        let is_short = self.dialect.is_dxc && (scalar.bits() == 16 || scalar.is_relaxed());
        let [one, two, four] = match (scalar.class(), scalar.bits(), is_short) {
            (Class::Signed, 64, _) => [F::R64i, F::Unknown, F::Unknown],
            (_, 64, _) => [F::R64ui, F::Unknown, F::Unknown],
            (Class::Float, _, true) => [F::R16f, F::Rg16f, F::Rgba16f],
            (Class::Float, _, false) => [F::R32f, F::Rg32f, F::Rgba32f],
            (Class::Signed, _, true) => [F::R16i, F::Rg16i, F::Rgba16i],
            (Class::Signed, _, false) => [F::R32i, F::Rg32i, F::Rgba32i],
            (_, _, true) => [F::R16ui, F::Rg16ui, F::Rgba16ui],
            (_, _, false) => [F::R32ui, F::Rg32ui, F::Rgba32ui],
        };
        match size {
            1 => one,
            2 => two,
            3 if self.dialect.is_dxc => F::Unknown,
            _ => four,
        }
    }

    fn remembering(
        &mut self,
        object: Object,
        order: Option<MatrixOrder>,
        make: impl FnOnce(&mut Self) -> TypeId,
    ) -> TypeId {
        if let Some(&known) = self.facts.made.get(&(object, order)) {
            return known;
        }
        let ty = make(self);
        self.facts.made.insert((object, order), ty);
        self.facts.objects.insert(ty, object);
        ty
    }

    /// The qualifiers of a block, before its bindings.
    pub(in crate::hlsl) fn block_qualifiers(&self, storage: Storage) -> Qualifiers {
        let mut qualifiers = Qualifiers::new(storage);
        qualifiers.packing = Some(self.dialect.packing(storage != Storage::Uniform));
        qualifiers.matrix_order = Some(MatrixOrder::Row);
        qualifiers
    }

    pub(in crate::hlsl) fn add_block(
        &mut self,
        name: &str,
        qualifiers: Qualifiers,
        members: Vec<Member>,
        span: Span,
    ) -> (StructId, TypeId) {
        let name = self.intern(name);
        self.b.unit.types.add_struct(Struct {
            name,
            members,
            block: Some(qualifiers),
            span,
        })
    }

    /// A block with the members of a struct. DXC names it after both.
    pub(in crate::hlsl) fn block_of(
        &mut self,
        contents: TypeId,
        kind: &str,
        qualifiers: Qualifiers,
    ) -> (StructId, TypeId) {
        let (mut members, span) = self
            .b
            .unit
            .types
            .as_struct(contents)
            .map_or((Vec::new(), Span::NONE), |found| {
                (found.members.clone(), found.span)
            });
        members
            .iter_mut()
            .for_each(|member| member.qualifiers.flags |= qualifiers.flags & Flags::READ_ONLY);
        let name = self.b.type_name(contents);
        let name = if self.dialect.is_dxc {
            format!("type.{kind}.{name}")
        } else {
            name
        };
        let block = self.add_block(&name, qualifiers, members, span);
        self.facts.objects.insert(block.1, Object::Block(contents));
        block
    }

    fn lone_member(
        &mut self,
        glslang_name: &str,
        ty: TypeId,
        qualifiers: Qualifiers,
    ) -> Vec<Member> {
        let name = self.intern(if self.dialect.is_dxc {
            ""
        } else {
            glslang_name
        });
        vec![Member {
            name,
            ty,
            qualifiers,
            span: Span::NONE,
        }]
    }

    /// How DXC spells an element in the name of its buffer's type.
    fn element_name(&self, ty: TypeId) -> String {
        match ty.numeric() {
            Some((scalar, Shape::Vector(size))) => format!("v{size}{}", scalar.name()),
            Some((scalar, Shape::Matrix { columns, rows })) => {
                format!("mat{columns}v{rows}{}", scalar.name())
            }
            _ => self.b.type_name(ty),
        }
    }

    fn buffer_type(&mut self, kind: BufferKind, element: Typed, span: Span) -> TypeId {
        // The order of writes is the variable's business.
        let kind = match kind {
            BufferKind::Structured(Access::Ordered) => BufferKind::Structured(Access::Write),
            BufferKind::Bytes(Access::Ordered) => BufferKind::Bytes(Access::Write),
            other => other,
        };
        let order = self.matrix_order(element.ty, element.keywords, span);
        self.remembering(Object::Buffer(kind, element.ty), order, |this| {
            let storage = kind != BufferKind::Constant;
            let mut qualifiers = this.block_qualifiers(if storage {
                Storage::Buffer
            } else {
                Storage::Uniform
            });
            qualifiers
                .flags
                .set(Flags::READ_ONLY, storage && kind.is_read_only());
            let block = match kind {
                BufferKind::Constant | BufferKind::Texture => {
                    this.block_of(element.ty, kind.name(), qualifiers).0
                }
                _ => this.array_block(kind, element.ty, order, qualifiers),
            };
            this.check_offsets(block);
            let counter = kind.has_counter().then(|| this.counter_block());
            this.b.unit.types.intern(Type::Buffer(Buffer {
                block,
                storage,
                counter,
            }))
        })
    }

    fn array_block(
        &mut self,
        kind: BufferKind,
        element: TypeId,
        order: Option<MatrixOrder>,
        qualifiers: Qualifiers,
    ) -> StructId {
        let name = match (kind, self.dialect.is_dxc) {
            (BufferKind::Bytes(_), true) => format!("type.{}", kind.name()),
            (BufferKind::Bytes(_), false) => kind.name().to_owned(),
            (_, true) => format!("type.{}.{}", kind.name(), self.element_name(element)),
            (_, false) => format!("{}<{}>", kind.name(), self.b.type_name(element)),
        };
        let mut inner = Qualifiers::new(Storage::Buffer);
        (inner.flags, inner.matrix_order) = (qualifiers.flags, order);
        let array = self.b.unit.types.array(element, Length::Runtime);
        let members = self.lone_member("@data", array, inner);
        self.add_block(&name, qualifiers, members, Span::NONE).0
    }

    fn counter_block(&mut self) -> StructId {
        if let Some(known) = self.facts.counter_block {
            return known;
        }
        let (name, member, ty) = if self.dialect.is_dxc {
            ("type.ACSBuffer.counter", "counter", TypeId::INT)
        } else {
            ("@count", "@count", TypeId::UINT)
        };
        let members = vec![Member {
            name: self.intern(member),
            ty,
            qualifiers: Qualifiers::new(Storage::Buffer),
            span: Span::NONE,
        }];
        let (block, _) = self.add_block(
            name,
            self.block_qualifiers(Storage::Buffer),
            members,
            Span::NONE,
        );
        *self.facts.counter_block.insert(block)
    }

    /// `vk::BufferPointer`. An alignment of 0 is the pointee's own.
    pub(in crate::hlsl) fn pointer_type(&mut self, pointee: TypeId, alignment: u32) -> TypeId {
        self.remembering(Object::Pointer { pointee, alignment }, None, |this| {
            let mut qualifiers = this.block_qualifiers(Storage::Buffer);
            qualifiers.flags |= Flags::REFERENCE;
            qualifiers.set(
                LayoutKey::ReferenceAlign,
                if alignment > 0 {
                    alignment
                } else {
                    this.widest_scalar(pointee)
                },
            );
            let name = format!("vk::BufferPointer<{}>", this.b.type_name(pointee));
            let members = this.lone_member("@data", pointee, Qualifiers::new(Storage::Buffer));
            let (block, _) = this.add_block(&name, qualifiers, members, Span::NONE);
            this.b.unit.types.intern(Type::Reference(block))
        })
    }

    /// In bytes.
    fn widest_scalar(&self, ty: TypeId) -> u32 {
        let has = |bytes| {
            self.b.unit.types.contains(ty, |part| {
                matches!(part, Type::Numeric(scalar, _) if scalar.bytes() == bytes)
                    || bytes == 8 && matches!(part, Type::Reference(_))
            })
        };
        [8, 4, 2].into_iter().find(|&bytes| has(bytes)).unwrap_or(4)
    }

    /// A type whose value is one number.
    pub(in crate::hlsl) fn indexed_object(&mut self, object: Object, name: Name) -> TypeId {
        self.remembering(object, None, |this| {
            let members = this.lone_member("", TypeId::UINT, Qualifiers::default());
            this.b
                .unit
                .types
                .add_struct(Struct {
                    name: name.symbol,
                    members,
                    block: None,
                    span: Span::NONE,
                })
                .1
        })
    }

    pub(in crate::hlsl) fn ray_desc_type(&mut self) -> TypeId {
        let name = Name {
            symbol: self.intern("RayDesc"),
            span: Span::NONE,
        };
        self.generic_type(Generic::RayDesc, List::EMPTY, name).ty
    }

    fn predeclared_struct(
        &mut self,
        generic: Generic,
        name: Name,
        fields: &[(&str, TypeId)],
    ) -> TypeId {
        if let Some(&(_, known)) = self.facts.structs.iter().find(|known| known.0 == generic) {
            return known;
        }
        let record = self.within(Context::at(ROOT), |this| {
            this.add_record(name, &this.b.name(name.symbol).to_owned())
        });
        let Record { ty, space, .. } = self.facts.records[record];
        for &(name, ty) in fields {
            let name = self.made_name(name, Span::NONE);
            let member = self.add_member(
                record,
                Member {
                    name: name.symbol,
                    ty,
                    qualifiers: Qualifiers::default(),
                    span: Span::NONE,
                },
            );
            self.facts.records[record]
                .fields
                .push(Field::plain(ty, member));
            self.names.set(space, name, Meaning::Field(record, member));
        }
        self.facts.records[record].depth = Some(1);
        self.facts.structs.push((generic, ty));
        ty
    }

    /// `vk::SpirvType`, and the two wrappers of its operands, which are spelled types with no opcode.
    fn spirv_type(
        &mut self,
        generic: Generic,
        arguments: &[Argument],
        name: Name,
    ) -> Result<TypeId, &'static str> {
        use Argument::{Type as Of, Value};
        let types = &mut self.b.unit.types;
        let operand = |argument: &Argument| match *argument {
            Of(typed) => Some(
                types
                    .parametric(typed.ty)
                    .filter(|wrapper| wrapper.op == Op::Nop)
                    .map_or(TypeArgument::Type(typed.ty), |wrapper| wrapper.arguments[0]),
            ),
            _ => None,
        };
        let (op, footprint, operands) = match (generic, arguments) {
            (Generic::IntegralConstant, &[Of(of), Value(value)])
                if let Some(scalar) = of.ty.scalar() =>
            {
                (
                    0,
                    None,
                    Some(vec![TypeArgument::Constant(scalar, (value as u32).into())]),
                )
            }
            (Generic::IntegralConstant, _) => return Err("an integer type and a value"),
            (Generic::Literal, [only])
                if let Some(TypeArgument::Constant(_, extent)) = operand(only) =>
            {
                (0, None, Some(vec![TypeArgument::Literal(extent.value)]))
            }
            (Generic::Literal, _) => return Err("a `vk::integral_constant`"),
            (
                Generic::SpirvType,
                [
                    Value(op @ 1..=0xffff),
                    Value(size),
                    Value(alignment),
                    rest @ ..,
                ],
            ) => (
                *op,
                Some((*size as u32, *alignment as u32)),
                rest.iter().map(operand).collect(),
            ),
            (Generic::SpirvOpaqueType, [Value(op @ 1..=0xffff), rest @ ..]) => {
                (*op, None, rest.iter().map(operand).collect())
            }
            _ => (0, None, None),
        };
        let arguments = operands.ok_or("an opcode, for a `SpirvType` its size and alignment, and then types, `vk::integral_constant`s and `vk::Literal`s")?;
        Ok(types.add_parametric(Parametric {
            op: Op(op as u16),
            name: name.symbol,
            arguments,
            footprint,
        }))
    }
}

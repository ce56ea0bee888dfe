//! The blocks behind structured, byte-address and constant buffers, and behind pointers.

use super::{Object, objects::Access};
use crate::{
    hlsl::{conventions::Naming, sema::Sema},
    options::BufferLayout,
    source::Span,
    tree::{
        Buffer, Flags, LayoutKey, Length, MatrixOrder, Member, Qualifiers, Scalar, Shape, Storage,
        Struct, StructId, Type, TypeId,
    },
};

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

impl Sema<'_> {
    /// The qualifiers of a block, before its bindings.
    pub fn block_qualifiers(&self, storage: Storage) -> Qualifiers {
        let mut qualifiers = Qualifiers::new(storage);
        qualifiers.packing = Some(self.dialect.packing(storage != Storage::Uniform));
        qualifiers.matrix_order = Some(MatrixOrder::Row);
        qualifiers.inferred.has_strict_members = storage == Storage::PushConstant;
        qualifiers
    }

    /// A `tbuffer` is a storage block that is only read, but Direct3D packs it as it does
    /// constants.
    pub fn texture_buffer_qualifiers(&self) -> Qualifiers {
        let mut qualifiers = self.block_qualifiers(Storage::Buffer);
        qualifiers.flags |= Flags::READ_ONLY;
        if self.dialect.options.hlsl.layout == BufferLayout::DirectX {
            qualifiers.packing = Some(self.dialect.packing(false));
        }
        qualifiers
    }

    pub fn add_block(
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
    pub fn block_of(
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
        let name = match self.conventions.naming {
            Naming::Prefixed => format!("type.{kind}.{name}"),
            Naming::AfterSource => name,
        };
        let block = self.add_block(&name, qualifiers, members, span);
        self.facts.objects.insert(block.1, Object::Block(contents));
        block
    }

    pub(super) fn lone_member(&mut self, ty: TypeId, qualifiers: Qualifiers) -> Vec<Member> {
        let name = self.intern(self.conventions.data_member);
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

    pub(super) fn buffer_type(
        &mut self,
        kind: BufferKind,
        element: TypeId,
        order: Option<MatrixOrder>,
    ) -> TypeId {
        // The order of writes is the variable's business.
        let kind = match kind {
            BufferKind::Structured(Access::Ordered) => BufferKind::Structured(Access::Write),
            BufferKind::Bytes(Access::Ordered) => BufferKind::Bytes(Access::Write),
            other => other,
        };
        self.remembering(Object::Buffer(kind, element), order, |this| {
            let storage = kind != BufferKind::Constant;
            let mut qualifiers = match kind {
                BufferKind::Constant => this.block_qualifiers(Storage::Uniform),
                BufferKind::Texture => this.texture_buffer_qualifiers(),
                _ => this.block_qualifiers(Storage::Buffer),
            };
            qualifiers
                .flags
                .set(Flags::READ_ONLY, storage && kind.is_read_only());
            let block = match kind {
                BufferKind::Constant | BufferKind::Texture => {
                    this.block_of(element, kind.name(), qualifiers).0
                }
                _ => this.array_block(kind, element, order, qualifiers),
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
        let name = match (kind, self.conventions.naming) {
            (BufferKind::Bytes(_), Naming::Prefixed) => format!("type.{}", kind.name()),
            (BufferKind::Bytes(_), Naming::AfterSource) => kind.name().to_owned(),
            (_, Naming::Prefixed) => format!("type.{}.{}", kind.name(), self.element_name(element)),
            (_, Naming::AfterSource) => format!("{}<{}>", kind.name(), self.b.type_name(element)),
        };
        let mut inner = Qualifiers::new(Storage::Buffer);
        (inner.flags, inner.matrix_order) = (qualifiers.flags, order);
        let array = self.b.unit.types.array(element, Length::Runtime);
        let members = self.lone_member(array, inner);
        self.add_block(&name, qualifiers, members, Span::NONE).0
    }

    fn counter_block(&mut self) -> StructId {
        if let Some(known) = self.facts.counter_block {
            return known;
        }
        let [name, member] = self.conventions.counter_block;
        let ty = TypeId::of(Scalar::integer(32, self.conventions.counter_is_signed));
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
    pub fn pointer_type(&mut self, pointee: TypeId, alignment: u32) -> TypeId {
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
            let members = this.lone_member(pointee, Qualifiers::new(Storage::Buffer));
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

    pub fn remembering(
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
}

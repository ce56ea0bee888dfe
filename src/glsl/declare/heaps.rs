//! GL_EXT_descriptor_heap and GL_EXT_structured_descriptor_heap: views of the two heaps.

use crate::{
    codes::Op,
    glsl::{Binding, Checker, qualifiers::Specified},
    syntax::ast::{self, Declarator, Name},
    tree::{
        Buffer, ExprId, ExprKind, Flags, ImageUse, LayoutKey, Length, Member, Packing, Qualifiers,
        Storage, Struct, StructId, Type, TypeId, VariableId,
    },
};

impl Checker<'_, '_> {
    /// The value of `heap_offset = …`, which is read at each access.
    pub fn heap_offset(&mut self, value: ast::ExprId) -> ExprId {
        let offset = self.operand(value);
        let unit = &self.b.unit;
        let is_fixed = |part| {
            unit.is_constant(part)
                || match unit[part].kind {
                    ExprKind::Index { index, .. } => unit.is_constant(index),
                    ExprKind::Variable(_) => unit
                        .root_variable(part)
                        .is_some_and(|root| !unit[root].qualifiers.storage.is_heap()),
                    kind => matches!(
                        kind,
                        ExprKind::Member { .. } | ExprKind::Swizzle { .. } | ExprKind::Error
                    ),
                }
        };
        let is_read_only =
            unit.access_path(offset).all(is_fixed) && self.b.obstacle_to_writing(offset).is_some();
        self.forbid(
            self.ast[value].span,
            [(
                !is_read_only && !self.b.is_error(offset),
                "a heap's offset must be a constant or a read-only global",
            )],
        );
        self.implicit(offset, TypeId::UINT, "initialise")
    }

    fn buffer_handle(&mut self, block: StructId, storage: Storage) -> TypeId {
        // A heap has no `BufferBlock`s.
        self.b.unit.storage_buffer_class = true;
        self.b.unit.types.intern(Type::Buffer(Buffer {
            block,
            storage: storage == Storage::Buffer,
            counter: None,
        }))
    }

    /// `layout(buffer_type) buffer Name { … };`
    pub fn declare_buffer_type(
        &mut self,
        name: Name,
        id: StructId,
        block: &Qualifiers,
        instance: Option<Declarator>,
    ) {
        self.forbid(
            name.span,
            [
                (
                    !matches!(block.storage, Storage::Uniform | Storage::Buffer),
                    "`buffer_type` is for uniform and buffer blocks",
                ),
                (
                    instance.is_some(),
                    "a `buffer_type` block has no instance name",
                ),
            ],
        );
        let ty = self.buffer_handle(id, block.storage);
        self.declare(name, Binding::Type(ty));
    }

    /// A block that is written in place as the member of a heap.
    pub fn inline_block(
        &mut self,
        specified: &Specified,
        name: Name,
        declarations: &[ast::DeclarationId],
    ) -> TypeId {
        let mut block = specified.qualifiers.clone();
        self.complete_block(&mut block);
        let members = self.members(declarations);
        let members = self.block_members_of(members, &block);
        let (storage, is_reference) = (block.storage, block.has(Flags::REFERENCE));
        self.forbid(
            name.span,
            [(
                storage != Storage::Buffer && (is_reference || storage != Storage::Uniform),
                "a block in a heap must be `buffer` or `uniform`",
            )],
        );
        let id = self.b.unit.types.structs.push(Struct {
            name: name.symbol,
            members,
            block: Some(block),
            span: name.span,
        });
        if is_reference {
            self.b.unit.types.intern(Type::Reference(id))
        } else {
            self.buffer_handle(id, storage)
        }
    }

    /// Whether `ty` holds a descriptor that `heap` cannot.
    fn is_foreign_to(&self, heap: Storage, ty: TypeId) -> bool {
        let types = &self.b.unit.types;
        self.holds(ty, |ty| match ty {
            Type::Sampler { .. } => heap != Storage::SamplerHeap,
            Type::Image(image) if image.usage == ImageUse::Combined => true,
            Type::Parametric(_)
                if types
                    .definition(ty)
                    .is_some_and(|it| it.op != Op::TypeTensorARM) =>
            {
                self.is_cooperative(ty)
            }
            _ if types.is_resource(ty) => heap != Storage::ResourceHeap,
            _ => matches!(ty, Type::Opaque(_)),
        })
    }

    pub fn heap_member(&mut self, mut member: Member, block: &Qualifiers, is_last: bool) -> Member {
        self.forbid(
            member.span,
            [(
                self.is_foreign_to(block.storage, member.ty),
                "this heap cannot hold this kind of descriptor",
            )],
        );
        member.ty = self.with_format(member.ty, &member.qualifiers);
        match self.b.unit.types.as_array(member.ty) {
            Some((element, Length::Implicit))
                if is_last && self.require_sized(element, member.span) =>
            {
                member.ty = self.b.unit.types.array(element, Length::Runtime)
            }
            _ => _ = self.require_sized(member.ty, member.span),
        }
        let own = &mut member.qualifiers;
        (own.storage, own.packing, own.matrix_order) = (
            block.storage,
            Some(Packing::Scalar),
            own.matrix_order.or(block.matrix_order),
        );
        member
    }

    /// Makes a view of a heap of a global that is declared as one.
    pub fn settle_heap(&mut self, id: VariableId, offset: Option<ExprId>) {
        let stated = &self.b.unit[id].qualifiers;
        if !stated.has(Flags::DESCRIPTOR_HEAP)
            && !stated.storage.is_heap()
            && offset.is_none()
            && stated.get(LayoutKey::DescriptorSize).is_none()
        {
            return;
        }
        let (stated, ty, span) = (stated.clone(), self.b.unit[id].ty, self.b.unit[id].span);
        let (is_array_view, array) = (
            stated.has(Flags::DESCRIPTOR_HEAP),
            self.b.unit.types.as_array(ty),
        );
        let innermost = self.b.unit.types.innermost(ty);
        let (heap, descriptor) = match self.b.unit.types.get(innermost) {
            Type::Struct(block) if is_array_view && self.b.unit.types[block].block.is_some() => (
                Storage::ResourceHeap,
                self.buffer_handle(block, stated.storage),
            ),
            Type::Sampler { .. } => (Storage::SamplerHeap, innermost),
            _ => (Storage::ResourceHeap, innermost),
        };
        let is_descriptor = self
            .b
            .unit
            .types
            .is_resource(self.b.unit.types.get(descriptor));
        let is_legal = self.forbid(
            span,
            [
                (
                    offset.is_some() && !stated.storage.is_heap(),
                    "`heap_offset` is for `resourceheap` and `samplerheap` blocks",
                ),
                (
                    stated.storage.is_heap() && array.is_some(),
                    "a heap block cannot be an array",
                ),
                (
                    stated.get(LayoutKey::DescriptorSize).is_some() && !is_array_view,
                    "a descriptor's stride needs `descriptor_heap`",
                ),
                (
                    is_array_view
                        && stated
                            .get(LayoutKey::Binding)
                            .or(stated.get(LayoutKey::Set))
                            .is_some(),
                    "a view of a heap has no `set` or `binding`",
                ),
                (
                    is_array_view
                        && (!is_descriptor
                            || !matches!(stated.storage, Storage::Uniform | Storage::Buffer)),
                    "`descriptor_heap` is for uniform and buffer blocks, and for opaque uniforms",
                ),
                (
                    is_array_view && self.is_foreign_to(heap, descriptor),
                    "a heap cannot hold a combined sampler: use a texture and a sampler",
                ),
            ],
        );
        self.b.unit[id].value = self.b.unit[id].value.or(offset);
        // A block without an instance name is no descriptor that the source could index.
        let is_named = self.b.unit[id].name != self.b.session.names.empty();
        if is_legal && is_array_view && is_named {
            let types = &mut self.b.unit.types;
            let sized = match array {
                Some((element, Length::Implicit)) => types.array(element, Length::Runtime),
                _ => ty,
            };
            let ty = types.with_innermost(sized, descriptor);
            (self.b.unit[id].ty, self.b.unit[id].qualifiers.storage) = (ty, heap);
        }
    }
}

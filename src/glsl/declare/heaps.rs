//! GL_EXT_descriptor_heap and GL_EXT_structured_descriptor_heap: views of the two heaps.

use crate::{
    codes::Op,
    glsl::{
        Binding, Checker, Sema, declare::members, declare::variables, expr::conversions,
        expr::cooperative, qualifiers::DeclSpec, reject,
    },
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
        let unit = &self.sema.b.unit;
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
        let is_read_only = unit.access_path(offset).all(is_fixed)
            && self.sema.b.obstacle_to_writing(offset).is_some();
        reject! { self.sema, self.ast[value].span;
            !is_read_only && !self.sema.b.is_error(offset)
                => "a heap's offset must be a constant or a read-only global";
        };
        conversions::implicit(&mut self.sema, offset, TypeId::UINT, "initialise")
    }

    /// `layout(buffer_type) buffer Name { … };`
    pub fn declare_buffer_type(
        &mut self,
        name: Name,
        id: StructId,
        block: &Qualifiers,
        instance: Option<Declarator>,
    ) {
        reject! { self.sema, name.span;
            !matches!(block.storage, Storage::Uniform | Storage::Buffer)
                => "`buffer_type` is for uniform and buffer blocks";
            instance.is_some() => "a `buffer_type` block has no instance name";
        };
        let ty = buffer_handle(&mut self.sema, id, block.storage);
        self.declare(name, Binding::Type(ty));
    }

    /// A block that is written in place as the member of a heap.
    pub fn inline_block(
        &mut self,
        specified: &DeclSpec,
        name: Name,
        declarations: &[ast::DeclarationId],
    ) -> TypeId {
        let mut block = specified.qualifiers.clone();
        self.defaults.complete_block(&mut block);
        let members = self.members(declarations);
        let members = members::block_members_of(&mut self.sema, members, &block);
        let (storage, is_reference) = (block.storage, block.has(Flags::REFERENCE));
        reject! { self.sema, name.span;
            storage != Storage::Buffer && (is_reference || storage != Storage::Uniform)
                => "a block in a heap must be `buffer` or `uniform`";
        };
        let id = self.sema.b.unit.types.structs.push(Struct {
            name: name.symbol,
            members,
            block: Some(block),
            span: name.span,
        });
        if is_reference {
            self.sema.b.unit.types.intern(Type::Reference(id))
        } else {
            buffer_handle(&mut self.sema, id, storage)
        }
    }
}

fn buffer_handle(sema: &mut Sema, block: StructId, storage: Storage) -> TypeId {
    // A heap has no `BufferBlock`s.
    sema.b.unit.storage_buffer_class = true;
    sema.b.unit.types.intern(Type::Buffer(Buffer {
        block,
        storage: storage == Storage::Buffer,
        counter: None,
    }))
}

/// Whether `ty` holds a descriptor that `heap` cannot.
fn is_foreign_to(sema: &Sema, heap: Storage, ty: TypeId) -> bool {
    let types = &sema.b.unit.types;
    sema.holds(ty, |ty| match ty {
        Type::Sampler { .. } => heap != Storage::SamplerHeap,
        Type::Image(image) if image.usage == ImageUse::Combined => true,
        Type::Parametric(_)
            if types
                .definition(ty)
                .is_some_and(|it| it.op != Op::TypeTensorARM) =>
        {
            cooperative::is_cooperative(sema, ty)
        }
        _ if types.is_resource(ty) => heap != Storage::ResourceHeap,
        _ => matches!(ty, Type::Opaque(_)),
    })
}

pub fn heap_member(
    sema: &mut Sema,
    mut member: Member,
    block: &Qualifiers,
    is_last: bool,
) -> Member {
    reject! { sema, member.span;
        is_foreign_to(sema, block.storage, member.ty)
            => "this heap cannot hold this kind of descriptor";
    };
    member.ty = variables::with_format(sema, member.ty, &member.qualifiers);
    match sema.types().as_array(member.ty) {
        Some((element, Length::Implicit))
            if is_last && sema.require_sized(element, member.span) =>
        {
            member.ty = sema.b.unit.types.array(element, Length::Runtime)
        }
        _ => _ = sema.require_sized(member.ty, member.span),
    }
    let own = &mut member.qualifiers;
    (own.storage, own.packing, own.matrix_order) = (
        block.storage,
        Some(Packing::Scalar),
        own.matrix_order.or(block.matrix_order),
    );
    member
}

/// Turns a global with `descriptor_heap` into a view of its heap.
pub fn resolve_heap(sema: &mut Sema, id: VariableId, offset: Option<ExprId>) {
    let stated = &sema.b.unit[id].qualifiers;
    if !stated.has(Flags::DESCRIPTOR_HEAP)
        && !stated.storage.is_heap()
        && offset.is_none()
        && stated.get(LayoutKey::DescriptorSize).is_none()
    {
        return;
    }
    let (stated, ty, span) = (stated.clone(), sema.b.unit[id].ty, sema.b.unit[id].span);
    let (is_array_view, array) = (
        stated.has(Flags::DESCRIPTOR_HEAP),
        sema.types().as_array(ty),
    );
    let innermost = sema.types().innermost(ty);
    let (heap, descriptor) = match sema.types().get(innermost) {
        Type::Struct(block) if is_array_view && sema.b.unit.types[block].block.is_some() => (
            Storage::ResourceHeap,
            buffer_handle(sema, block, stated.storage),
        ),
        Type::Sampler { .. } => (Storage::SamplerHeap, innermost),
        _ => (Storage::ResourceHeap, innermost),
    };
    let is_descriptor = sema.types().is_resource(sema.types().get(descriptor));
    let is_legal = reject! { sema, span;
        offset.is_some() && !stated.storage.is_heap()
            => "`heap_offset` is for `resourceheap` and `samplerheap` blocks";
        stated.storage.is_heap() && array.is_some() => "a heap block cannot be an array";
        stated.get(LayoutKey::DescriptorSize).is_some() && !is_array_view
            => "a descriptor's stride needs `descriptor_heap`";
        is_array_view && stated.get(LayoutKey::Binding).or(stated.get(LayoutKey::Set)).is_some()
            => "a view of a heap has no `set` or `binding`";
        is_array_view
            && (!is_descriptor || !matches!(stated.storage, Storage::Uniform | Storage::Buffer))
            => "`descriptor_heap` is for uniform and buffer blocks, and for opaque uniforms";
        is_array_view && is_foreign_to(sema, heap, descriptor)
            => "a heap cannot hold a combined sampler: use a texture and a sampler";
    };
    sema.b.unit[id].value = sema.b.unit[id].value.or(offset);
    // A block without an instance name is no descriptor that the source could index.
    let is_named = sema.b.unit[id].name != sema.b.session.names.empty();
    if is_legal && is_array_view && is_named {
        let types = &mut sema.b.unit.types;
        let sized = match array {
            Some((element, Length::Implicit)) => types.array(element, Length::Runtime),
            _ => ty,
        };
        let ty = types.with_innermost(sized, descriptor);
        (sema.b.unit[id].ty, sema.b.unit[id].qualifiers.storage) = (ty, heap);
    }
}

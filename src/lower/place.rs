//! Places: what an expression names, with every index computed once, before it is read or written.

use super::{Ids, Lowering, image::Texel, variables::Definition};
use crate::{
    codes::{Op, StorageClass},
    ir::Id,
    tree::{
        ExprFlags, ExprId, ExprKind, Flags, LayoutKey, Shape, Swizzle, Type, TypeArgument, TypeId,
        VariableId, layout::Layout,
    },
};

/// What `buffer_reference_align` is unless it is stated.
const REFERENCE_ALIGNMENT: u32 = 16;

/// The qualifiers that hold for each part of what has them.
const INHERITED: Flags = Flags::MEMORY.union(Flags::PRECISE);

#[derive(Clone)]
pub struct Place {
    pub base: Base,
    pub indices: Ids,
    /// Of what the indices lead to, before the swizzle.
    pub ty: TypeId,
    pub swizzle: Option<Swizzle>,
    /// The place is this column of the transposed matrix that the indices lead to, so its components
    /// lie in different vectors.
    pub strided_column: Option<Id>,
    pub class: StorageClass,
    pub layout: Option<Layout>,
    /// The [`INHERITED`] qualifiers along the way, and whether an index is non-uniform.
    pub flags: Flags,
    /// What the address is known to be a multiple of, in physical storage.
    pub alignment: u32,
}

#[derive(Clone, Copy)]
pub enum Base {
    Pointer(Id),
    /// A global of buffers, whose value is a handle to itself.
    Descriptor(VariableId),
    Texel(Texel),
    /// A part of a descriptor heap, seen as a type.
    Heap {
        start: Id,
        ty: Id,
    },
}

impl Place {
    pub fn new(base: Base, ty: TypeId, class: StorageClass) -> Self {
        Self {
            base,
            indices: Ids::new(),
            ty,
            swizzle: None,
            strided_column: None,
            class,
            layout: None,
            flags: Flags::empty(),
            alignment: 0,
        }
    }

    /// The place is now some multiple of `bytes` further on.
    fn advance(&mut self, bytes: u64) {
        self.alignment = 1 << (u64::from(self.alignment) | bytes).trailing_zeros().min(31);
    }
}

impl Lowering<'_> {
    /// Whether an expression is best read from memory, and not computed.
    pub(super) fn is_place(&mut self, expr: ExprId) -> bool {
        let unit = self.unit;
        unit.access_path(expr).any(|part| match unit[part].kind {
            ExprKind::Variable(variable) => {
                matches!(self.definition(variable), Definition::Pointer(_))
            }
            ExprKind::Deref(_) | ExprKind::Counter(_) | ExprKind::Texel { .. } => true,
            // Only a vector can be indexed at run time without an address.
            ExprKind::Index { base, index } => {
                unit.constant(index).is_none()
                    && unit[base]
                        .ty
                        .shape()
                        .is_none_or(|shape| shape.machine().is_matrix())
            }
            _ => false,
        })
    }

    /// A value that is not in memory is put there.
    pub(super) fn place(&mut self, expr: ExprId) -> Place {
        let node = self.unit[expr];
        let mut place = match node.kind {
            ExprKind::Variable(variable)
                if matches!(self.definition(variable), Definition::Pointer(_)) =>
            {
                self.variable_place(variable)
            }
            ExprKind::Member { base, index } => {
                let place = self.place(base);
                self.member_place(place, index)
            }
            ExprKind::Index { base, index } => self.index_place(base, index),
            ExprKind::Swizzle { base, swizzle } => {
                let place = self.place(base);
                self.swizzle_place(place, swizzle)
            }
            ExprKind::Deref(handle) => self.pointee_place(handle, node.ty, false),
            ExprKind::Counter(handle) => self.pointee_place(handle, node.ty, true),
            ExprKind::Texel {
                image,
                coordinate,
                sample,
            } => Place::new(
                Base::Texel(self.texel(image, coordinate, sample, node.ty)),
                node.ty,
                StorageClass::Image,
            ),
            _ => {
                let value = self.value(expr);
                self.spill(value, node.ty)
            }
        };
        if node.flags.contains(ExprFlags::NON_UNIFORM) {
            place.flags |= Flags::NON_UNIFORM;
        }
        place
    }

    pub(super) fn spill(&mut self, value: Id, ty: TypeId) -> Place {
        if self.is_constant(value) && ty.shape().is_none_or(Shape::is_matrix) {
            return Place::new(
                Base::Pointer(self.constant_table(value)),
                ty,
                StorageClass::Private,
            );
        }
        let temporary = self.temporary(ty);
        self.store(&temporary, value);
        temporary
    }

    pub(super) fn temporary(&mut self, ty: TypeId) -> Place {
        let stored = self.ty(ty);
        Place::new(
            Base::Pointer(self.local(stored)),
            ty,
            StorageClass::Function,
        )
    }

    pub(super) fn variable_place(&mut self, id: VariableId) -> Place {
        if self.unit[id].qualifiers.storage.is_heap() {
            return self.heap_place(id);
        }
        let (variable, pointer) = (&self.unit[id], self.definition(id).id());
        let base = if self.is_buffer_descriptor(variable) {
            Base::Descriptor(id)
        } else {
            Base::Pointer(pointer)
        };
        let class = self
            .module
            .pointer(self.module.type_of(pointer))
            .map_or(StorageClass::Function, |(class, _)| class);
        let mut flags = variable.qualifiers.flags & INHERITED;
        if self.is_volatile_builtin(&variable.qualifiers) {
            flags |= Flags::VOLATILE;
        }
        Place {
            layout: self.variable_layout(variable),
            flags,
            ..Place::new(base, variable.ty, class)
        }
    }

    pub(super) fn member_place(&mut self, mut place: Place, index: u32) -> Place {
        let Type::Struct(id) = self.unit.types.get(place.ty) else {
            return place;
        };
        let definition = &self.unit.types[id];
        let member = &definition.members[index as usize];
        if let Some(layout) = place.layout.filter(|_| place.alignment != 0) {
            let offset = self.types.offsets(id, layout)[index as usize];
            place.advance(offset);
        }
        let omitted = match member.qualifiers.builtin {
            Some(_) => definition.members[..index as usize]
                .iter()
                .filter(|member| member.qualifiers.inferred.is_omitted)
                .count(),
            None => 0,
        };
        place
            .indices
            .push(self.module.int(index.cast_signed() - omitted as i32));
        place.flags |= member.qualifiers.flags & INHERITED;
        Place {
            ty: member.ty,
            layout: place
                .layout
                .map(|layout| layout.ordered(member.qualifiers.matrix_order)),
            ..place
        }
    }

    fn index_place(&mut self, base: ExprId, index: ExprId) -> Place {
        let mut place = self.place(base);
        let mut at = self.value(index);
        if let Some(swizzle) = place.swizzle {
            if let Some(at) = self.unit.integer(index) {
                return self.swizzle_place(place, [at as u8].into_iter().collect());
            }
            // The swizzle becomes a table of components, which the index then reads.
            let components: Ids = swizzle
                .components()
                .iter()
                .map(|&component| self.module.uint(component.into()))
                .collect();
            let (uint, size) = (self.ty(TypeId::UINT), components.len() as u32);
            let table_type = self.module.vector_type(uint, size);
            let table = self.compose(table_type, &components);
            at = self.op(Op::VectorExtractDynamic, uint, &[table, at]);
            place.swizzle = None;
            if let Some(Shape::Matrix { rows, .. }) = place.ty.shape() {
                let rows = self.module.uint(rows.into());
                let column = self.op(Op::UDiv, uint, &[at, rows]);
                (place, at) = (
                    self.element_place(place, column),
                    self.op(Op::UMod, uint, &[at, rows]),
                );
            }
        }
        self.element_place(place, at)
    }

    pub(super) fn element_place(&mut self, mut place: Place, index: Id) -> Place {
        let Some(element) = self.unit.types.element(place.ty) else {
            return place;
        };
        // A part of a spread matrix has no type in memory. Only constant buffers hold one, so a
        // copy will do.
        if place
            .layout
            .zip(place.ty.shape())
            .is_some_and(|(layout, shape)| layout.spread(shape).is_some())
        {
            let value = self.load(&place);
            place = self.spill(value, place.ty);
        }
        if place
            .layout
            .is_some_and(|layout| layout.transposes(place.ty))
        {
            place.advance(element.scalar().map_or(1, |scalar| scalar.bytes().into()));
            return Place {
                ty: element,
                strided_column: Some(index),
                ..place
            };
        }
        if let Some(layout) = place.layout.filter(|_| place.alignment != 0) {
            let stride = match self.unit.types.component(place.ty) {
                Some(scalar) => scalar.bytes().into(),
                None => self.types.measurer.array_stride(element, layout),
            };
            place.advance(
                stride.wrapping_mul(self.module.constant_word(index).map_or(1, u64::from)),
            );
        }
        // A side of 1 is not there in a module.
        if !matches!(
            place.ty.shape(),
            Some(Shape::Vector(1) | Shape::Matrix { columns: 1, .. })
        ) {
            place.indices.push(index);
        }
        place.indices.extend(place.strided_column.take());
        Place {
            ty: element,
            ..place
        }
    }

    fn swizzle_place(&mut self, mut place: Place, swizzle: Swizzle) -> Place {
        let swizzle = match place.swizzle.take() {
            Some(outer) => swizzle
                .components()
                .iter()
                .map(|&at| outer.components()[usize::from(at)])
                .collect(),
            None => swizzle,
        };
        match swizzle.components() {
            &[only] => self.component_place(place, only),
            _ => Place {
                swizzle: Some(swizzle),
                ..place
            },
        }
    }

    /// A matrix's components count column by column.
    pub(super) fn component_place(&mut self, mut place: Place, mut component: u8) -> Place {
        if let Some(Shape::Matrix { rows, .. }) = place.ty.shape() {
            let column = self.module.uint((component / rows).into());
            place = self.element_place(place, column);
            component %= rows;
        }
        let component = self.module.uint(component.into());
        self.element_place(place, component)
    }

    /// The block of type `block` behind a reference or a buffer, or the buffer's counter.
    fn pointee_place(&mut self, handle: ExprId, block: TypeId, of_counter: bool) -> Place {
        if let Some(pointer) = self.unit.types.parametric(self.unit[handle].ty)
            && let [
                TypeArgument::Literal(class),
                TypeArgument::Stored(_, layout),
            ] = pointer.arguments[..]
        {
            return Place {
                layout: Some(layout),
                ..Place::new(
                    Base::Pointer(self.value(handle)),
                    block,
                    StorageClass(class),
                )
            };
        }
        let Type::Struct(id) = self.unit.types.get(block) else {
            return self.place(handle);
        };
        let (layout, qualifiers) = (self.block_layout(id), self.unit.types[id].block.as_ref());
        let mut flags = self.memory_flags(handle)
            | qualifiers.map_or(Flags::empty(), |it| it.flags & Flags::MEMORY);
        let Type::Buffer(buffer) = self.unit.types.get(self.unit[handle].ty) else {
            let alignment = qualifiers
                .and_then(|it| it.get(LayoutKey::ReferenceAlign))
                .unwrap_or(REFERENCE_ALIGNMENT);
            return Place {
                layout,
                flags,
                alignment,
                ..Place::new(
                    Base::Pointer(self.value(handle)),
                    block,
                    StorageClass::PhysicalStorageBuffer,
                )
            };
        };
        let (mut indices, class) = (Ids::new(), self.class_of_buffer(buffer));
        let root = self
            .unit
            .root_variable(handle)
            .filter(|&root| self.is_buffer_descriptor(&self.unit[root]));
        let pointer = match root.and_then(|root| {
            if of_counter {
                self.unit[root].counter
            } else {
                Some(root)
            }
        }) {
            Some(descriptor) => {
                let place = self.place(handle);
                (indices, flags) = (place.indices, flags | place.flags);
                self.definition(descriptor).id()
            }
            None if self
                .unit
                .root_variable(handle)
                .is_some_and(|root| self.unit[root].qualifiers.storage.is_heap()) =>
            {
                let place = self.place(handle);
                self.buffer_pointer(&place, buffer)
            }
            None => {
                let value = self.value(handle);
                if buffer.counter.is_some() {
                    self.extract(value, of_counter.into())
                } else {
                    value
                }
            }
        };
        Place {
            indices,
            layout,
            flags,
            ..Place::new(Base::Pointer(pointer), block, class)
        }
    }

    /// The memory qualifiers of the variable and the members that lead to `expr`.
    pub(super) fn memory_flags(&self, expr: ExprId) -> Flags {
        self.unit.path_flags(expr) & Flags::MEMORY
    }
}

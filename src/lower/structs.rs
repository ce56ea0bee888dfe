//! Structs and blocks, with their members' offsets.

use super::{Lowering, Operands, body::is_relaxed};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::Id,
    source::limits,
    tree::{Flags, LayoutKey, MatrixOrder, Storage, StructId, TypeId, layout::Layout},
};

impl Lowering<'_> {
    pub(super) fn byte_count(&mut self, bytes: u64) -> u32 {
        u32::try_from(bytes).unwrap_or_else(|_| {
            self.refuse("a buffer's offsets and strides must be under 4 GB");
            0
        })
    }

    pub(super) fn block_layout(&self, block: StructId) -> Option<Layout> {
        let qualifiers = self.unit.types[block].block.as_ref()?;
        Some(Layout {
            packing: qualifiers.packing?,
            order: qualifiers.matrix_order.unwrap_or_default(),
        })
    }

    pub(super) fn block_type(&mut self, block: StructId) -> Id {
        self.struct_type(block, self.block_layout(block))
    }

    pub(super) fn struct_type(&mut self, id: StructId, layout: Option<Layout>) -> Id {
        if let Some(&known) = self.types.structs.get(&(id, layout)) {
            return known;
        }
        let definition = &self.unit.types[id];
        if definition.members.len() > limits::MEMBERS {
            self.session.diagnostics.error(
                definition.span,
                format!("SPIR-V allows {} members in a struct", limits::MEMBERS),
            );
        }
        let members = || {
            definition
                .members
                .iter()
                .enumerate()
                .filter(|(_, member)| !member.qualifiers.inferred.is_omitted)
        };
        let layout_of = |order| layout.map(|layout| layout.ordered(order));
        let parts: Operands = members()
            .map(|(_, member)| {
                self.stored_type(member.ty, layout_of(member.qualifiers.matrix_order))
                    .into()
            })
            .collect();
        let ty = self
            .module
            .add(Op::TypeStruct, None, &parts, definition.span);
        self.types.structs.insert((id, layout), ty);
        self.name(ty, None, definition.name);
        // A block that is copied to a value loses its layout, and is a block no more.
        let block = definition
            .block
            .as_ref()
            .filter(|block| block.packing.is_some() == layout.is_some());
        for ((position, member), index) in members().zip(0..) {
            self.name(ty, Some(index), member.name);
            if is_relaxed(
                self.unit.types.innermost(member.ty),
                member.qualifiers.precision,
            ) {
                self.module
                    .decorate(ty, Some(index), Decoration::RelaxedPrecision, &[]);
            }
            if let Some(layout) = layout {
                let offset = self.types.offsets(id, layout)[position];
                self.body.span = member.span;
                self.place_member(
                    ty,
                    index,
                    member.ty,
                    offset,
                    layout.ordered(member.qualifiers.matrix_order),
                );
            } else if let Some(offset) = member.qualifiers.get(LayoutKey::Offset)
                && self.unit.types.is_spelled_pointee(id)
            {
                self.module
                    .decorate(ty, Some(index), Decoration::Offset, &[offset.into()]);
            }
            if block.is_some() || definition.block.is_none() {
                self.decorate(
                    ty,
                    Some(index),
                    &member.qualifiers,
                    block.map_or(Storage::Local, |block| block.storage),
                );
            }
        }
        if let Some(block) = block {
            let is_legacy = matches!(block.storage, Storage::Buffer | Storage::ShaderRecord)
                && !block.has(Flags::REFERENCE)
                && self.buffer_class() == StorageClass::Uniform;
            self.module.decorate(
                ty,
                None,
                if is_legacy {
                    Decoration::BufferBlock
                } else {
                    Decoration::Block
                },
                &[],
            );
        }
        ty
    }

    fn place_member(&mut self, owner: Id, index: u32, ty: TypeId, offset: u64, layout: Layout) {
        let offset = self.byte_count(offset);
        self.module
            .decorate(owner, Some(index), Decoration::Offset, &[offset.into()]);
        self.orient_member(owner, index, ty, layout);
    }

    pub(super) fn orient_member(&mut self, owner: Id, index: u32, ty: TypeId, layout: Layout) {
        let is_matrix = self
            .unit
            .types
            .innermost(ty)
            .numeric()
            .is_some_and(|(scalar, shape)| scalar.is_float() && shape.machine().is_matrix());
        if let Some(stride) = self
            .types
            .measurer
            .matrix_stride(ty, layout)
            .filter(|_| is_matrix)
        {
            let order = if layout.order == MatrixOrder::Row {
                Decoration::RowMajor
            } else {
                Decoration::ColMajor
            };
            self.module.decorate(owner, Some(index), order, &[]);
            self.module.decorate(
                owner,
                Some(index),
                Decoration::MatrixStride,
                &[(stride as u32).into()],
            );
        }
    }
}

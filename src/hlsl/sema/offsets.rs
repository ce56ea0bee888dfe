//! The offsets that the source states, by `packoffset`, `register(c…)` or `vk::offset`.

use rustc_hash::FxHashSet;

use super::Sema;
use crate::{
    source::limits,
    tree::{
        LayoutKey, Member, Packing, StructId, Type,
        layout::{Layout, Measurer},
    },
};

impl Sema<'_> {
    fn layout_of(&self, block: StructId) -> Option<Layout> {
        let qualifiers = self.b.unit.types[block].block.as_ref()?;
        Some(Layout {
            packing: qualifiers.packing?,
            order: qualifiers.matrix_order?,
        })
    }

    /// Reports the offsets that Vulkan forbids in a block and in the structs inside it.
    pub fn check_offsets(&mut self, block: StructId) {
        let types = &self.b.unit.types;
        if types[block].members.len() > limits::MEMBERS {
            self.b.error(
                types[block].span,
                format!("a block can have {} members", limits::MEMBERS),
            );
            return;
        }
        let Some(layout) = self.layout_of(block) else {
            return;
        };
        let (mut pending, mut seen) = (vec![block], FxHashSet::default());
        while let Some(id) = pending.pop() {
            let types = &self.b.unit.types;
            for member in &types[id].members {
                if let Type::Struct(inner) = types.get(types.innermost(member.ty))
                    && seen.insert(inner)
                {
                    pending.push(inner);
                }
            }
            if types[id]
                .members
                .iter()
                .any(|member| stated_offset(member).is_some())
            {
                self.check_alignment(id, layout);
                self.check_overlap(id, layout);
            }
        }
    }

    fn check_alignment(&mut self, id: StructId, layout: Layout) {
        // The least that a device asks. Direct3D's layout needs `scalarBlockLayout`, and glslang
        // counts on it.
        let packing = match layout.packing {
            _ if self.conventions.offsets_assume_scalar_layout => Packing::Scalar,
            Packing::Std140 => Packing::Relaxed140,
            Packing::Std430 => Packing::Relaxed430,
            Packing::DirectXConstants | Packing::DirectXStructured => Packing::Scalar,
            packing => packing,
        };
        let types = &self.b.unit.types;
        let mut measurer = Measurer::new(types);
        for member in &types[id].members {
            let Some(stated) = stated_offset(member) else {
                continue;
            };
            let layout = Layout { packing, ..layout }.ordered(member.qualifiers.matrix_order);
            let allowed = measurer.next_offset(stated, member.ty, layout);
            if allowed != stated {
                let message = format!(
                    "a `{}` cannot be at offset {stated}",
                    self.b.type_name(member.ty)
                );
                self.b
                    .session
                    .diagnostics
                    .error(member.span, message)
                    .help(format!("the next offset that it can have is {allowed}"));
            }
        }
    }

    fn check_overlap(&mut self, id: StructId, layout: Layout) {
        let types = &self.b.unit.types;
        let mut measurer = Measurer::new(types);
        let mut placed: Vec<_> = measurer
            .offsets(id, layout)
            .into_iter()
            .zip(&types[id].members)
            .collect();
        placed.sort_by_key(|&(offset, _)| offset);
        for (&(start, first), &(offset, second)) in placed.iter().zip(&placed[1..]) {
            let size = measurer
                .footprint(first.ty, layout.ordered(first.qualifiers.matrix_order))
                .size;
            if start.saturating_add(size) > offset {
                let message = format!(
                    "`{}` at offset {offset} overlaps `{}`",
                    self.b.name(second.name),
                    self.b.name(first.name)
                );
                self.b
                    .session
                    .diagnostics
                    .error(second.span, message)
                    .label(first.span, "declared here");
            }
        }
    }

    /// DXC puts the loose uniforms without a register after all those that have one.
    pub fn place_unregistered(&mut self, block: StructId) -> Option<()> {
        let (types, layout) = (&self.b.unit.types, self.layout_of(block)?);
        let mut measurer = Measurer::new(types);
        let members = types[block].members.iter().map(|member| {
            (
                member.ty,
                layout.ordered(member.qualifiers.matrix_order),
                stated_offset(member),
            )
        });
        let ends = members.clone().filter_map(|(ty, layout, offset)| {
            Some(offset?.saturating_add(measurer.footprint(ty, layout).size))
        });
        let mut end = ends.max()?;
        let offsets: Vec<_> = members
            .map(|(ty, layout, stated)| {
                stated.unwrap_or_else(|| {
                    let offset = measurer.next_offset(end, ty, layout);
                    end = offset.saturating_add(measurer.footprint(ty, layout).size);
                    offset
                })
            })
            .collect();
        for (member, offset) in self.b.unit.types[block].members.iter_mut().zip(offsets) {
            member
                .qualifiers
                .set(LayoutKey::Offset, offset.try_into().unwrap_or(u32::MAX));
        }
        Some(())
    }
}

fn stated_offset(member: &Member) -> Option<u64> {
    member.qualifiers.get(LayoutKey::Offset).map(u64::from)
}

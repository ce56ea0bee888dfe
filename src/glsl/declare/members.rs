//! The members of interface blocks: their qualifiers, locations and offsets.

use crate::{
    builtins::Extension,
    glsl::{
        Checker, Feature,
        qualifiers::{Specified, defaults::inherit},
    },
    source::Span,
    syntax::ast::Name,
    tree::{
        Flags, LayoutKey, Length, MatrixOrder, Member, Packing, Qualifiers, Storage, StructId,
        TypeId,
        layout::{Layout, Measurer},
    },
};

/// Vulkan allows no runtime array in a shader record (VUID 04680), so one gets this length, which
/// is more than a record has bytes.
const RECORD_ELEMENTS: u32 = 1 << 16;

impl Checker<'_, '_> {
    pub fn block_members_of(
        &mut self,
        members: Vec<(Member, Specified)>,
        block: &Qualifiers,
    ) -> Vec<Member> {
        let count = members.len();
        members
            .into_iter()
            .zip(1..)
            .map(
                |((member, stated), position)| match block.storage.is_heap() {
                    true => self.heap_member(member, block, position == count),
                    false => self.block_member(member, &stated, block, position == count),
                },
            )
            .collect()
    }

    pub fn block_member(
        &mut self,
        mut member: Member,
        stated: &Specified,
        block: &Qualifiers,
        is_last: bool,
    ) -> Member {
        let (own, span, ty) = (&mut member.qualifiers, member.span, member.ty);
        let (is_io, has) = (block.storage.is_stage_io(), |key| {
            stated.qualifiers.get(key).is_some()
        });
        let differs = |key| has(key) && stated.qualifiers.get(key) != block.get(key);
        let is_explicit = block
            .packing
            .is_some_and(|packing| !matches!(packing, Packing::Shared | Packing::Packed));
        let is_same_storage = !stated.has_storage()
            || own.storage == block.storage
            || own.storage == Storage::Uniform && block.storage == Storage::PushConstant;
        let is_reference = self
            .b
            .unit
            .types
            .is_reference(self.b.unit.types.innermost(ty));
        if !block.has(Flags::PREDECLARED) {
            self.check_name(Name {
                symbol: member.name,
                span,
            });
        }
        self.forbid(
            span,
            [
                (
                    !is_same_storage,
                    "a member cannot have another storage than its block",
                ),
                (self.holds_opaque(ty), "a block's member cannot be opaque"),
                (
                    self.holds_scalar(ty, |scalar| scalar.bits() < 8),
                    "a block's member cannot hold a type of less than 8 bits",
                ),
                (
                    self.holds(ty, |ty| self.is_cooperative(ty)),
                    "a block's member cannot hold a cooperative type",
                ),
                (
                    own.has(Flags::INTERPOLATION | Flags::AUXILIARY) && !is_io,
                    "this qualifier is for inputs and outputs",
                ),
                (
                    own.has(Flags::INVARIANT) && !is_io,
                    "only an output can be `invariant`",
                ),
                (
                    own.has(Flags::MEMORY)
                        && !is_reference
                        && self
                            .b
                            .unit
                            .types
                            .as_image(self.b.unit.types.innermost(ty))
                            .is_none()
                        && !matches!(
                            block.storage,
                            Storage::Buffer | Storage::ShaderRecord | Storage::Workgroup
                        ),
                    "a memory qualifier is for the members of a buffer",
                ),
                (
                    own.has(Flags::NON_UNIFORM),
                    "a block's member cannot be `nonuniformEXT`",
                ),
                (
                    own.packing.is_some()
                        || has(LayoutKey::Binding)
                        || has(LayoutKey::Set)
                        || own.format.is_some(),
                    "this layout goes on the block, not on a member",
                ),
                (
                    (has(LayoutKey::Offset) || has(LayoutKey::Align)) && !is_explicit,
                    "`offset` and `align` need a `std140`, `std430` or `scalar` block",
                ),
                (
                    (has(LayoutKey::XfbOffset) || has(LayoutKey::XfbStride))
                        && block.storage != Storage::Output,
                    "transform feedback is for outputs",
                ),
                (
                    has(LayoutKey::Location) && !is_io,
                    "a member has a `location` only in a block of inputs or outputs",
                ),
                (
                    differs(LayoutKey::Stream) || differs(LayoutKey::XfbBuffer),
                    "a member cannot have another stream or feedback buffer than its block",
                ),
                (
                    has(LayoutKey::Component)
                        && !has(LayoutKey::Location)
                        && block.get(LayoutKey::Location).is_none(),
                    "`component` needs a `location`",
                ),
            ],
        );
        if has(LayoutKey::Location) && is_io {
            self.require(Feature::MemberLocations, span);
        }
        (own.storage, own.packing) = (block.storage, block.packing);
        own.matrix_order = own.matrix_order.or(block.matrix_order);
        own.flags |= block.flags
            & (Flags::MEMORY
                | Flags::PATCH
                | Flags::PER_PRIMITIVE
                | Flags::PER_VIEW
                | Flags::PER_TASK
                | Flags::PRECISE);
        inherit(
            own,
            block,
            &[
                LayoutKey::Stream,
                LayoutKey::XfbBuffer,
                LayoutKey::Align,
                LayoutKey::ReferenceAlign,
            ],
        );
        if is_io && !block.has(Flags::PER_VERTEX) {
            let own = own.clone();
            let _ = self.check_flat(ty, &own, span) && self.check_component(ty, &own, span);
        }
        match self.b.unit.types.as_array(ty) {
            Some((element, Length::Implicit))
                if is_last
                    && (matches!(block.storage, Storage::Buffer | Storage::ShaderRecord)
                        || block.storage == Storage::Uniform
                            && self
                                .features
                                .enables(Extension::EXT_uniform_buffer_unsized_array)) =>
            {
                self.require_sized(element, span);
                let length = if block.storage == Storage::ShaderRecord {
                    member.qualifiers.flags |= Flags::SIZED_BY_USE;
                    RECORD_ELEMENTS.into()
                } else {
                    Length::Runtime
                };
                member.ty = self.b.unit.types.array(element, length);
            }
            _ if member.qualifiers.has(Flags::PER_VIEW)
                && self.b.name(member.name).starts_with("gl_") =>
            {
                member.ty = self.sized_by_views(ty)
            }
            _ if member.qualifiers.has(Flags::PER_VIEW) => member.ty = self.check_views(ty, span),
            _ if block.has(Flags::REFERENCE) => _ = self.require_sized(ty, span),
            _ => self.check_unsized(ty, &Qualifiers::default(), span),
        }
        member
    }

    pub fn check_views(&mut self, ty: TypeId, span: Span) -> TypeId {
        let sized = self.sized_by_views(ty);
        let is_of_views = self
            .b
            .unit
            .types
            .as_array(sized)
            .is_some_and(|(_, length)| length == self.limit("MaxMeshViewCountNV").into());
        let _ = self.forbid(
            span,
            [(
                !is_of_views,
                "`perviewNV` needs an array with an element for each view",
            )],
        ) && self.require_sized(sized, span);
        sized
    }

    /// An array that has an element for each view of a mesh shader.
    pub fn sized_by_views(&mut self, ty: TypeId) -> TypeId {
        let views = self.limit("MaxMeshViewCountNV");
        match self.b.unit.types.as_array(ty) {
            Some((element, Length::Implicit)) => self.b.unit.types.array(element, views),
            _ => ty,
        }
    }

    /// If any member has a location, each gets its own, and the block has none.
    pub fn locate_members(
        &mut self,
        block: &mut Qualifiers,
        members: &mut [Member],
        is_array: bool,
        span: Span,
    ) {
        let located = members
            .iter()
            .filter(|member| member.qualifiers.get(LayoutKey::Location).is_some())
            .count();
        let mut next = block.get(LayoutKey::Location);
        if located == 0
            || !self.forbid(
                span,
                [
                    (
                        next.is_none() && located < members.len(),
                        "either the block or each of its members needs a `location`",
                    ),
                    (
                        is_array,
                        "the members of an array of blocks cannot have locations",
                    ),
                ],
            )
        {
            return;
        }
        block.unset(LayoutKey::Location);
        for member in members {
            let location = member
                .qualifiers
                .get(LayoutKey::Location)
                .or(next)
                .unwrap_or(0);
            member.qualifiers.set(LayoutKey::Location, location);
            next = Some(location.saturating_add(self.b.unit.types.location_count(
                self.b.unit.types.of_one_view(member.ty, &member.qualifiers),
                false,
            )));
        }
    }

    /// A block's `xfb_offset` captures all its members, one after another.
    pub fn capture_members(&mut self, block: &mut Qualifiers, members: &mut [Member]) {
        let Some(mut next) = block.get(LayoutKey::XfbOffset) else {
            return;
        };
        block.unset(LayoutKey::XfbOffset);
        for member in members {
            let (size, alignment) = self.feedback_footprint(member.ty);
            let offset = member
                .qualifiers
                .get(LayoutKey::XfbOffset)
                .unwrap_or(next.next_multiple_of(alignment));
            member.qualifiers.set(LayoutKey::XfbOffset, offset);
            next = offset + size;
        }
    }

    /// Stated offsets must be aligned, and must not overlap.
    pub fn check_offsets(&mut self, id: StructId) {
        let (types, diagnostics) = (&self.b.unit.types, &mut self.b.session.diagnostics);
        let (members, block) = (&types[id].members, types[id].block.as_ref());
        let is_stated = |member: &Member| member.qualifiers.get(LayoutKey::Offset).is_some();
        let Some(packing) = block.and_then(|block| block.packing).filter(|_| {
            members.iter().any(is_stated) && !block.is_some_and(|block| block.storage.is_heap())
        }) else {
            return;
        };
        let (mut measurer, layout) = (
            Measurer::new(types),
            Layout {
                packing,
                order: MatrixOrder::Column,
            },
        );
        let mut ranges = Vec::new();
        for (member, offset) in members.iter().zip(measurer.offsets(id, layout)) {
            let layout = layout.ordered(member.qualifiers.matrix_order);
            let stated = member
                .qualifiers
                .get(LayoutKey::Offset)
                .map_or(offset, u64::from);
            let aligned = measurer.next_offset(stated, member.ty, layout);
            if aligned != stated {
                diagnostics
                    .error(
                        member.span,
                        format!("offset {stated} is not aligned for this type"),
                    )
                    .help(format!("the next that is, is {aligned}"));
            }
            ranges.push((
                stated,
                offset.saturating_add(measurer.footprint(member.ty, layout).size),
                member.span,
            ));
        }
        // Only Vulkan lets members be out of order.
        if self.features.is_vulkan() {
            ranges.sort_by_key(|range| range.0);
        }
        for pair in ranges.windows(2).filter(|pair| pair[1].0 < pair[0].1) {
            diagnostics
                .error(
                    pair[1].2,
                    "this member's offset lies in another member, or before it",
                )
                .label(pair[0].2, "the other member");
        }
    }

    /// GL_EXT_buffer_reference asks for at least the size of the block's largest scalar.
    pub fn check_reference_alignment(&mut self, id: StructId) {
        let block = &self.b.unit.types[id];
        let Some(stated) = block
            .block
            .as_ref()
            .and_then(|it| it.get(LayoutKey::ReferenceAlign))
        else {
            return;
        };
        let is_wider = block
            .members
            .iter()
            .any(|member| self.holds_scalar(member.ty, |scalar| scalar.bytes() > stated));
        self.forbid(
            block.span,
            [(
                is_wider,
                "`buffer_reference_align` cannot be less than the \
                     size of the block's largest scalar",
            )],
        );
    }
}

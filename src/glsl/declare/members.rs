//! The members of interface blocks: their qualifiers, locations and offsets.

use crate::{
    builtins::Extension,
    glsl::{
        Feature, Sema,
        declare::heaps,
        declare::variables,
        expr::cooperative,
        qualifiers::allocations,
        qualifiers::interface,
        qualifiers::placement,
        qualifiers::{DeclSpec, defaults::inherit},
        reject,
    },
    options::Limit,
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

pub fn block_members_of(
    sema: &mut Sema,
    members: Vec<(Member, DeclSpec)>,
    block: &Qualifiers,
) -> Vec<Member> {
    let count = members.len();
    members
        .into_iter()
        .zip(1..)
        .map(
            |((member, stated), position)| match block.storage.is_heap() {
                true => heaps::heap_member(sema, member, block, position == count),
                false => block_member(sema, member, &stated, block, position == count),
            },
        )
        .collect()
}

pub fn block_member(
    sema: &mut Sema,
    mut member: Member,
    stated: &DeclSpec,
    block: &Qualifiers,
    is_last: bool,
) -> Member {
    check_member(sema, &member, stated, block);
    let (own, span, ty) = (&mut member.qualifiers, member.span, member.ty);
    let is_io = block.storage.is_stage_io();
    if stated.qualifiers.get(LayoutKey::Location).is_some() && is_io {
        sema.require(Feature::MemberLocations, span);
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
        let _ = interface::check_flat(sema, ty, &own, span)
            && placement::check_component(sema, ty, &own, span);
    }
    match sema.types().as_array(ty) {
        Some((element, Length::Implicit))
            if is_last
                && (matches!(block.storage, Storage::Buffer | Storage::ShaderRecord)
                    || block.storage == Storage::Uniform
                        && sema
                            .features
                            .enables(Extension::EXT_uniform_buffer_unsized_array)) =>
        {
            sema.require_sized(element, span);
            let length = if block.storage == Storage::ShaderRecord {
                member.qualifiers.inferred.is_sized_by_use = true;
                RECORD_ELEMENTS.into()
            } else {
                Length::Runtime
            };
            member.ty = sema.b.unit.types.array(element, length);
        }
        _ if member.qualifiers.has(Flags::PER_VIEW)
            && sema.b.name(member.name).starts_with("gl_") =>
        {
            member.ty = sized_by_views(sema, ty)
        }
        _ if member.qualifiers.has(Flags::PER_VIEW) => member.ty = check_views(sema, ty, span),
        _ if block.has(Flags::REFERENCE) => _ = sema.require_sized(ty, span),
        _ => variables::check_unsized(sema, ty, &Qualifiers::default(), span),
    }
    member
}

pub fn check_views(sema: &mut Sema, ty: TypeId, span: Span) -> TypeId {
    let sized = sized_by_views(sema, ty);
    let is_of_views = sema
        .types()
        .as_array(sized)
        .is_some_and(|(_, length)| length == sema.limit(Limit::MaxMeshViewCountNv).into());
    let _ = reject! { sema, span;
        !is_of_views => "`perviewNV` needs an array with an element for each view";
    } && sema.require_sized(sized, span);
    sized
}

/// An array that has an element for each view of a mesh shader.
pub fn sized_by_views(sema: &mut Sema, ty: TypeId) -> TypeId {
    let views = sema.limit(Limit::MaxMeshViewCountNv);
    match sema.types().as_array(ty) {
        Some((element, Length::Implicit)) => sema.b.unit.types.array(element, views),
        _ => ty,
    }
}

/// If any member has a location, each gets its own, and the block has none.
pub fn locate_members(
    sema: &mut Sema,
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
        || !reject! { sema, span;
            next.is_none() && located < members.len()
                => "either the block or each of its members needs a `location`";
            is_array => "the members of an array of blocks cannot have locations";
        }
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
        next = Some(location.saturating_add(sema.types().location_count(
            sema.types().of_one_view(member.ty, &member.qualifiers),
            false,
        )));
    }
}

/// A block's `xfb_offset` captures all its members, one after another.
pub fn capture_members(sema: &mut Sema, block: &mut Qualifiers, members: &mut [Member]) {
    let Some(mut next) = block.get(LayoutKey::XfbOffset) else {
        return;
    };
    block.unset(LayoutKey::XfbOffset);
    for member in members {
        let (size, alignment) = allocations::feedback_footprint(sema, member.ty);
        let offset = member
            .qualifiers
            .get(LayoutKey::XfbOffset)
            .unwrap_or(next.next_multiple_of(alignment));
        member.qualifiers.set(LayoutKey::XfbOffset, offset);
        next = offset + size;
    }
}

/// Stated offsets must be aligned, and must not overlap.
pub fn check_offsets(sema: &mut Sema, id: StructId) {
    let (types, diagnostics) = (&sema.b.unit.types, &mut sema.b.session.diagnostics);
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
    if sema.features.is_vulkan() {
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
pub fn check_reference_alignment(sema: &mut Sema, id: StructId) {
    let block = &sema.b.unit.types[id];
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
        .any(|member| sema.holds_scalar(member.ty, |scalar| scalar.bytes() > stated));
    reject! { sema, block.span;
        is_wider
            => "`buffer_reference_align` cannot be less than the size of the block's largest \
                scalar";
    };
}

fn check_member(sema: &mut Sema, member: &Member, stated: &DeclSpec, block: &Qualifiers) {
    let (own, span, ty) = (&member.qualifiers, member.span, member.ty);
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
    let is_reference = sema.types().is_reference(sema.types().innermost(ty));
    let is_memory = matches!(
        block.storage,
        Storage::Buffer | Storage::ShaderRecord | Storage::Workgroup
    );
    if !block.inferred.is_predeclared {
        variables::check_name(
            sema,
            Name {
                symbol: member.name,
                span,
            },
        );
    }
    reject! { sema, span;
        !is_same_storage => "a member cannot have another storage than its block";
        sema.holds_opaque(ty) => "a block's member cannot be opaque";
        sema.holds_scalar(ty, |scalar| scalar.bits() < 8)
            => "a block's member cannot hold a type of less than 8 bits";
        sema.holds(ty, |ty| cooperative::is_cooperative(sema, ty))
            => "a block's member cannot hold a cooperative type";
        own.has(Flags::INTERPOLATION | Flags::AUXILIARY) && !is_io
            => "this qualifier is for inputs and outputs";
        own.has(Flags::INVARIANT) && !interface::takes_invariant(sema, block.storage)
            => "only an output can be `invariant`";
        own.has(Flags::PATCH) && !interface::takes_patch(sema, block.storage)
            => "`patch` is for the outputs of tessellation control and the inputs of \
                tessellation evaluation";
        own.has(Flags::MEMORY) && !is_reference
            && sema.types().as_image(sema.types().innermost(ty)).is_none() && !is_memory
            => "a memory qualifier is for the members of a buffer";
        own.has(Flags::NON_UNIFORM) => "a block's member cannot be `nonuniformEXT`";
        own.packing.is_some() || has(LayoutKey::Binding) || has(LayoutKey::Set)
            || own.format.is_some()
            => "this layout goes on the block, not on a member";
        has(LayoutKey::Index) || has(LayoutKey::ConstantId) || has(LayoutKey::InputAttachmentIndex)
            || stated.layout_storage.is_some()
            => "a member cannot have this layout";
        own.matrix_order.is_some() && is_io && !block.has(Flags::PER_TASK)
            => "this layout is for uniform and buffer blocks";
        (has(LayoutKey::Offset) || has(LayoutKey::Align)) && !is_explicit
            => "`offset` and `align` need a `std140`, `std430` or `scalar` block";
        (has(LayoutKey::XfbOffset) || has(LayoutKey::XfbStride)) && block.storage != Storage::Output
            => "transform feedback is for outputs";
        has(LayoutKey::Location) && !is_io
            => "a member has a `location` only in a block of inputs or outputs";
        differs(LayoutKey::Stream) || differs(LayoutKey::XfbBuffer)
            => "a member cannot have another stream or feedback buffer than its block";
        has(LayoutKey::Component) && !has(LayoutKey::Location)
            && block.get(LayoutKey::Location).is_none()
            => "`component` needs a `location`";
    };
}

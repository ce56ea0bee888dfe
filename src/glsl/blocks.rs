//! Interface blocks, and the qualifiers that later declarations inherit.

use super::{Binding, Checker, Dialect, Feature, qualifiers::Specified};
use crate::{
    builtins::Extension,
    options::{Options, Stage},
    source::Span,
    syntax::ast::{Declaration, DeclarationId, Declarator, Name},
    tree::{
        Flags, LayoutKey, Length, MatrixOrder, Member, Packing, Qualifiers, Storage, Struct,
        StructId, Type, TypeId, VariableId,
        layout::{Layout, Measurer},
    },
};

/// What `layout(…) uniform;` and its kin have said so far.
pub struct Defaults {
    uniform: Qualifiers,
    buffer: Qualifiers,
    shared: Qualifiers,
    pub output: Qualifiers,
    /// The blocks' names, which each storage has a space of its own for.
    names: rustc_hash::FxHashSet<(std::mem::Discriminant<Storage>, crate::source::Symbol)>,
    relaxes_vectors: bool,
}

impl Defaults {
    pub fn new(dialect: &Dialect, options: &Options) -> Self {
        let packed = |packing| {
            let mut qualifiers = Qualifiers::default();
            qualifiers.packing = Some(if dialect.target.is_some() {
                packing
            } else {
                Packing::Shared
            });
            qualifiers.matrix_order = Some(MatrixOrder::Column);
            qualifiers
        };
        let mut output = Qualifiers::default();
        if dialect.stage <= Stage::Geometry {
            output.set(LayoutKey::XfbBuffer, 0);
        }
        if dialect.stage == Stage::Geometry {
            output.set(LayoutKey::Stream, 0);
        }
        let (uniform, buffer, shared) = (
            packed(Packing::Std140),
            packed(Packing::Std430),
            packed(Packing::Std430),
        );
        Self {
            uniform,
            buffer,
            shared,
            output,
            names: Default::default(),
            relaxes_vectors: options.glsl.hlsl_offsets,
        }
    }

    /// A built-in output is declared before the source can choose another stream or buffer.
    pub fn start_output(&self, builtin: &mut Qualifiers) {
        self.output
            .layout()
            .iter()
            .for_each(|&(key, _)| builtin.set(key, 0));
        builtin.flags |= self.output.flags;
    }

    fn of(&mut self, storage: Storage) -> Option<&mut Qualifiers> {
        Some(match storage {
            Storage::Uniform | Storage::PushConstant => &mut self.uniform,
            Storage::Buffer | Storage::ShaderRecord => &mut self.buffer,
            Storage::Workgroup => &mut self.shared,
            Storage::Output => &mut self.output,
            _ => return None,
        })
    }
}

/// Gives `heir` the keys that it lacks.
fn inherit(heir: &mut Qualifiers, from: &Qualifiers, keys: &[LayoutKey]) {
    for &(key, value) in from.layout().iter().filter(|entry| keys.contains(&entry.0)) {
        heir.set(key, heir.get(key).unwrap_or(value));
    }
}

const OF_OUTPUTS: [LayoutKey; 2] = [LayoutKey::Stream, LayoutKey::XfbBuffer];

impl Checker<'_> {
    /// `layout(…) uniform;`
    pub(super) fn set_defaults(&mut self, specified: &Specified, span: Span) {
        self.apply_settings(specified);
        let (stated, storage) = (&specified.qualifiers, specified.qualifiers.storage);
        let is_output = storage == Storage::Output;
        let takes = |key| is_output && (OF_OUTPUTS.contains(&key) || key == LayoutKey::XfbStride);
        let is_packed = stated.packing.is_some() || stated.matrix_order.is_some();
        if stated.packing == Some(Packing::Std430) && storage == Storage::Uniform {
            self.require(Feature::Std430Uniforms, span);
        }
        let has_defaults = storage == Storage::Input || self.defaults.of(storage).is_some();
        let is_legal = self.forbid(
            span,
            [
                (
                    !has_defaults && specified.settings.is_empty() && !specified.is_spelled_mode,
                    "qualifiers without a type need `in`, `out`, `uniform`, `buffer` or `shared`",
                ),
                (
                    stated.has(!Flags::OWN_PACKING) || stated.precision != Default::default(),
                    "only a layout can be set for all that follows",
                ),
                (
                    stated.layout().iter().any(|entry| !takes(entry.0))
                        || stated.format.is_some()
                        || specified.layout_storage.is_some()
                        || is_packed && storage.is_stage_io(),
                    "this layout cannot be set for all that follows",
                ),
            ],
        );
        let Some(defaults) = self.defaults.of(storage).filter(|_| is_legal) else {
            return;
        };
        (defaults.packing, defaults.matrix_order) = (
            stated.packing.or(defaults.packing),
            stated.matrix_order.or(defaults.matrix_order),
        );
        for &(key, value) in stated
            .layout()
            .iter()
            .filter(|entry| OF_OUTPUTS.contains(&entry.0))
        {
            defaults.set(key, value);
        }
        let mut whole = stated.clone();
        inherit(&mut whole, defaults, &OF_OUTPUTS);
        self.take_feedback(TypeId::VOID, &whole, span);
    }

    /// Completes the qualifiers of a variable that is not a block.
    pub(super) fn inherit_defaults(&self, qualifiers: &mut Qualifiers) {
        if qualifiers.storage == Storage::Output {
            inherit(qualifiers, &self.defaults.output, &OF_OUTPUTS);
            qualifiers.flags |= self.defaults.output.flags;
        }
        let is_interpolated = matches!(
            (self.stage, qualifiers.storage),
            (Stage::Vertex, Storage::Output) | (Stage::Fragment, Storage::Input)
        );
        if is_interpolated
            && !qualifiers.has(Flags::INTERPOLATION | Flags::PER_VERTEX | Flags::PER_PRIMITIVE)
        {
            qualifiers.flags |= Flags::SMOOTH;
        }
    }

    pub(super) fn complete_block(&mut self, block: &mut Qualifiers) {
        if block.has(Flags::PER_TASK)
            || matches!(block.storage, Storage::PushConstant | Storage::ShaderRecord)
        {
            block.packing.get_or_insert(Packing::Std430);
            block.flags |= Flags::OWN_PACKING;
        }
        if block.storage.is_heap() {
            block.packing = Some(Packing::Scalar);
        }
        if let Some(defaults) = self.defaults.of(block.storage) {
            (block.packing, block.matrix_order) = (
                block.packing.or(defaults.packing),
                block.matrix_order.or(defaults.matrix_order),
            );
            inherit(block, defaults, &OF_OUTPUTS);
        }
        block.packing = match block.packing {
            Some(Packing::Std140) if self.defaults.relaxes_vectors => Some(Packing::Relaxed140),
            Some(Packing::Std430) if self.defaults.relaxes_vectors => Some(Packing::Relaxed430),
            other => other,
        };
    }

    pub(super) fn block(
        &mut self,
        declaration: &Declaration,
        name: Name,
        declarations: &[DeclarationId],
        instance: Option<Declarator>,
    ) {
        let (mut specified, span) = (self.specified(declaration.qualifiers), name.span);
        self.settle_storage(&mut specified, span);
        self.refuse_settings(&specified);
        let reference = specified
            .qualifiers
            .has(Flags::REFERENCE)
            .then(|| self.reference_type(name, &specified.qualifiers));
        let members = self.members(declarations);
        if !self.check_block_kind(&specified.qualifiers, span) {
            return;
        }
        let mut block = specified.qualifiers.clone();
        self.complete_block(&mut block);
        if self.b.name(name.symbol).starts_with("gl_") {
            return self.redeclare_block(name, block, members, instance);
        }
        let mut members = self.block_members_of(members, &block);
        self.locate_members(
            &mut block,
            &mut members,
            instance.is_some_and(|it| {
                self.ast[it.dimensions].len() > usize::from(self.is_arrayed(&specified.qualifiers))
            }),
            span,
        );
        self.capture_members(&mut block, &mut members);
        let definition = Struct {
            name: name.symbol,
            members,
            block: Some(block.clone()),
            span,
        };
        let id = match reference {
            Some(id) => {
                self.b.unit.types[id] = definition;
                id
            }
            None => self.b.unit.types.structs.push(definition),
        };
        self.check_offsets(id);
        self.check_reference_alignment(id);
        if block.has(Flags::BUFFER_TYPE) {
            return self.declare_buffer_type(name, id, &block, instance);
        }
        let ty = self.b.unit.types.intern(Type::Struct(id));
        let ty = instance.map_or(ty, |instance| self.dimensioned(ty, instance.dimensions));
        self.check_unsized(ty, &block, span);
        self.check_object(ty, &specified, span);
        if reference.is_none() || instance.is_some() {
            self.name_block(name, block.storage, reference.is_some());
            // A block that references point to cannot be a `BufferBlock` too.
            self.b.unit.storage_buffer_class |= reference.is_some();
            let variable =
                self.declare_block(ty, block, instance.map(|instance| instance.name), span);
            self.settle_heap(variable, &specified);
        }
    }

    fn check_block_kind(&mut self, block: &Qualifiers, span: Span) -> bool {
        match block.storage {
            Storage::Uniform if block.packing == Some(Packing::Std430) => {
                _ = self.require(Feature::Std430Uniforms, span)
            }
            Storage::Uniform => _ = self.require(Feature::UniformBlocks, span),
            Storage::Input | Storage::Output => _ = self.require(Feature::StageBlocks, span),
            Storage::Workgroup => {
                self.require(Feature::SharedBlocks, span);
                self.forbid(
                    span,
                    [(
                        self.features
                            .target
                            .is_some_and(|target| !target.has_spirv(4)),
                        "a shared block needs SPIR-V 1.4",
                    )],
                );
            }
            _ => {}
        }
        let misplaced = Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE | Flags::INVARIANT;
        self.forbid(
            span,
            [
                (
                    block.has(misplaced),
                    "this qualifier goes on a block's members",
                ),
                (
                    block.precision != Default::default(),
                    "a block has no precision",
                ),
            ],
        );
        self.forbid(
            span,
            [(
                matches!(
                    block.storage,
                    Storage::Local | Storage::Private | Storage::Constant | Storage::TaskPayload
                ),
                "a block must be global, and `uniform`, `buffer`, `in` or `out`",
            )],
        )
    }

    /// The block that a `buffer_reference` of this name points to, which may still have no members.
    pub(super) fn reference_type(&mut self, name: Name, qualifiers: &Qualifiers) -> StructId {
        if let Some(Binding::Type(ty)) = self.scopes.get(name.symbol)
            && let Type::Reference(id) = self.b.unit.types.get(ty)
            && self.b.unit.types[id].members.is_empty()
        {
            return id;
        }
        let mut block = qualifiers.clone();
        self.complete_block(&mut block);
        let id = self.b.unit.types.structs.push(Struct {
            name: name.symbol,
            members: Vec::new(),
            block: Some(block),
            span: name.span,
        });
        let ty = self.b.unit.types.intern(Type::Reference(id));
        self.declare(name, Binding::Type(ty));
        id
    }

    pub(super) fn block_members_of(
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

    pub(super) fn block_member(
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
        let is_reference = matches!(
            self.b.unit.types.get(self.b.unit.types.innermost(ty)),
            Type::Reference(_)
        );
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
                member.ty = self.b.unit.types.array(element, Length::Runtime);
            }
            _ if member.qualifiers.has(Flags::PER_VIEW)
                && self.b.name(member.name).starts_with("gl_") =>
            {
                member.ty = self.sized_by_views(ty)
            }
            _ if member.qualifiers.has(Flags::PER_VIEW) => member.ty = self.check_views(ty, span),
            _ => self.check_unsized(ty, &Qualifiers::default(), span),
        }
        member
    }

    pub(super) fn check_views(&mut self, ty: TypeId, span: Span) -> TypeId {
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
    pub(super) fn sized_by_views(&mut self, ty: TypeId) -> TypeId {
        let views = self.limit("MaxMeshViewCountNV");
        match self.b.unit.types.as_array(ty) {
            Some((element, Length::Implicit)) => self.b.unit.types.array(element, views),
            _ => ty,
        }
    }

    /// If any member has a location, each gets its own, and the block has none.
    fn locate_members(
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
    pub(super) fn capture_members(&mut self, block: &mut Qualifiers, members: &mut [Member]) {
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
    fn check_offsets(&mut self, id: StructId) {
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
    fn check_reference_alignment(&mut self, id: StructId) {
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
        self.forbid(block.span, [(is_wider, "`buffer_reference_align` cannot be less than the size of the block's largest scalar")]);
    }

    fn name_block(&mut self, name: Name, storage: Storage, is_type: bool) {
        self.check_name(name);
        let is_new = self
            .defaults
            .names
            .insert((std::mem::discriminant(&storage), name.symbol));
        let is_single = matches!(storage, Storage::PushConstant | Storage::ShaderRecord);
        let is_second = is_single
            && self
                .b
                .unit
                .globals
                .iter()
                .any(|&global| self.b.unit[global].qualifiers.storage == storage)
            && !self.features.enables(Extension::NV_push_constant_bank);
        self.forbid(
            name.span,
            [
                (!is_new, "there is a block of this name already"),
                (
                    !is_type && self.scopes.get(name.symbol).is_some(),
                    "a block cannot have the name of anything else",
                ),
                (
                    is_second,
                    "a shader can have only one block with this storage",
                ),
            ],
        );
    }

    pub(super) fn declare_block(
        &mut self,
        ty: TypeId,
        qualifiers: Qualifiers,
        instance: Option<Name>,
        span: Span,
    ) -> VariableId {
        let name = instance.unwrap_or(Name {
            symbol: self.b.session.names.empty(),
            span,
        });
        let variable = self.b.add_variable(name.symbol, ty, qualifiers, name.span);
        match (instance, self.b.unit.types.get(ty)) {
            (Some(name), _) => {
                self.check_name(name);
                self.declare(name, Binding::Variable(variable));
            }
            (None, Type::Struct(id)) => {
                for index in 0..self.b.unit.types[id].members.len() {
                    let member = &self.b.unit.types[id].members[index];
                    self.declare(
                        Name {
                            symbol: member.name,
                            span: if self.scopes.get_here(member.name).is_some() {
                                span
                            } else {
                                member.span
                            },
                        },
                        Binding::Member(variable, index as u32),
                    );
                }
            }
            _ => {}
        }
        self.add_global(variable);
        variable
    }
}

//! What the globals have taken: locations, counter offsets, feedback buffers and constant ids.

use std::{collections::BTreeMap, mem::discriminant, ops::Range};

use rustc_hash::FxHashMap;

use crate::{
    builtins::Extension,
    codes::StorageClass,
    glsl::{Checker, Sema, reject},
    options::Stage,
    source::Span,
    tree::{Flags, LayoutKey, Qualifiers, Storage, Type, TypeId, VariableId},
};

/// Past this many, a variable's locations are not checked one by one.
const CHECKED_LOCATIONS: u32 = 4096;

/// A storage, a blend index and a location.
type LocationKey = (std::mem::Discriminant<Storage>, u32, u32);

#[derive(Default)]
pub struct Allocations {
    locations: FxHashMap<LocationKey, Taken>,
    /// For each colour attachment: whether it holds floats and is signed, and who said so.
    colours: FxHashMap<u32, ((bool, bool), Span)>,
    constant_ids: FxHashMap<u32, Span>,
    /// Where the next counter of each binding goes.
    pub counter_offsets: FxHashMap<u32, u32>,
    counters: Vec<(u32, Range<u32>)>,
    pub feedback: BTreeMap<u32, FeedbackBuffer>,
    /// For each array without a size, by variable or member of one: the size that its uses call
    /// for.
    used_lengths: FxHashMap<(VariableId, Option<u32>), Usage>,
}

struct Taken {
    components: u8,
    /// Whether they are floats, their bits, and their interpolation: what all that share a location
    /// must agree on.
    kind: (Option<(bool, u32)>, Flags),
    by: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Elements(u32),
    /// It has a variable index.
    Any,
}

#[derive(Default)]
pub struct FeedbackBuffer {
    pub stride: Option<u32>,
    taken: Vec<Range<u32>>,
    alignment: u32,
}

impl FeedbackBuffer {
    pub fn suits(&self, stride: u32) -> bool {
        stride.is_multiple_of(self.alignment.max(1))
    }

    pub fn implied_stride(&self) -> u32 {
        self.taken
            .iter()
            .map(|range| range.end)
            .max()
            .unwrap_or(0)
            .next_multiple_of(self.alignment.max(1))
    }
}

impl Allocations {
    pub fn note_use(&mut self, variable: VariableId, member: Option<u32>, usage: Usage) {
        let known = self.used_lengths.entry((variable, member)).or_insert(usage);
        *known = usage.max(*known);
    }

    pub fn usage(&self, variable: VariableId, member: Option<u32>) -> Usage {
        self.used_lengths
            .get(&(variable, member))
            .copied()
            .unwrap_or(Usage::Elements(0))
    }

    pub fn used_length(&self, variable: VariableId, member: Option<u32>) -> u32 {
        if let Usage::Elements(count) = self.usage(variable, member) {
            count
        } else {
            0
        }
    }
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Allocations {
    fn take_locations(&mut self, sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) {
        let Some(first) = qualifiers.get(LayoutKey::Location) else {
            return;
        };
        let (storage, types) = (qualifiers.storage, &sema.b.unit.types);
        let is_vertex_input = (sema.stage, storage) == (Stage::Vertex, Storage::Input);
        // Desktop OpenGL lets vertex inputs alias.
        if is_vertex_input && !sema.features.is_es() && !sema.features.is_vulkan() {
            return;
        }
        let ty = types.of_one_view(ty, qualifiers);
        let vector = types
            .innermost(ty)
            .numeric()
            .filter(|(_, shape)| !shape.is_matrix() && storage.is_stage_io());
        let components = vector.map_or(4, |(scalar, shape)| {
            scalar.bits().div_ceil(32) * u32::from(shape.components())
        });
        let mask = ((1_u32 << components) - 1) << qualifiers.get(LayoutKey::Component).unwrap_or(0);
        let (space, count) = match storage {
            Storage::Input | Storage::Output => (
                storage,
                types.location_count(ty, is_vertex_input && !sema.features.is_vulkan()),
            ),
            Storage::Uniform => (storage, types.uniform_location_count(ty)),
            Storage::IncomingRayPayload => (Storage::RayPayload, 1),
            Storage::IncomingCallableData => (Storage::CallableData, 1),
            Storage::Class(StorageClass::TileImageEXT) => (storage, types.element_count(ty)),
            _ => (storage, 1),
        };
        let kind = (
            vector.map(|(scalar, _)| (scalar.is_float(), scalar.bits())),
            qualifiers.flags & ((Flags::INTERPOLATION - Flags::SMOOTH) | Flags::AUXILIARY),
        );
        for step in 0..count.min(CHECKED_LOCATIONS) {
            // A vector of three or four doubles spills into a second location.
            let mask = (if components > 4 && step % 2 == 1 {
                mask >> 4
            } else {
                mask & 15
            }) as u8;
            let key = (
                discriminant(&space),
                qualifiers.get(LayoutKey::Index).unwrap_or(0),
                first + step,
            );
            let taken = self.locations.entry(key).or_insert(Taken {
                components: 0,
                kind,
                by: span,
            });
            if taken.components & mask != 0 || taken.kind != kind {
                let problem = if taken.components & mask != 0 {
                    "is taken"
                } else {
                    "holds another type, or is interpolated otherwise"
                };
                sema.b
                    .error(span, format!("location {} {problem}", first + step))
                    .label(taken.by, "by this");
                return;
            }
            taken.components |= mask;
        }
    }

    /// A tile image reads the attachment that the output at its location writes.
    fn take_colours(&mut self, sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) {
        let types = &sema.b.unit.types;
        let texel = match (qualifiers.storage, types.get(types.innermost(ty))) {
            (Storage::Class(StorageClass::TileImageEXT), Type::Image(image)) => image.texel,
            (Storage::Output, _) if sema.features.enables(Extension::EXT_shader_tile_image) => {
                types.innermost(ty)
            }
            _ => return,
        };
        let (Some(first), Some((scalar, _))) =
            (qualifiers.get(LayoutKey::Location), texel.numeric())
        else {
            return;
        };
        let kind = (scalar.is_float(), scalar.is_signed());
        for location in first..first + types.element_count(ty).min(CHECKED_LOCATIONS) {
            let (known, by) = *self.colours.entry(location).or_insert((kind, span));
            if known != kind {
                sema.b
                    .error(span, format!("location {location} holds another type"))
                    .label(by, "by this");
                return;
            }
        }
    }

    fn place_counter(&mut self, sema: &mut Sema, id: VariableId) {
        let variable = &mut sema.b.unit.variables[id];
        let binding = variable.qualifiers.get(LayoutKey::Binding).unwrap_or(0);
        let next = self.counter_offsets.entry(binding).or_default();
        let offset = variable.qualifiers.get(LayoutKey::Offset).unwrap_or(*next);
        variable.qualifiers.set(LayoutKey::Offset, offset);
        let (ty, span) = (variable.ty, variable.span);
        *next = offset.saturating_add(sema.types().element_count(ty).saturating_mul(4));
        let range = offset..*next;
        let is_taken = self
            .counters
            .iter()
            .any(|other| other.0 == binding && overlap(&other.1, &range));
        self.counters.push((binding, range));
        sema.require_sized(ty, span);
        reject! { sema, span;
            !offset.is_multiple_of(4) => "an atomic counter's offset must be a multiple of 4";
            is_taken => "another atomic counter has this offset";
        };
    }

    pub fn take_feedback(
        &mut self,
        sema: &mut Sema,
        ty: TypeId,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        let Some(index) = qualifiers.get(LayoutKey::XfbBuffer) else {
            return;
        };
        if let Some(stride) = qualifiers.get(LayoutKey::XfbStride) {
            let earlier = *self
                .feedback
                .entry(index)
                .or_default()
                .stride
                .get_or_insert(stride);
            reject! { sema, span;
                earlier != stride => "this buffer has been given another `xfb_stride`";
            };
        }
        let Some(offset) = qualifiers.get(LayoutKey::XfbOffset) else {
            return;
        };
        let (size, alignment) = feedback_footprint(sema, ty);
        let (buffer, range) = (
            self.feedback.entry(index).or_default(),
            offset..offset + size,
        );
        let is_taken = buffer.taken.iter().any(|other| overlap(other, &range));
        buffer.taken.push(range);
        buffer.alignment = buffer.alignment.max(alignment);
        reject! { sema, span;
            sema.is_unsized(ty) => "an array that is captured needs a size";
            is_taken => "another output is captured at this `xfb_offset`";
            offset % alignment != 0
                => "`xfb_offset` must be a multiple of the size of the type's components";
        };
    }
}

impl Checker<'_, '_> {
    pub fn add_global(&mut self, id: VariableId) {
        self.sema.b.unit.globals.push(id);
        let (variable, span) = (self.sema.b.unit[id].clone(), self.sema.b.unit[id].span);
        self.shader.track_arrayed(&mut self.sema, id, span);
        let qualifiers = &variable.qualifiers;
        if let Some(earlier) = qualifiers
            .get(LayoutKey::ConstantId)
            .and_then(|id| self.allocations.constant_ids.insert(id, span))
        {
            self.sema
                .b
                .error(span, "this `constant_id` is taken")
                .label(earlier, "by this");
        }
        if self
            .types()
            .get(self.types().innermost(variable.ty))
            .is_counter()
        {
            self.allocations.place_counter(&mut self.sema, id);
        }
        let ty = if self.sema.is_arrayed(qualifiers) {
            self.types().element(variable.ty).unwrap_or(variable.ty)
        } else {
            variable.ty
        };
        self.allocations
            .take_locations(&mut self.sema, ty, qualifiers, span);
        self.allocations
            .take_colours(&mut self.sema, ty, qualifiers, span);
        self.allocations
            .take_feedback(&mut self.sema, variable.ty, qualifiers, span);
        let block = self
            .types()
            .as_struct(self.types().innermost(ty))
            .filter(|it| it.block.is_some() && qualifiers.storage.is_stage_io());
        for member in block.map(|block| block.members.clone()).unwrap_or_default() {
            self.allocations.take_locations(
                &mut self.sema,
                member.ty,
                &member.qualifiers,
                member.span,
            );
            self.allocations.take_feedback(
                &mut self.sema,
                member.ty,
                &member.qualifiers,
                member.span,
            );
        }
    }
}

/// The bytes that transform feedback captures of a type, and what they are aligned to.
pub fn feedback_footprint(sema: &Sema, ty: TypeId) -> (u32, u32) {
    let packing = crate::tree::layout::Layout {
        packing: crate::tree::Packing::DirectXStructured,
        order: Default::default(),
    };
    let footprint = crate::tree::layout::Measurer::new(&sema.b.unit.types).footprint(ty, packing);
    (
        footprint.size.min(u16::MAX.into()) as u32,
        footprint.alignment as u32,
    )
}

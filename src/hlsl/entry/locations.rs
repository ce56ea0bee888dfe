//! Gives a location to each input and output that is not a built-in.

use rustc_hash::FxHashMap;

use super::{
    EntryPoints,
    interface::{Interface, Varying},
};
use crate::{
    options::Stage,
    source::limits,
    tree::{Flags, LayoutKey, Shape, Storage, Type, TypeId},
};

/// How many components are used in each location, by location and blending index.
type Taken = FxHashMap<(u32, u32), u32>;

impl EntryPoints<'_, '_> {
    /// Whether variables share locations. What the application itself binds is never packed.
    pub(super) fn packs(&self, stage: Stage, storage: Storage) -> bool {
        self.sema.dialect.options.bindings.pack_locations
            && !matches!(
                (stage, storage),
                (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output)
            )
    }

    /// How many locations a type takes, and how many components of each.
    fn footprint_in_locations(&self, ty: TypeId) -> (u32, u32) {
        let types = &self.sema.b.unit.types;
        match types.get(ty) {
            Type::Numeric(scalar, shape) => {
                let (vectors, size) = if let Shape::Matrix { columns, rows } = shape.machine() {
                    (columns, rows)
                } else {
                    (1, shape.components())
                };
                let components = u32::from(size) * scalar.bits().div_ceil(32);
                (
                    u32::from(vectors) * components.div_ceil(4),
                    components.min(4),
                )
            }
            Type::Array(element, _) => {
                let (locations, components) = self.footprint_in_locations(element);
                (
                    locations.saturating_mul(types.part_count(ty).unwrap_or(1)),
                    components,
                )
            }
            _ => (1, 4),
        }
    }

    pub(super) fn location_count(&self, ty: TypeId) -> u32 {
        self.footprint_in_locations(ty).0
    }

    pub(super) fn assign_locations(&mut self, interface: &Interface) {
        for storage in [Storage::Input, Storage::Output] {
            let mut varyings: Vec<_> = interface
                .varyings
                .iter()
                .filter(|varying| self.sema.b.unit[varying.variable].qualifiers.storage == storage)
                .collect();
            // A hull shader's two functions give what a domain shader takes in any order.
            let is_patch = matches!(
                (interface.entry.stage, storage),
                (Stage::TessControl, Storage::Output) | (Stage::TessEvaluation, Storage::Input)
            );
            if self.sema.dialect.options.hlsl.alphabetical_locations
                || is_patch && self.sema.conventions.sorts_patch_varyings
            {
                varyings.sort_by_key(|varying| {
                    self.sema.b.name(self.sema.b.unit[varying.variable].name)
                });
            } else if is_patch {
                // To glslang, the struct of a patch's constants comes last.
                varyings.sort_by_key(|varying| {
                    storage == Storage::Input
                        && varying.is_member
                        && self.sema.b.unit[varying.variable]
                            .qualifiers
                            .has(Flags::PATCH)
                });
            }
            let are_targets =
                interface.entry.stage == Stage::Fragment && storage == Storage::Output;
            if self.sema.conventions.locations_are_all_or_none {
                self.check_all_or_none_stated(&varyings);
            }
            self.place_varyings(
                &varyings,
                are_targets,
                self.packs(interface.entry.stage, storage),
            );
        }
    }

    fn check_all_or_none_stated(&mut self, varyings: &[&Varying]) {
        let first = |is_stated| {
            varyings
                .iter()
                .find(|varying| !varying.is_decorated && varying.location.is_some() == is_stated)
                .map(|varying| self.sema.b.unit[varying.variable].span)
        };
        if let (Some(stated), Some(unstated)) = (first(true), first(false)) {
            self.sema
                .b
                .error(
                    unstated,
                    "this needs a `vk::location`, since another has one",
                )
                .label(stated, "the other one");
        }
    }

    fn fixed_location(&self, varying: &Varying, is_target: bool) -> Option<u32> {
        let names_target = |name: &str| {
            name == "SV_TARGET" || name == "COLOR" && self.sema.dialect.options.hlsl.dx9_compatible
        };
        let target = varying
            .semantic
            .as_ref()
            .filter(|semantic| is_target && names_target(&semantic.name));
        varying.location.or(target.map(|semantic| semantic.index))
    }

    fn place_varyings(&mut self, varyings: &[&Varying], are_targets: bool, packs: bool) {
        // The rows that a value was split into for packing stay in consecutive locations.
        let name = |varying: &Varying| self.sema.b.unit[varying.variable].name;
        let values = varyings.chunk_by(|first, second| packs && name(first) == name(second));
        let mut places: Vec<_> = values
            .map(|rows| (rows, self.fixed_location(rows[0], are_targets)))
            .collect();
        places.sort_by_key(|place| place.1.is_none());
        let (mut taken, mut next, mut end) = (Taken::default(), 0, 0);
        for (rows, fixed) in places {
            let (first, (each, components)) = (
                &self.sema.b.unit[rows[0].variable],
                self.footprint_in_locations(rows[0].ty),
            );
            let (span, count) = (first.span, each.saturating_mul(rows.len() as u32));
            if count as usize > limits::MEMBERS || taken.len() > limits::MEMBERS {
                self.sema.b.error(
                    span,
                    format!("an entry point can take {} locations", limits::MEMBERS),
                );
                return;
            }
            let index = first.qualifiers.get(LayoutKey::Index).unwrap_or(0);
            let alignment = rows[0]
                .ty
                .scalar()
                .map_or(1, |scalar| scalar.bits().div_ceil(32));
            let width = if packs { components } else { 4 };
            // The first free component of some locations, if the value fits there.
            let room = |first: u32| {
                let used = (first..first.saturating_add(count))
                    .filter_map(|location| taken.get(&(location, index)));
                Some(used.max().unwrap_or(&0).next_multiple_of(alignment))
                    .filter(|start| start + width <= 4)
            };
            // A value is packed among the locations in use, or goes wholly after them.
            let straddles = |first: u32| packs && first < end && first + count > end;
            let location = fixed
                .or_else(|| (next..).find(|&first| !straddles(first) && room(first).is_some()))
                .unwrap_or(next);
            let Some(start) = room(location) else {
                self.sema
                    .b
                    .error(span, format!("location {location} is already taken"));
                continue;
            };
            taken.extend(
                (location..location.saturating_add(count))
                    .map(|location| ((location, index), start + width)),
            );
            if fixed.is_none() {
                end = end.max(location + count);
                next = if packs { 0 } else { end };
            }
            for (row, number) in rows.iter().zip(0..) {
                let qualifiers = &mut self.sema.b.unit[row.variable].qualifiers;
                qualifiers.set(LayoutKey::Location, location.saturating_add(number * each));
                if width < 4 {
                    qualifiers.set(LayoutKey::Component, start);
                }
            }
        }
    }
}

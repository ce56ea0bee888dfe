//! Locations for the GLSL inputs, outputs and OpenGL uniforms that state none.
//!
//! They count up in the order of the declarations, as glslang's do, but step over those that are
//! stated.

use super::numbers::Numbers;
use crate::{
    options::{Options, Stage},
    source::Names,
    tree::{Flags, LayoutKey, Opaque, Storage, Type, TypeId, Types, Unit, Variable},
};

pub fn assign(unit: &mut Unit, names: &Names, options: &Options) {
    let Some(stage) = unit.entry_points.first().map(|entry| entry.stage) else {
        return;
    };
    let opengl = options.target.is_some_and(|target| !target.is_vulkan());
    let storages = [Storage::Input, Storage::Output]
        .into_iter()
        .chain(opengl.then_some(Storage::Uniform));
    for storage in storages {
        let count = |ty| match storage {
            Storage::Uniform => unit.types.uniform_location_count(ty),
            _ => unit.types.location_count(
                ty,
                opengl && (stage, storage) == (Stage::Vertex, Storage::Input),
            ),
        };
        let mut taken = Numbers::default();
        // `gl_FragColor` is not declared, but has a location.
        let is_colour = |it: &Variable| {
            it.qualifiers.storage == storage
                && matches!(&names[it.name], "gl_FragColor" | "gl_FragData")
        };
        for (_, colour) in unit.variables.iter().filter(|(_, it)| is_colour(it)) {
            taken.take(0, count(colour.ty));
        }
        let mut wanting = Vec::new();
        for &id in &unit.globals {
            let variable = &mut unit.variables[id];
            if variable.qualifiers.storage != storage
                || !takes_location(variable, &unit.types, names)
            {
                continue;
            }
            let by_flag = options
                .bindings
                .uniform_locations
                .iter()
                .find(|(name, _)| storage == Storage::Uniform && *name == names[variable.name]);
            let width = count(own_type(variable, stage, &unit.types));
            let members = unit
                .types
                .as_struct(unit.types.innermost(variable.ty))
                .map_or(&[][..], |it| &it.members);
            let located = members.iter().filter_map(|member| {
                Some((member.qualifiers.get(LayoutKey::Location)?, member.ty))
            });
            let by_members = located
                .map(|(location, ty)| taken.take(location, count(ty)))
                .count()
                > 0;
            match variable
                .qualifiers
                .get(LayoutKey::Location)
                .or(by_flag.map(|&(_, location)| location))
            {
                Some(location) => {
                    variable.qualifiers.set(LayoutKey::Location, location);
                    taken.take(location, width);
                }
                None if by_members => {}
                None => wanting.push((id, width)),
            }
        }
        wanting.sort_by_key(|&(id, _)| {
            unit.variables[id]
                .qualifiers
                .get(LayoutKey::Binding)
                .is_none()
        });
        let mut next = if storage == Storage::Uniform {
            options.bindings.uniform_base
        } else {
            0
        };
        for (id, width) in wanting {
            let location = taken.first_free(next, width);
            unit.variables[id]
                .qualifiers
                .set(LayoutKey::Location, location);
            next = location.saturating_add(width);
        }
    }
}

pub fn is_builtin(variable: &Variable, types: &Types, names: &Names) -> bool {
    let first_member = types
        .as_struct(types.innermost(variable.ty))
        .and_then(|it| it.members.first());
    variable.qualifiers.builtin.is_some()
        || names[variable.name].starts_with("gl_")
        || first_member.is_some_and(|member| member.qualifiers.builtin.is_some())
}

fn takes_location(variable: &Variable, types: &Types, names: &Names) -> bool {
    let has_own_memory = match types.get(types.innermost(variable.ty)) {
        Type::Struct(id) => {
            types[id].block.is_some() && variable.qualifiers.storage == Storage::Uniform
        }
        Type::Opaque(Opaque::AtomicCounter) => true,
        _ => variable.qualifiers.has(Flags::PER_TASK),
    };
    !has_own_memory && !is_builtin(variable, types, names)
}

/// The type that one vertex or primitive has of an input or an output (GLSL 4.60, 4.3.4 and 4.3.6).
pub fn own_type(variable: &Variable, stage: Stage, types: &Types) -> TypeId {
    let element = types
        .as_array(variable.ty)
        .filter(|_| variable.qualifiers.is_arrayed(stage));
    element.map_or(variable.ty, |(element, _)| element)
}

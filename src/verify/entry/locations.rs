//! "Location and Component Assignment": each input and output has a place, and none shares it.

use smallvec::SmallVec;

use super::interface::Varying;
use crate::{
    codes::{Decoration as D, StorageClass},
    ir::Id,
    options::Stage,
    verify::{
        facts::Class,
        violation::{Verdict, prohibit},
    },
};

/// Far more than any device has. Later locations are not checked for overlaps.
const TRACKED: u32 = 4096;

/// Variables share locations only within one of these.
#[derive(Clone, Copy, PartialEq)]
struct Space {
    class: StorageClass,
    is_patch: bool,
    /// Of a blend source.
    index: u32,
    stream: u32,
}

#[derive(Clone, Copy, Default)]
struct Location {
    /// A bit for each that is taken.
    components: u8,
    /// A bit for each of [`INTERPOLATIONS`] that those have.
    interpolation: u8,
}

type Taken = SmallVec<[Location; 16]>;

const INTERPOLATIONS: [D; 5] = [
    D::PerVertexKHR,
    D::Flat,
    D::NoPerspective,
    D::Sample,
    D::Centroid,
];

#[derive(Default)]
pub(super) struct Locations(SmallVec<[(Space, Taken); 2]>);

impl Locations {
    pub fn add(&mut self, whole: Varying) -> Verdict {
        let context = whole.entry.context;
        let location = whole.decorated.get(D::Location);
        let is_block = context
            .decorations
            .of(context.innermost_element(whole.ty))
            .is_block();
        // NVIDIA's task outputs are memory, and its views share their locations.
        let is_exempt = |it: Varying| it.has(D::PerTaskNV) || it.has(D::PerViewNV);
        if is_exempt(whole) || whole.members().any(is_exempt) {
            return Ok(());
        }
        prohibit! {
            location.is_none() && !is_block
                => "Location-04917", "{} needs a location", whole.name();
            location.is_some() && whole.members().any(|it| it.decorated.has(D::Location))
                => "Location-04918",
                "{} has a location, so its members cannot", whole.name();
        }
        if let Some(location) = location {
            return self.place(whole, location);
        }
        for member in whole.members() {
            let location = member.decorated.get(D::Location);
            prohibit! {
                location.is_none()
                    => "Location-04919", "{} needs a location, since its block has none",
                        member.name();
            }
            self.place(member, location.unwrap_or(0))?;
        }
        Ok(())
    }

    fn place(&mut self, varying: Varying, mut location: u32) -> Verdict {
        let component = varying.decorated.get(D::Component);
        if let Some(component) = component {
            check_component(varying, component)?;
        }
        let of_variable = varying.of_variable;
        let space = Space {
            class: varying.class,
            is_patch: varying.has(D::Patch),
            index: of_variable.get(D::Index).unwrap_or(0),
            stream: of_variable.get(D::Stream).unwrap_or(0),
        };
        let known = self.0.iter().position(|(known, _)| *known == space);
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push((space, Taken::from_buf(Default::default())));
        }
        take(
            varying,
            &mut self.0[index].1,
            varying.ty,
            &mut location,
            component.unwrap_or(0),
        )
    }
}

/// The components that a scalar or a vector takes.
fn components(varying: Varying, ty: Id) -> u32 {
    let context = varying.entry.context;
    context.components(ty).unwrap_or(1).min(4) << u32::from(context.facts(ty).is(Class::BITS64))
}

fn check_component(varying: Varying, component: u32) -> Verdict {
    let context = varying.entry.context;
    let ty = context.innermost_element(varying.ty);
    let (facts, name) = (context.facts(ty), || varying.name());
    let (is_wide, count) = (facts.is(Class::BITS64), components(varying, ty));
    let is_nested = ty != varying.ty && context.module.operand(varying.ty, 0) != ty;
    let is_input = varying.class == StorageClass::Input;
    prohibit! {
        !facts.is(Class::SCALAR | Class::VECTOR)
            => "Component-10583", "{} is no scalar or vector, and cannot have a component", name();
        is_nested && is_input
            => "Execution-10584", "{} is an array of arrays, and cannot have a component", name();
        is_nested
            => "Execution-10585", "{} is an array of arrays, and cannot have a component", name();
        component > 3 => "Component-04920", "the component of {} is past 3", name();
        count > 4
            => "Component-07703", "{} takes two locations, and cannot have a component", name();
        is_wide && component % 2 == 1
            => "Component-04923", "{} has 64 bits, and needs an even component", name();
        is_wide && component + count > 4
            => "Component-04922", "{} runs past the end of its location", name();
        component + count > 4 => "Component-04921", "{} runs past the end of its location", name();
    }
    Ok(())
}

/// Marks what a value of type `ty` takes from `location` on, and moves that past it.
fn take(
    varying: Varying,
    taken: &mut Taken,
    ty: Id,
    location: &mut u32,
    component: u32,
) -> Verdict {
    let (context, module) = (varying.entry.context, varying.entry.context.module);
    let facts = context.facts(ty);
    if facts.is(Class::STRUCT | Class::ARRAY | Class::MATRIX) {
        for index in 0..module.part_count(ty).unwrap_or(1) {
            let start = *location;
            let Some(part) = module
                .part_type(ty, index as usize)
                .filter(|_| start < TRACKED)
            else {
                break;
            };
            take(varying, taken, part, location, component)?;
            if *location == start && !facts.is(Class::STRUCT) {
                break;
            }
        }
        return Ok(());
    }
    let interpolation = match (varying.entry.stage, varying.class) {
        (Stage::Fragment, StorageClass::Input) => {
            (INTERPOLATIONS.iter()).fold(0, |bits, &it| bits << 1 | u8::from(varying.has(it)))
        }
        _ => 0,
    };
    let mut mask = ((1_u32 << components(varying, ty)) - 1) << component;
    while mask != 0 && *location < TRACKED {
        let at = *location as usize;
        if at >= taken.len() {
            taken.resize(at + 1, Location::default());
        }
        let overlaps = u32::from(taken[at].components) & mask != 0;
        prohibit! {
            overlaps && varying.class == StorageClass::Input => "OpEntryPoint-08721",
                "{} shares location {at} with another input", varying.name();
            overlaps => "OpEntryPoint-08722", "{} shares location {at} with another output",
                varying.name();
            taken[at].components != 0 && taken[at].interpolation != interpolation => "Input-10604",
                "{} shares location {at} with an input that is interpolated otherwise",
                varying.name();
        }
        taken[at].components |= mask as u8 & 0xf;
        taken[at].interpolation = interpolation;
        (mask, *location) = (mask >> 4, *location + 1);
    }
    Ok(())
}

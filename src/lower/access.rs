//! Reads and writes places.

use super::{
    Ids, Lowering, Operands,
    memory::Access,
    place::{Base, Place},
};
use crate::{
    codes::{Op, StorageClass},
    ir::{self, Id},
    tree::{Flags, Shape, Swizzle, Type, VariableId},
};

impl Lowering<'_> {
    /// The address of a place, before its swizzle.
    pub(super) fn pointer(&mut self, place: &Place) -> Id {
        let (base, pointee) = match place.base {
            Base::Pointer(pointer) if place.indices.is_empty() => return pointer,
            Base::Pointer(pointer) => (pointer, self.stored_type(place.ty, place.layout)),
            Base::Descriptor(variable) => (
                self.definition(variable).id(),
                self.descriptor_type(place.ty),
            ),
            Base::Heap { start, ty } => return self.heap_pointer(start, ty, &place.indices),
            Base::Texel(_) => {
                let value = self.load(place);
                let copy = self.spill(value, place.ty);
                return self.pointer(&copy);
            }
        };
        if place.indices.is_empty() {
            return base;
        }
        let ty = self.module.pointer_type(place.class, pointee);
        let operands: Operands = [base]
            .iter()
            .chain(&place.indices)
            .map(|&id| id.into())
            .collect();
        let pointer = self.plain(Op::AccessChain, Some(ty), &operands);
        self.module[pointer].flags.set(
            ir::Flags::NON_UNIFORM,
            place.flags.contains(Flags::NON_UNIFORM),
        );
        pointer
    }

    pub(super) fn load(&mut self, place: &Place) -> Id {
        let value = match place.base {
            _ if place.strided_column.is_some() => {
                let parts: Ids = self
                    .component_places(place)
                    .iter()
                    .map(|part| self.load(part))
                    .collect();
                let ty = self.ty(place.ty);
                self.compose(ty, &parts)
            }
            Base::Heap { .. } if self.unit.types.contains_resource(place.ty) => {
                self.load_descriptors(place)
            }
            Base::Pointer(_) | Base::Heap { .. } => {
                let stored = self.load_stored(place);
                let value = self.change_layout(stored, place.ty, place.layout, None);
                // A callee may have written it through a pointer.
                if place.flags.is_empty() {
                    value
                } else {
                    self.qualified(value, place.ty, place.flags)
                }
            }
            Base::Descriptor(variable) => self.handle(place, variable),
            Base::Texel(texel) => {
                let (whole, ty) = (self.read_texel(texel), self.ty(place.ty));
                place.indices.first().map_or(whole, |&index| {
                    self.op(Op::VectorExtractDynamic, ty, &[whole, index])
                })
            }
        };
        place
            .swizzle
            .map_or(value, |swizzle| self.swizzle(value, place.ty, swizzle))
    }

    /// Each component of a vector, before its swizzle.
    fn component_places(&mut self, place: &Place) -> Vec<Place> {
        let whole = Place {
            swizzle: None,
            ..place.clone()
        };
        (0..place.ty.shape().map_or(0, Shape::components))
            .map(|component| self.component_place(whole.clone(), component))
            .collect()
    }

    /// The value as its layout has it.
    pub(super) fn load_stored(&mut self, place: &Place) -> Id {
        let (pointer, ty) = (
            self.pointer(place),
            self.stored_type(place.ty, place.layout),
        );
        let mut operands = self.memory_operands(place, Access::Read);
        if operands.is_empty() {
            return self.emit(Op::Load, ty, &[pointer.into()]);
        }
        operands.insert(0, pointer.into());
        self.emit(Op::Load, ty, &operands)
    }

    fn handle(&mut self, place: &Place, variable: VariableId) -> Id {
        let ty = self.ty(place.ty);
        let parts: Ids = match self.unit.types.get(place.ty) {
            Type::Buffer(buffer) if buffer.counter.is_none() => return self.pointer(place),
            Type::Buffer(_) => {
                let counter = match self.unit[variable].counter {
                    Some(counter) => {
                        let ty = (0..place.indices.len())
                            .fold(self.unit[counter].ty, |ty, _| self.unit.types.part(ty, 0));
                        let whole = self.variable_place(counter);
                        self.pointer(&Place {
                            indices: place.indices.clone(),
                            ty,
                            flags: place.flags,
                            ..whole
                        })
                    }
                    None => self
                        .module
                        .undef(self.module.part_type(ty, 1).unwrap_or(ty)),
                };
                [self.pointer(place), counter][..].into()
            }
            _ => (0..self.listed_count(place.ty))
                .map(|index| {
                    let index = self.module.uint(index);
                    let element = self.element_place(place.clone(), index);
                    self.handle(&element, variable)
                })
                .collect(),
        };
        self.compose(ty, &parts)
    }

    pub(super) fn store(&mut self, place: &Place, value: Id) {
        match (place.base, place.swizzle) {
            (Base::Texel(texel), None) if place.indices.is_empty() => {
                self.write_texel(texel, value)
            }
            (Base::Texel(texel), _) => {
                let old = self.read_texel(texel);
                let whole = self.spill(old, texel.ty());
                self.store(
                    &Place {
                        base: whole.base,
                        class: whole.class,
                        ..place.clone()
                    },
                    value,
                );
                let new = self.load(&whole);
                self.write_texel(texel, new);
            }
            (_, Some(swizzle)) => self.store_swizzled(
                Place {
                    swizzle: None,
                    ..place.clone()
                },
                swizzle,
                value,
            ),
            (_, None) if place.strided_column.is_some() => {
                for (part, index) in self.component_places(place).iter().zip(0..) {
                    let component = self.extract(value, index);
                    self.store(part, component);
                }
            }
            (_, None) => {
                let stored = self.change_layout(value, place.ty, None, place.layout);
                self.store_stored(place, stored);
            }
        }
    }

    pub(super) fn store_stored(&mut self, place: &Place, stored: Id) {
        let stored = self.qualified_for(place, stored);
        let mut operands = Operands::new();
        operands.push(self.pointer(place).into());
        operands.push(stored.into());
        operands.extend(self.memory_operands(place, Access::Write));
        self.plain(Op::Store, None, &operands);
    }

    fn store_swizzled(&mut self, whole: Place, swizzle: Swizzle, value: Id) {
        let components = swizzle.components();
        let size = if let Some(Shape::Vector(size)) = whole.ty.shape() {
            size
        } else {
            0
        };
        let is_whole = components.len() == usize::from(size);
        // Another invocation may own the other components of shared memory, so they are not
        // touched.
        let is_parameter = matches!(whole.base, Base::Pointer(root) if self.module[root].op == Op::FunctionParameter);
        let is_own = matches!(whole.class, StorageClass::Function | StorageClass::Private)
            && !(is_parameter && self.usage.passes_shared_places);
        if !is_whole && (size == 0 || !is_own) {
            for (&component, index) in components.iter().zip(0..) {
                let (part, place) = (
                    self.extract(value, index),
                    self.component_place(whole.clone(), component),
                );
                self.store(&place, part);
            }
            return;
        }
        let old = if is_whole { value } else { self.load(&whole) };
        let source = |component: u8| {
            components
                .iter()
                .position(|&written| written == component)
                .map_or(component.into(), |at| u32::from(size) + at as u32)
        };
        let operands: Operands = [old.into(), value.into()]
            .into_iter()
            .chain((0..size).map(|component| source(component).into()))
            .collect();
        let ty = self.ty(whole.ty);
        let new = self.emit(Op::VectorShuffle, ty, &operands);
        self.store(&whole, new);
    }
}

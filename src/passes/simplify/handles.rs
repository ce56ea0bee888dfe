//! Takes aggregates of resource handles apart, since Vulkan has only one handle at a time.
//!
//! What is left of a choice between handles is a phi, for the pass on choices.

use smallvec::smallvec;

use super::{Simplifier, composites::Operands};
use crate::{
    codes::{Op, StorageClass},
    ir::{Exit, Id, If, Operand},
    passes::{constants, place},
};

impl Simplifier<'_> {
    pub(super) fn handle(&mut self, id: Id) -> Option<Id> {
        match self.module[id].op {
            Op::CompositeExtract | Op::VectorExtractDynamic => {
                let whole = self.module.operand(id, 0);
                if !self
                    .opaque
                    .holds_handle(self.module, self.module.type_of(whole))
                {
                    return None;
                }
                self.load_part(id, whole)
                    .or_else(|| self.choose_element(id, whole))
            }
            Op::ImageTexelPointer => {
                let [image] = self.made_by(self.module.operand(id, 0), Op::Load)?;
                if self.module[image].op == Op::UntypedAccessChainKHR {
                    self.point_into_heap(id, image);
                    return None;
                }
                self.module
                    .pointer(self.module.type_of(image))
                    .filter(|(class, _)| class.holds_descriptors())?;
                self.module.operands_mut(id)[0] = image.into();
                None
            }
            Op::Select
                if self
                    .opaque
                    .holds_handle(self.module, self.module.type_of(id)) =>
            {
                self.choose(id)
            }
            _ => None,
        }
    }

    /// A texel of an image in a descriptor heap, whose address has no type.
    fn point_into_heap(&mut self, id: Id, address: Id) {
        let module = &mut *self.module;
        let mut operands = vec![module.type_of(module.operand(id, 0)).into(), address.into()];
        operands.extend_from_slice(&module.operands(id)[1..]);
        module.rewrite(id, Op::UntypedImageTexelPointerEXT, &operands);
        let class = StorageClass::Image.0.into();
        module[id].ty = Some(module.intern(Op::TypeUntypedPointerKHR, None, &[class]));
    }

    /// Loads one of an array of descriptors, and not the array.
    fn load_part(&mut self, id: Id, whole: Id) -> Option<Id> {
        let [array] = self.made_by(whole, Op::Load)?;
        let class = StorageClass::UniformConstant;
        self.module
            .pointer(self.module.type_of(array))
            .filter(|pointer| pointer.0 == class)?;
        let mut operands = Operands::from_slice(self.module.operands(id));
        operands[0] = array.into();
        let pointer = self.part_pointer(class, operands, id);
        Some(self.emit(Op::Load, self.module.type_of(id), &[pointer.into()], id))
    }

    /// An access chain to a part of `like`'s type, from a pointer and the indices of an extract.
    pub(super) fn part_pointer(
        &mut self,
        class: StorageClass,
        mut operands: Operands,
        like: Id,
    ) -> Id {
        for operand in &mut operands {
            if let Operand::Literal(index) = *operand {
                *operand = self.module.uint(index).into();
            }
        }
        let ty = self.module.pointer_type(class, self.module.type_of(like));
        self.emit(Op::AccessChain, ty, &operands, like)
    }

    /// Indexes a list of handles from one array by comparing the index with each of its values.
    fn choose_element(&mut self, id: Id, whole: Id) -> Option<Id> {
        let [_, index] = self.made_by(id, Op::VectorExtractDynamic)?;
        if !matches!(
            self.module[whole].op,
            Op::CompositeConstruct | Op::CompositeInsert
        ) {
            return None;
        }
        let elements = self.elements(whole, id)?;
        let variable = |handle: Id| {
            place::root(
                self.module,
                self.made_by(handle, Op::Load)
                    .map_or(handle, |[pointer]| pointer),
            )
        };
        if elements
            .iter()
            .any(|&element| variable(element) != variable(elements[0]))
        {
            // It is left for the pass that dispatches, as a plain list.
            let parts: Operands = elements.into_iter().map(Operand::Id).collect();
            let list = self.emit(
                Op::CompositeConstruct,
                self.module.type_of(whole),
                &parts,
                id,
            );
            return self.rewrite(id, Op::VectorExtractDynamic, &[list.into(), index.into()]);
        }
        let (ty, bool_type) = (self.module.type_of(id), self.module.bool_type());
        let mut chosen = *elements.first()?;
        for (&element, position) in elements.iter().zip(0..).skip(1) {
            let constant = constants::splat(self.module, self.module.type_of(index), position);
            let is_it = self.emit(Op::IEqual, bool_type, &[index.into(), constant.into()], id);

            chosen = self.emit(
                Op::Select,
                ty,
                &[is_it.into(), element.into(), chosen.into()],
                id,
            );
        }
        Some(chosen)
    }

    fn elements(&mut self, mut list: Id, like: Id) -> Option<Vec<Id>> {
        let mut inserted = vec![None; self.module.part_count(self.module.type_of(list))? as usize];
        while self.module[list].op == Op::CompositeInsert
            && let &[
                Operand::Id(element),
                Operand::Id(rest),
                Operand::Literal(position),
            ] = self.module.operands(list)
        {
            inserted[position as usize].get_or_insert(element);
            list = rest;
        }
        inserted
            .into_iter()
            .zip(0..)
            .map(|(element, position)| element.or_else(|| self.extract(list, position, like)))
            .collect()
    }

    fn choose(&mut self, id: Id) -> Option<Id> {
        let [condition, a, b] = self.made_by(id, Op::Select)?;
        let ty = self.module.type_of(id);
        if self.module.is_constant(condition) || a == b {
            return None;
        }
        let Some(count) = self.module.part_count(ty) else {
            let phi = self.module.phi(ty);
            self.module[phi].span = self.module[id].span;
            self.scopes.define(phi);
            self.nodes.push(If::exits(
                condition,
                Exit::Yield(smallvec![a]),
                Exit::Yield(smallvec![b]),
                smallvec![phi],
            ));
            return Some(phi);
        };
        let parts = (0..count).map(|index| {
            let (a, b) = (self.extract(a, index, id)?, self.extract(b, index, id)?);
            Some(
                self.emit(
                    Op::Select,
                    self.module.type_of(a),
                    &[condition.into(), a.into(), b.into()],
                    id,
                )
                .into(),
            )
        });
        let parts: Operands = parts.collect::<Option<_>>()?;
        Some(self.emit(Op::CompositeConstruct, ty, &parts, id))
    }
}

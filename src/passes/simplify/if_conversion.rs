//! If-conversion: turns a small branch of speculatable instructions into selects.

use super::Simplifier;
use crate::{
    codes::{Op, SelectionControl, StorageClass},
    ir::{Exit, Id, If, Joins, Node, Values},
    passes::{
        constants,
        effects::{Effect, Memory},
        place::Place,
    },
};

/// The most instructions that run needlessly when a branch becomes a select.
const MAX_SPECULATED: usize = 6;

impl Simplifier<'_> {
    pub(super) fn can_flatten(&self, branch: &If) -> bool {
        let module = &*self.module;
        let arms = [&branch.then, &branch.otherwise];
        let is_selectable = |&phi: &Id| {
            constants::scalar_of(module, module.type_of(phi)).is_some()
                && module[module.type_of(phi)].op != Op::TypeMatrix
        };
        branch.control & SelectionControl::DontFlatten.0 == 0
            && arms.iter().all(|arm| matches!(arm.exit, Exit::Yield(_)))
            && arms[0].nodes.len() + arms[1].nodes.len() <= MAX_SPECULATED
            && arms
                .iter()
                .flat_map(|arm| &arm.nodes)
                .all(|node| matches!(*node, Node::Inst(id) if self.can_speculate(id)))
            && branch.results.iter().all(is_selectable)
    }

    fn can_speculate(&self, id: Id) -> bool {
        let module = &*self.module;
        if module[id].op != Op::Load {
            return self.effects.of(module, id) == Effect::Speculatable;
        }
        // A descriptor that the branch guards need not be bound, and an index may be out of range.
        let place = Place::of(module, module.operand(id, 0));
        self.effects.accessed(module, id) == Memory::ReadOnly
            && matches!(
                module.global_class(place.root),
                Some(StorageClass::Input | StorageClass::PushConstant)
            )
            && place.indices.iter().all(|&index| module.is_constant(index))
    }

    /// Runs both arms, and selects each result.
    pub(super) fn flatten(&mut self, branch: If) {
        let [then, otherwise] = [branch.then, branch.otherwise].map(|mut arm| {
            self.sequence(&mut arm, Joins::default());
            arm.exit
                .inputs_mut()
                .map(|value| self.replaced.resolve(*value))
                .collect::<Values>()
        });
        for ((phi, a), b) in branch.results.into_iter().zip(then).zip(otherwise) {
            let mut condition = branch.condition;
            // Before 1.4, a select of vectors takes a condition for each component.
            if let Some(size) = self
                .module
                .part_count(self.module.type_of(phi))
                .filter(|_| !self.module.target.has_spirv(4))
            {
                let ty = self
                    .module
                    .vector_type(self.module.type_of(condition), size);
                condition = self.emit(
                    Op::CompositeConstruct,
                    ty,
                    &vec![condition.into(); size as usize],
                    phi,
                );
            }
            self.module
                .rewrite(phi, Op::Select, &[condition.into(), a.into(), b.into()]);
            self.inst(phi);
        }
    }
}

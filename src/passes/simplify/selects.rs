//! Folds an operation on a choice of two constants into the choice: `step(0, x) * 2 - 1` is one
//! select of -1 and 1.

use super::Simplifier;
use crate::{
    codes::{Glsl450, Op},
    ir::Id,
    passes::constants,
};

/// Whether each component of its result comes from the same components of its operands.
fn is_componentwise(op: Op) -> bool {
    (Op::ConvertFToU..=Op::FConvert).contains(&op)
        || (Op::SNegate..=Op::VectorTimesScalar).contains(&op)
        || (Op::IEqual..=Op::Not).contains(&op)
}

impl Simplifier<'_> {
    pub(super) fn fold_into_select(&mut self, id: Id) -> Option<Id> {
        let module = &*self.module;
        if !is_componentwise(module[id].op) {
            return None;
        }
        let choice = {
            let mut variables = module.id_operands(id).filter(|&it| !module.is_constant(it));
            variables.next().filter(|_| variables.next().is_none())?
        };
        let sides = self.constant_sides(choice)?;
        let [from, to] = [choice, id].map(|it| self.module.part_count(self.module.type_of(it)));
        if from != to || !self.may_compute(id) {
            return None;
        }
        let [then, otherwise] = sides.map(|side| {
            constants::evaluate(self.module, id, |it| if it == choice { side } else { it })
        });
        let (then, otherwise) = then.zip(otherwise)?;
        let operands = [self.condition_of(choice), then, otherwise];
        self.rewrite(id, Op::Select, &operands.map(Into::into));
        self.algebra(id)
    }

    fn constant_sides(&mut self, choice: Id) -> Option<[Id; 2]> {
        if self.module.glsl450(choice) == Some(Glsl450::Step) {
            let ty = self.module.type_of(choice);
            let one = constants::scalar_of(self.module, ty)?.encode(super::algebra::ONE);
            return Some([0, one.0].map(|bits| constants::splat(self.module, ty, bits)));
        }
        let [_, then, otherwise] = self.made_by(choice, Op::Select)?;
        Some([then, otherwise]).filter(|sides| sides.iter().all(|&it| self.module.is_constant(it)))
    }

    fn condition_of(&mut self, choice: Id) -> Id {
        if self.module[choice].op == Op::Select {
            return self.module.operand(choice, 0);
        }
        let (edge, x) = (
            self.module.operands(choice)[2],
            self.module.operands(choice)[3],
        );
        let (size, bool) = (
            self.module.part_count(self.module.type_of(choice)),
            self.module.bool_type(),
        );
        let ty = size.map_or(bool, |size| self.module.vector_type(bool, size));
        self.emit(Op::FOrdLessThan, ty, &[x, edge], choice)
    }
}

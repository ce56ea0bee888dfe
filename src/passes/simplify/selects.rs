//! Folds an operation on a choice of two constants into the choice: `step(0, x) * 2 - 1` is one
//! select of -1 and 1. So is a product of steps, by all their conditions.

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
        let size = |value| module.part_count(module.type_of(value));
        let variables = module.id_operands(id).filter(|&it| !module.is_constant(it));
        let mut choices = variables.map(|it| {
            let may_be_choice = matches!(module[it].op, Op::Select | Op::ExtInst);
            (may_be_choice && size(it) == size(id)).then_some(it)
        });
        let found = (choices.next()??, choices.next(), choices.next());
        drop(choices);
        let operands = match found {
            _ if !self.may_compute(id) => return None,
            (choice, None, _) => self.over_one_choice(id, choice)?,
            (first, Some(second), None) => self.over_two_choices(id, [first, second?])?,
            _ => return None,
        };
        self.rewrite(id, Op::Select, &operands.map(Into::into));
        self.algebra(id)
    }

    /// The operands of the select that `id` is.
    fn over_one_choice(&mut self, id: Id, choice: Id) -> Option<[Id; 3]> {
        let [then, otherwise] = self.constant_sides(choice)?.map(|side| {
            constants::evaluate(self.module, id, |it| if it == choice { side } else { it })
        });
        let (then, otherwise) = then.zip(otherwise)?;
        Some([self.condition_of(choice), then, otherwise])
    }

    /// The same, if three of the four outcomes are equal.
    fn over_two_choices(&mut self, id: Id, [first, second]: [Id; 2]) -> Option<[Id; 3]> {
        if first == second {
            return self.over_one_choice(id, first);
        }
        let sides = [self.constant_sides(first)?, self.constant_sides(second)?];
        let ways = [[0, 0], [0, 1], [1, 0], [1, 1]];
        let outcomes = ways.map(|[a, b]| {
            constants::evaluate(self.module, id, |it| match it {
                _ if it == first => sides[0][a],
                _ if it == second => sides[1][b],
                _ => it,
            })
        });
        let count = |outcome| outcomes.iter().filter(|&&it| it == outcome).count();
        let common = outcomes.into_iter().find(|&it| count(it) == 3)?;
        let odd = outcomes.iter().position(|&it| it != common)?;
        let (common, exception) = (common?, outcomes[odd]?);
        let [left, mut right] = [first, second].map(|it| self.condition_of(it));
        let ty = self.module[left]
            .ty
            .filter(|&ty| ty == self.module.type_of(right))?;
        let [a, b] = ways[odd];
        if a != b {
            right = self.emit(Op::LogicalNot, ty, &[right.into()], id);
        }
        let (op, then, otherwise) = match a {
            0 => (Op::LogicalAnd, exception, common),
            _ => (Op::LogicalOr, common, exception),
        };
        let condition = self.emit(op, ty, &[left.into(), right.into()], id);
        Some([condition, then, otherwise])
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

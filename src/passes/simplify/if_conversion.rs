//! If-conversion: turns a small branch of speculatable instructions into selects.

use super::Simplifier;
use crate::{
    codes::{Op, SelectionControl},
    ir::{Exit, Id, If, Joins, Node, Values},
    passes::{constants, speculation},
};

/// The most scalar operations that run needlessly when a branch becomes a select. A driver, which
/// knows what is uniform, can still convert a larger one.
const MAX_SPECULATED: usize = 6;

/// The most instructions, with those that cost nothing.
const MAX_INSTRUCTIONS: usize = 16;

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
            && arms[0].nodes.len() + arms[1].nodes.len() <= MAX_INSTRUCTIONS
            && branch.results.iter().all(is_selectable)
            && (arms.iter().flat_map(|arm| &arm.nodes))
                .map(|node| self.cost_of_speculating(node))
                .sum::<Option<usize>>()
                .is_some_and(|cost| cost <= MAX_SPECULATED)
    }

    /// None if it must not run needlessly.
    fn cost_of_speculating(&self, node: &Node) -> Option<usize> {
        let &Node::Inst(id) = node else {
            return None;
        };
        let is_bound = self.buffers.at(self.buffers.here());
        speculation::is_safe(self.module, self.effects, id, is_bound)
            .then(|| speculation::cost(self.module, self.effects, id))
    }

    /// Moves the test that comes right before the nodes from `start` on to after them. A condition
    /// is kept in a flag, which other arithmetic overwrites.
    fn delay_test(&mut self, condition: Id, start: usize) {
        let module = &*self.module;
        let is_read_by = |nodes: &[Node], value| {
            nodes.iter().any(|node| match *node {
                Node::Inst(id) => module.id_operands(id).any(|it| it == value),
                _ => true,
            })
        };
        let (before, speculated) = self.nodes.split_at(start);
        let is_of_test = |&position: &usize| {
            matches!(before[position], Node::Inst(id)
                if (id == condition || is_read_by(&before[position + 1..], id))
                    && !is_read_by(speculated, id)
                    && speculation::is_arithmetic(module, self.effects, id))
        };
        let test = (0..start).rev().take(MAX_SPECULATED).take_while(is_of_test);
        let length = test.count();
        self.nodes[start - length..].rotate_left(length);
    }

    /// Runs both arms, and selects each result.
    pub(super) fn flatten(&mut self, branch: If) {
        let start = self.nodes.len();
        let [then, otherwise] = [branch.then, branch.otherwise].map(|mut arm| {
            self.sequence(&mut arm, Joins::default());
            arm.exit
                .inputs_mut()
                .map(|value| self.replaced.resolve(*value))
                .collect::<Values>()
        });
        self.delay_test(branch.condition, start);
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

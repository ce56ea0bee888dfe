//! Blocks, the branches between them, and phis. A phi that only one value reaches is that value.

use smallvec::SmallVec;

use super::{Section, Writer};
use crate::{
    codes::Op,
    ir::{Id, Loop, Operand},
};

/// A block that is still to be written, and the branches to it so far.
pub struct Target {
    pub label: u32,
    /// For each branch, the block that it leaves and then its values.
    pub edges: SmallVec<[u32; 6]>,
}

/// A place in [`State::targets`].
pub type TargetId = usize;

#[derive(Default)]
pub struct State<'a> {
    pub targets: Vec<Target>,
    /// The block being written, or 0 after a terminator.
    pub label: u32,
    pub is_merge: bool,
    /// The loop whose header this block is, with its merge and continue targets.
    pub header_of: Option<(&'a Loop, TargetId, TargetId)>,
    /// For each open loop, where its `OpLoopMerge` names the continue target.
    pub continue_operands: Vec<usize>,
}

impl Writer<'_> {
    pub(super) fn target(&mut self) -> TargetId {
        let label = self.fresh();
        self.blocks.targets.push(Target {
            label,
            edges: SmallVec::new(),
        });
        self.blocks.targets.len() - 1
    }

    /// Records a branch from this block, and returns the label that it names.
    pub(super) fn edge(&mut self, target: TargetId, values: &[Id]) -> u32 {
        self.blocks.targets[target].edges.push(self.blocks.label);
        for &value in values {
            self.note_use(value);
            self.blocks.targets[target]
                .edges
                .push(self.numbers[value.index()]);
        }
        self.blocks.targets[target].label
    }

    pub(super) fn jump(&mut self, target: TargetId, values: &[Id]) {
        if self
            .blocks
            .header_of
            .is_some_and(|(_, merge, continuing)| target != merge && target != continuing)
        {
            self.leave_header();
        }
        let label = self.edge(target, values);
        self.end_block(Op::Branch, &[label]);
    }

    /// Starts the topmost target's block. Returns whether any branch reaches it.
    pub(super) fn enter(&mut self, params: &[Id]) -> bool {
        let Some(Target { label, edges }) = self.blocks.targets.pop() else {
            return false;
        };
        self.begin_block(label);
        if edges.is_empty() {
            return false;
        }
        for (index, &param) in params.iter().enumerate() {
            let incoming = edges
                .chunks(params.len() + 1)
                .map(|edge| [edge[index + 1], edge[0]]);
            if incoming.clone().all(|[value, _]| value == edges[index + 1]) {
                self.numbers[param.index()] = edges[index + 1];
            } else {
                self.phi(param, incoming.flatten());
            }
        }
        true
    }

    pub(super) fn merge(&mut self, results: &[Id]) {
        if self.enter(results) {
            self.blocks.is_merge = true;
        } else {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    pub(super) fn phi(&mut self, id: Id, incoming: impl IntoIterator<Item = u32>) {
        let operands: SmallVec<[Operand; 8]> = incoming.into_iter().map(Operand::Literal).collect();
        let number = self.define(id);
        self.instruction(Section::Code, id, Some(number), &operands);
    }

    pub(super) fn alias(&mut self, params: &[Id], values: &[Id]) {
        for (&param, &value) in params.iter().zip(values) {
            self.numbers[param.index()] = self.number(value);
        }
    }

    pub(super) fn begin_block(&mut self, label: u32) {
        self.code(Op::Label, &[label]);
        (self.blocks.label, self.blocks.is_merge) = (label, false);
        self.lines.forget();
        self.debug.forget();
    }

    /// A loop's header holds the start of its body, but cannot end in a second merge or a return.
    pub(super) fn leave_header(&mut self) {
        if self.blocks.header_of.is_some() {
            let label = self.fresh();
            self.end_block(Op::Branch, &[label]);
            self.begin_block(label);
        }
    }

    pub(super) fn terminate(&mut self, op: Op, operands: &[u32]) {
        self.leave_header();
        self.end_block(op, operands);
    }

    pub(super) fn end_block(&mut self, op: Op, operands: &[u32]) {
        if let Some((repeat, merge, continuing)) = self.blocks.header_of.take() {
            let mut operands = [merge, continuing]
                .map(|target| self.blocks.targets[target].label)
                .to_vec();
            operands.extend(
                repeat
                    .control
                    .iter()
                    .filter_map(|operand| operand.literal()),
            );
            operands.resize(operands.len().max(3), 0);
            self.features.loop_control(operands[2]);
            let start = self.section(Section::Code).len();
            self.blocks.continue_operands.push(start + 2);
            self.code(Op::LoopMerge, &operands);
        }
        self.code(op, operands);
        self.blocks.label = 0;
    }
}

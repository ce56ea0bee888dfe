//! Writes a function: its regions, as SPIR-V's structured control flow.
//!
//! What no branch reaches is not written, but for the merge blocks and continue targets that a
//! header must name.

use smallvec::SmallVec;

use super::{Section, Writer, blocks::TargetId};
use crate::{
    codes::Op,
    ir::{Exit, Function, Id, If, Loop, Node, Region, Switch},
    options::Optimisation,
    source::limits,
};

/// Where the exits of a region go.
#[derive(Clone, Copy, Default)]
struct Exits {
    next: TargetId,
    leave: TargetId,
    repeat: TargetId,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn function(&mut self, function: &'a Function) {
        let (module, id) = (self.module, function.id);
        for operand in module.id_operands(id) {
            self.number(operand);
        }
        self.begin_function_lines(id);
        self.instruction(
            Section::Code,
            id,
            Some(self.numbers[id.index()]),
            module.operands(id),
        );
        self.locals(&function.parameters);
        let entry = self.fresh();
        self.begin_block(entry);
        self.locals(&function.variables);
        if let Some(debug) = &module.debug {
            self.describe_function(debug, function);
        }
        if self.nodes(&function.body.nodes, Exits::default()) {
            match function.body.exit {
                Exit::Yield(_) if module[module.type_of(id)].op == Op::TypeVoid => {
                    self.terminate(Op::Return, &[])
                }
                Exit::Yield(_) => self.terminate(Op::Unreachable, &[]),
                ref exit => self.exit(exit, Exits::default()),
            }
        }
        self.code(Op::FunctionEnd, &[]);
    }

    fn locals(&mut self, locals: &[Id]) {
        for &local in locals {
            for operand in self.module.id_operands(local) {
                self.number(operand);
            }
            let number = self.define(local);
            self.instruction(
                Section::Code,
                local,
                Some(number),
                self.module.operands(local),
            );
        }
    }

    fn region(&mut self, region: &'a Region, exits: Exits) {
        if self.nodes(&region.nodes, exits) {
            self.exit(&region.exit, exits);
        }
    }

    /// Whether control gets past them.
    fn nodes(&mut self, nodes: &'a [Node], exits: Exits) -> bool {
        for node in nodes {
            match node {
                // These are written where they are needed: before each user, or among the
                // declarations.
                Node::Inst(id)
                    if self.module[*id].op == Op::SampledImage
                        || self.module[*id].op.makes_constant() => {}
                Node::Inst(id) => self.operation(*id),
                _ if exits.depth == limits::CONTROL_FLOW_NESTING => self.too_deep(),
                Node::If(branch) => self.branch(branch, exits),
                Node::Loop(repeat) => self.repeat(repeat, exits),
                Node::Switch(switch) => self.switch(switch, exits),
            }
            if self.blocks.label == 0 {
                return false;
            }
        }
        true
    }

    fn too_deep(&mut self) {
        self.past_limit(
            self.lines.last_span,
            "control flow is nested more than 1,023 deep",
        );
        self.terminate(Op::Unreachable, &[]);
    }

    fn exit(&mut self, exit: &Exit, exits: Exits) {
        match *exit {
            Exit::Yield(ref values) => self.jump(exits.next, values),
            Exit::Break(ref values) => self.jump(exits.leave, values),
            Exit::Continue(ref values) => self.jump(exits.repeat, values),
            Exit::RepeatIf {
                condition,
                ref carried,
                ref results,
            } => {
                let operands = [
                    self.number(condition),
                    self.edge(exits.next, carried),
                    self.edge(exits.leave, results),
                ];
                self.end_block(Op::BranchConditional, &operands);
            }
            Exit::Return(None) => self.terminate(Op::Return, &[]),
            Exit::Return(Some(value)) => {
                self.note_use(value);
                self.terminate(Op::ReturnValue, &[self.numbers[value.index()]]);
            }
            Exit::Terminate(id) => {
                self.leave_header();
                self.operation(id);
                self.blocks.label = 0;
            }
            Exit::Unreachable => self.terminate(Op::Unreachable, &[]),
        }
    }

    fn branch(&mut self, branch: &'a If, outer: Exits) {
        if branch.control == 0 && self.conditional_jump(branch, outer) {
            return;
        }
        self.leave_header();
        let merge = self.target();
        let exits = Exits {
            next: merge,
            depth: outer.depth + 1,
            ..outer
        };
        let arms = [&branch.then, &branch.otherwise];
        // An empty arm needs no block, but the two cannot both go straight to the merge.
        let skipped = arms.iter().rposition(|arm| arm.is_empty());
        let labels = [0, 1].map(|arm| match &arms[arm].exit {
            Exit::Yield(values) if skipped == Some(arm) => self.edge(merge, values),
            _ => self.fresh(),
        });
        let condition = self.number(branch.condition);
        self.code(
            Op::SelectionMerge,
            &[self.blocks.targets[merge].label, branch.control],
        );
        self.end_block(Op::BranchConditional, &[condition, labels[0], labels[1]]);
        for arm in [0, 1] {
            if skipped != Some(arm) {
                self.begin_block(labels[arm]);
                self.region(arms[arm], exits);
            }
        }
        self.merge(&branch.results);
    }

    /// Writes `if (c) break;` and its like, which need no merge block, if `branch` is one.
    fn conditional_jump(&mut self, branch: &If, exits: Exits) -> bool {
        let on_true = branch.otherwise.is_empty();
        let (jump, stay) = match on_true {
            true => (&branch.then, &branch.otherwise),
            false => (&branch.otherwise, &branch.then),
        };
        let (target, values, passed) = match (&jump.exit, &stay.exit) {
            _ if !jump.nodes.is_empty() || !stay.nodes.is_empty() => return false,
            (Exit::Break(values), Exit::Yield(passed)) => (exits.leave, values, passed),
            (Exit::Continue(values), Exit::Yield(passed)) => (exits.repeat, values, passed),
            _ => return false,
        };
        let (condition, away, next) = (
            self.number(branch.condition),
            self.edge(target, values),
            self.fresh(),
        );
        let operands = if on_true {
            [condition, away, next]
        } else {
            [condition, next, away]
        };
        self.end_block(Op::BranchConditional, &operands);
        self.begin_block(next);
        self.alias(&branch.results, passed);
        true
    }

    fn repeat(&mut self, repeat: &'a Loop, outer: Exits) {
        let (merge, header, continuing) = (self.target(), self.target(), self.target());
        let header_label = self.blocks.targets[header].label;
        self.jump(header, &repeat.initial);
        let entry = std::mem::take(&mut self.blocks.targets[header].edges);
        self.begin_block(header_label);
        let mut phi_ends = SmallVec::<[usize; 8]>::new();
        for (&param, &value) in repeat.body.params.iter().zip(&entry[1..]) {
            self.phi(param, [value, entry[0], value, 0]);
            phi_ends.push(self.section(Section::Code).len());
        }
        self.blocks.header_of = Some((repeat, merge, continuing));

        let exits = Exits {
            next: continuing,
            leave: merge,
            repeat: continuing,
            depth: outer.depth + 1,
        };
        let falls_through = self.nodes(&repeat.body.nodes, exits);
        if self.enter_continuing(repeat, falls_through, exits) {
            self.region(
                &repeat.continuing,
                Exits {
                    next: header,
                    ..exits
                },
            );
        } else {
            self.jump(header, &[]);
        }

        let back = std::mem::take(&mut self.blocks.targets[header].edges);
        let code = self.section(Section::Code);
        for (index, end) in phi_ends.into_iter().enumerate() {
            code[end - 1] = back.first().copied().unwrap_or_default();
            code[end - 2] = back.get(index + 1).copied().unwrap_or(code[end - 2]);
        }
        self.blocks.targets.pop();
        self.blocks.continue_operands.pop();
        self.merge(&repeat.results);
    }

    /// Ends a loop's body and starts its continue target. Returns whether anything reaches that.
    fn enter_continuing(&mut self, repeat: &Loop, falls_through: bool, exits: Exits) -> bool {
        let blocks = &self.blocks;
        let may_share_block = self.options.optimisation != Optimisation::None
            && blocks.targets[exits.repeat].edges.is_empty()
            && blocks.header_of.is_none()
            && !blocks.is_merge;
        match (&repeat.body.exit, blocks.continue_operands.last()) {
            _ if !falls_through => {}
            (Exit::Yield(values), Some(&operand)) if may_share_block => {
                self.section(Section::Code)[operand] = self.blocks.label;
                self.blocks.targets.pop();
                self.alias(&repeat.continuing.params, values);
                return true;
            }
            (exit, _) => self.exit(exit, exits),
        }
        self.enter(&repeat.continuing.params)
    }

    fn switch(&mut self, switch: &'a Switch, outer: Exits) {
        self.leave_header();
        let merge = self.target();
        // The last case is lowest, so that each is on top when its turn comes and falls to the one
        // below.
        for _ in &switch.cases {
            self.target();
        }
        self.dispatch(switch, merge);
        for case in &switch.cases {
            self.enter(&case.body.params);
            let next = self.blocks.targets.len() - 1;
            self.region(
                &case.body,
                Exits {
                    next,
                    leave: merge,
                    depth: outer.depth + 1,
                    ..outer
                },
            );
        }
        self.merge(&switch.results);
    }

    /// Writes the `OpSwitch`.
    fn dispatch(&mut self, switch: &Switch, merge: TargetId) {
        let span = self.module[switch.selector].span;
        let (bits, signed) = self
            .module
            .integer(self.module.type_of(switch.selector))
            .unwrap_or((32, false));
        let mut operands = vec![self.number(switch.selector), 0];
        for (case, target) in switch
            .cases
            .iter()
            .zip((merge..self.blocks.targets.len()).rev())
        {
            let label = self.edge(target, &case.initial);
            if case.is_default {
                operands[1] = label;
            }
            for &value in &case.values {
                operands.extend(crate::ir::literal_words(value, bits, signed));
                operands.push(label);
            }
        }
        if operands[1] == 0 {
            operands[1] = self.edge(merge, &switch.initial);
        }
        if switch
            .cases
            .iter()
            .map(|case| case.values.len())
            .sum::<usize>()
            > limits::MEMBERS
        {
            self.past_limit(span, "a switch has more than 16,383 cases");
        }
        self.code(
            Op::SelectionMerge,
            &[self.blocks.targets[merge].label, switch.control],
        );
        self.end_block(Op::Switch, &operands);
    }
}

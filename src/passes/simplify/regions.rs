//! The walk through regions, and the phis that only one value reaches.
//!
//! Control flow can be nested 1,023 deep, so the functions that recurse hold few locals.

use std::mem::{replace, take};

use super::Simplifier;
use crate::{
    codes::Op,
    ir::{Exit, Id, Joins, Node, Region, Values},
};

/// The defined values that have reached a phi so far.
#[derive(Clone, Copy, Default)]
pub enum Incoming {
    #[default]
    Nothing,
    Only(Id),
    Several,
}

/// The exits that have been seen, for the innermost construct that catches them.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    pub breaks: usize,
    pub continues: usize,
}

/// What is left to do after a construct.
pub enum Outcome {
    Done,
    /// Go on with this region in its place. What it yields stands for these phis.
    Unwrapped(Box<(Region, Values)>),
}

impl Outcome {
    pub fn unwrapped(region: &mut Region, phis: &mut Values) -> Self {
        Self::Unwrapped(Box::new((take(region), take(phis))))
    }
}

impl Simplifier<'_> {
    pub(super) fn region(&mut self, region: &mut Region, joins: Joins) {
        let (scope, start) = (self.scopes.enter(), self.buffers.here());
        let outer = replace(&mut self.nodes, Vec::with_capacity(region.nodes.len()));
        self.memory.observe();
        self.sequence(region, joins);
        self.exit(&mut region.exit, joins);
        region.nodes = replace(&mut self.nodes, outer);
        self.scopes.leave(scope);
        self.buffers.return_to(start);
    }

    /// Moves the nodes of `region` to the end of the finished ones. If an exit cuts them short, it
    /// becomes the region's.
    pub(super) fn sequence(&mut self, region: &mut Region, joins: Joins) {
        for mut node in take(&mut region.nodes) {
            if let Node::Inst(id) = node {
                self.inst(id);
                continue;
            }
            self.resolve_all(node.inputs_mut());
            let outcome = match node {
                Node::Inst(_) => Outcome::Done,
                Node::If(branch) => self.branch(branch, joins),
                Node::Loop(repeat) => self.repeat(repeat),
                Node::Switch(switch) => self.switch(switch, joins),
            };
            if let Outcome::Unwrapped(mut rest) = outcome {
                self.sequence(&mut rest.0, joins);
                match &rest.0.exit {
                    Exit::Yield(values) => self.replace_all(&rest.1, values),
                    _ => return std::mem::swap(&mut region.exit, &mut rest.0.exit),
                }
            }
        }
    }

    fn exit(&mut self, exit: &mut Exit, joins: Joins) {
        self.memory.observe();
        self.resolve_all(exit.inputs_mut());
        match *exit {
            Exit::Break(_) => self.jumps.breaks += 1,
            Exit::Continue(_) => self.jumps.continues += 1,
            Exit::Terminate(id) => self
                .module
                .map_operands(id, |operand| self.replaced.resolve(operand)),
            _ => {}
        }
        joins.edges(exit, |phis, values| self.reach(phis, values));
    }

    fn resolve_all<'v>(&self, values: impl Iterator<Item = &'v mut Id>) {
        values.for_each(|value| *value = self.replaced.resolve(*value));
    }

    pub(super) fn replace_all(&mut self, phis: &[Id], values: &[Id]) {
        for (&phi, &value) in phis.iter().zip(values) {
            self.replace(phi, self.replaced.resolve(value));
        }
    }

    pub(super) fn reach(&mut self, phis: &[Id], values: &[Id]) {
        for (&phi, &value) in phis.iter().zip(values) {
            let incoming = match self.incoming.get(phi) {
                _ if self.module[value].op == Op::Undef => continue,
                Incoming::Nothing => Incoming::Only(value),
                Incoming::Only(other) if other == value => continue,
                _ => Incoming::Several,
            };
            self.incoming.set(phi, incoming);
        }
    }

    /// Replaces the phis that only one visible value reaches.
    pub(super) fn join(&mut self, phis: &[Id]) {
        for &phi in phis {
            match self.incoming.get(phi) {
                Incoming::Nothing => {
                    let undefined = self.module.undef(self.module.type_of(phi));
                    self.replace(phi, undefined);
                }
                Incoming::Only(value) if self.scopes.is_visible(value) => self.replace(phi, value),
                _ => self.scopes.define(phi),
            }
        }
    }
}

//! Code sinking: moves arithmetic into the branch that alone uses it, so that the other ways do not
//! pay for it. It never enters a loop.

use crate::{
    ir::{Exit, Id, Module, Node, Region},
    passes::{effects::Effects, speculation, table::Table},
};

/// A region, by the order in which the walk entered it. So it comes after those around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ScopeId(u32);

struct Scope {
    parent: ScopeId,
    /// The nearest region around it, or itself, that is not an arm of an `if`.
    trunk: ScopeId,
    /// What moves to its start, the last first.
    sunk: Vec<Id>,
}

struct Sinker<'a> {
    module: &'a Module,
    effects: &'a Effects,
    scopes: Vec<Scope>,
    /// The innermost region that holds all the uses so far.
    uses: Table<Option<ScopeId>>,
    /// It feeds a derivative or a subgroup operation. Shaders rely on finding it in the lanes that
    /// did not take the branch.
    is_shared: Table<bool>,
}

/// Returns whether anything has moved.
pub fn run(module: &Module, bodies: &mut [Region], effects: &Effects) -> bool {
    let mut sinker = Sinker {
        module,
        effects,
        scopes: Vec::new(),
        uses: Table::default(),
        is_shared: Table::default(),
    };
    for body in &mut *bodies {
        sinker.plan(body, ScopeId(0), false);
    }
    let has_moved = sinker.scopes.iter().any(|it| !it.sunk.is_empty());
    if has_moved {
        let scopes = &mut sinker.scopes.into_iter();
        bodies.iter_mut().for_each(|body| rearrange(body, scopes));
    }
    has_moved
}

fn rearrange(region: &mut Region, scopes: &mut impl Iterator<Item = Scope>) {
    let sunk = scopes.next().map(|it| it.sunk).unwrap_or_default();
    for node in region.nodes.iter_mut().rev() {
        for inner in node.regions_mut() {
            rearrange(inner, scopes);
        }
    }
    region
        .nodes
        .splice(..0, sunk.into_iter().rev().map(Node::Inst));
}

impl Sinker<'_> {
    fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    /// Takes out what moves. It goes backwards, so that it meets an instruction after its uses.
    fn plan(&mut self, region: &mut Region, parent: ScopeId, is_arm: bool) {
        let here = ScopeId(self.scopes.len() as u32);
        let trunk = if is_arm {
            self.scope(parent).trunk
        } else {
            here
        };
        self.scopes.push(Scope {
            parent,
            trunk,
            sunk: Vec::new(),
        });
        region
            .exit
            .inputs_mut()
            .for_each(|it| self.note_use(*it, here));
        if let Exit::Terminate(id) = region.exit {
            self.place(id, here);
        }
        region.nodes.reverse();
        region.nodes.retain_mut(|node| {
            if let Node::Inst(id) = *node {
                return self.place(id, here) == here;
            }
            let is_branch = matches!(node, Node::If(_));
            for inner in node.regions_mut() {
                self.plan(inner, here, is_branch);
            }
            node.inputs_mut().for_each(|it| self.note_use(*it, here));
            true
        });
        region.nodes.reverse();
    }

    fn note_use(&mut self, value: Id, mut scope: ScopeId) {
        if self.module.is_constant(value) {
            return;
        }
        let mut other = self.uses.get(value).unwrap_or(scope);
        while scope != other {
            (scope, other) = (scope.min(other), self.scope(scope.max(other)).parent);
        }
        self.uses.set(value, Some(scope));
    }

    /// Gives the region that it is to be in.
    fn place(&mut self, id: Id, here: ScopeId) -> ScopeId {
        let (module, op) = (self.module, self.module[id].op);
        let is_shared = self.is_shared.get(id) || op.reads_other_lanes();
        let may_move = |&scope: &ScopeId| {
            scope != here && !is_shared && speculation::is_arithmetic(module, self.effects, id)
        };
        let mut target = self.uses.get(id).filter(may_move).unwrap_or(here);
        while self.scope(target).trunk != self.scope(here).trunk {
            target = self.scope(self.scope(target).trunk).parent;
        }
        if target != here {
            self.scopes[target.0 as usize].sunk.push(id);
        }
        for operand in module.id_operands(id) {
            self.note_use(operand, target);
            if is_shared {
                self.is_shared.set(operand, true);
            }
        }
        target
    }
}

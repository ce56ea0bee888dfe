//! Visits all that a module's roots reach, each thing once and after what it names.
//!
//! The walk itself checks SSA form: a value is used only where it is in sight, and each exit passes
//! what its phis take. It hands each instruction and declaration to their rules.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    context::{Context, Decoded},
    declarations,
    entry::Restriction,
    facts::{Class, Facts, Role},
    hints, instruction,
    violation::{Rule::*, Verdict, Violation, Violations, fail},
};
use crate::{
    codes::{Kind, Op, StorageClass},
    ir::{Exit, Function, Id, Joins, Node, Operand, Region},
    source::Span,
};

/// Something in a function that matters to the entry points that call it.
#[derive(Clone, Copy)]
pub enum Use {
    /// A global variable or a function.
    Of(Id),
    Restricted(Restriction),
}

#[derive(Default)]
pub struct Reached {
    pub globals: Vec<Id>,
    /// The types of pointers to physical storage, each with the place of its first use.
    pub physical_pointers: Vec<(Id, Span)>,
    /// Each with its instruction.
    uses: Vec<(Use, Id)>,
    /// Sorted by function.
    uses_of: SmallVec<[(Id, Range<usize>); 8]>,
}

impl Reached {
    pub fn uses(&self, function: Id) -> &[(Use, Id)] {
        let found = self.uses_of.binary_search_by_key(&function, |it| it.0);
        found.map_or(&[], |index| &self.uses[self.uses_of[index].1.clone()])
    }
}

struct Walk<'a, 'm> {
    context: Context<'m>,
    violations: &'a mut Violations,
    reached: Reached,
    /// Functions that have been named, and are still to be visited.
    queue: SmallVec<[Id; 8]>,
    /// Declarations that wait for one that they name, each with the operands that follow that.
    waiting: SmallVec<[(Id, &'m [Operand]); 8]>,
    /// Only a pointer to physical storage can close a cycle, so its pointee waits here.
    pointees: Vec<Id>,
    /// The values in sight, innermost last.
    scope: Vec<Id>,
    function: Option<Id>,
    /// The latest place in the source, for what has none of its own.
    span: Span,
}

/// Gives the context back with the facts of all that was reached.
pub fn run<'m>(
    context: Context<'m>,
    functions: &[Function],
    violations: &mut Violations,
) -> (Context<'m>, Reached) {
    let module = context.module;
    let mut walk = Walk {
        context,
        violations,
        reached: Reached::default(),
        queue: SmallVec::new(),
        waiting: SmallVec::new(),
        pointees: Vec::new(),
        scope: Vec::with_capacity(128),
        function: None,
        span: Span::NONE,
    };
    walk.reached.globals.reserve(module.globals.len() + 8);
    walk.reached.uses.reserve(64);
    for entry in &module.entry_points {
        walk.declare(entry.function);
        let of_modes = entry.modes.iter().flat_map(|&it| module.id_operands(it));
        for id in of_modes.chain(entry.interface.iter().copied()) {
            walk.declare(id);
        }
    }
    for &global in &module.globals {
        walk.declare(global);
    }
    let mut bodies: SmallVec<[_; 8]> = functions.iter().collect();
    bodies.sort_unstable_by_key(|it| it.id);
    while let Some(id) = walk.queue.pop() {
        match bodies.binary_search_by_key(&id, |it| it.id) {
            Ok(index) => walk.function(bodies[index]),
            Err(_) => walk.require(false, "a function that is called has no body"),
        }
    }
    walk.reached.uses_of.sort_unstable_by_key(|it| it.0);
    (walk.context, walk.reached)
}

impl<'m> Walk<'_, 'm> {
    #[inline]
    fn note(&mut self, verdict: Verdict) {
        if let Err(violation) = verdict {
            self.violations.add(violation.or_at(self.span));
        }
    }

    #[inline]
    fn require(&mut self, holds: bool, complaint: &str) {
        if !holds {
            self.note(Err(Violation::new(WellFormed, format_args!("{complaint}"))));
        }
    }

    #[inline]
    fn move_to(&mut self, id: Id) {
        let span = self.context.module[id].span;
        if !span.is_none() {
            self.span = span;
        }
    }

    #[inline(always)]
    fn is_unseen(&self, id: Id) -> bool {
        self.context.facts(id).role == Role::Unseen
    }

    #[inline(always)]
    fn declare(&mut self, id: Id) {
        if self.is_unseen(id) {
            self.declare_unseen(id);
        }
    }

    /// Chains of declarations can be as long as the source, so this keeps its own stack.
    #[inline(never)]
    fn declare_unseen(&mut self, root: Id) {
        let span = self.span;
        // Where a declaration has waited, `rest` has the operands that are still to be looked at.
        let (mut id, mut rest) = (root, None);
        loop {
            let declared = self.context.decode(id);
            let role = role_of_declaration(declared);
            let unseen = match rest {
                Some(rest) => self.first_unseen(rest),
                None => self.open_declaration(declared, role),
            };
            if let Some((named, after)) = unseen {
                self.waiting.push((id, after));
                (id, rest) = (named, None);
                continue;
            }
            self.finish_declaration(declared, role);
            (id, rest) = match self.waiting.pop() {
                Some((id, after)) => (id, Some(after)),
                None if let Some(pointee) = self.next_pointee() => (pointee, None),
                None => break,
            };
        }
        self.span = span;
    }

    /// Gives the first thing that it must wait for, and the operands after that.
    #[inline(always)]
    fn open_declaration(
        &mut self,
        declared: Decoded<'m>,
        role: Role,
    ) -> Option<(Id, &'m [Operand])> {
        const PHYSICAL: u32 = StorageClass::PhysicalStorageBuffer.0;
        match (role, declared.operands) {
            (Role::Unseen, _) => return None,
            (Role::Global | Role::Function, _) => self.move_to(declared.id),
            (_, &[Operand::Literal(PHYSICAL), Operand::Id(pointee)])
                if declared.op == Op::TypePointer =>
            {
                self.reached
                    .physical_pointers
                    .push((declared.id, self.span));
                self.pointees.push(pointee);
                return None;
            }
            _ => {}
        }
        match declared.ty {
            Some(ty) if self.is_unseen(ty) => Some((ty, declared.operands)),
            _ => self.first_unseen(declared.operands),
        }
    }

    #[inline(always)]
    fn first_unseen(&self, mut operands: &'m [Operand]) -> Option<(Id, &'m [Operand])> {
        loop {
            if let &Operand::Id(named) = operands.split_off_first()?
                && self.is_unseen(named)
            {
                return Some((named, operands));
            }
        }
    }

    fn next_pointee(&mut self) -> Option<Id> {
        loop {
            let pointee = self.pointees.pop()?;
            if self.is_unseen(pointee) {
                return Some(pointee);
            }
        }
    }

    #[inline(always)]
    fn finish_declaration(&mut self, declared: Decoded, role: Role) {
        let (context, id) = (&self.context, declared.id);
        // What is wrong is reported once, and whatever names it is passed over.
        let unusable = |role| Facts {
            class: Class::OTHER,
            role,
            ..Facts::UNSEEN
        };
        let (facts, verdict) = match (role, declared.ty) {
            (Role::Unseen, _) => (unusable(Role::Undefined), undefined(declared.op)),
            (Role::Type, _) => match declarations::check_type(context, declared) {
                Err(violation) if violation.rule == WellFormed => (unusable(role), Err(violation)),
                verdict => (Facts::of_type(context, declared), verdict),
            },
            (_, None) => (unusable(role), Ok(())),
            (_, Some(ty)) => {
                let facts = Facts {
                    role,
                    ..context.facts(ty)
                };
                match role {
                    Role::Constant => (
                        facts,
                        declarations::check_constant(context, declared, facts),
                    ),
                    _ => (facts, Ok(())),
                }
            }
        };
        self.context.facts[id.index()] = facts;
        match role {
            Role::Global => self.reached.globals.push(id),
            Role::Function => self.queue.push(id),
            Role::Type
                if facts.is(Class::COOPERATIVE_MATRIX)
                    && declarations::is_workgroup_matrix(self.context.module, id) =>
            {
                let restricted = Use::Restricted(Restriction::WorkgroupMatrix);
                self.reached
                    .uses
                    .extend(self.function.map(|function| (restricted, function)));
            }
            _ => {}
        }
        self.note(verdict);
    }

    fn function(&mut self, function: &Function) {
        let start = self.reached.uses.len();
        self.function = Some(function.id);
        self.move_to(function.id);
        self.define_all(&function.parameters);
        self.note(declarations::check_function(&self.context, function));
        for &variable in &function.variables {
            self.move_to(variable);
            self.define(variable);
            self.note(declarations::check_local(&self.context, variable));
        }
        self.region(&function.body, Joins::default());
        self.leave_scope(0);
        let uses = start..self.reached.uses.len();
        self.reached.uses_of.push((function.id, uses));
    }

    fn define(&mut self, id: Id) {
        self.define_as(id, self.context.module[id].ty);
    }

    #[inline(always)]
    fn define_as(&mut self, id: Id, ty: Option<Id>) {
        let Some(ty) = ty else {
            return;
        };
        self.declare(ty);
        self.context.facts[id.index()] = Facts {
            role: Role::Local,
            ..self.context.facts(ty)
        };
        self.scope.push(id);
    }

    fn define_all(&mut self, values: &[Id]) {
        values.iter().for_each(|&value| self.define(value));
    }

    fn leave_scope(&mut self, depth: usize) {
        for value in &self.scope[depth..] {
            self.context.facts[value.index()].role = Role::Unseen;
        }
        self.scope.truncate(depth);
    }

    fn region(&mut self, region: &Region, joins: Joins) {
        let depth = self.scope.len();
        self.define_all(&region.params);
        let mut rest = &region.nodes[..];
        while let [construct, after @ ..] = self.leading_instructions(rest) {
            self.construct(construct, joins);
            rest = after;
        }
        self.exit(&region.exit, joins);
        self.leave_scope(depth);
    }

    /// Returns the nodes from the first construct on. The rules' large frame stays out of the recursion.
    #[inline(never)]
    fn leading_instructions<'n>(&mut self, mut nodes: &'n [Node]) -> &'n [Node] {
        while let [Node::Inst(id), rest @ ..] = nodes {
            self.instruction(*id);
            nodes = rest;
        }
        nodes
    }

    #[inline(never)]
    fn construct(&mut self, node: &Node, outer: Joins) {
        let results = match node {
            Node::Inst(_) => return,
            Node::If(branch) => {
                self.chooser(branch.condition, Class::BOOL);
                self.note(hints::selection(branch.control));
                let next = &branch.results;
                self.region(&branch.then, Joins { next, ..outer });
                self.region(&branch.otherwise, Joins { next, ..outer });
                &branch.results
            }
            Node::Loop(it) => {
                self.note(hints::repetition(&it.control));
                self.edge(&it.body.params, &it.initial);
                let joins = |next, repeat| Joins {
                    next,
                    leave: &it.results,
                    repeat,
                };
                let continuing = &it.continuing.params[..];
                self.region(&it.body, joins(continuing, continuing));
                // The header's phis dominate the whole loop.
                let depth = self.scope.len();
                self.define_all(&it.body.params);
                self.region(&it.continuing, joins(&it.body.params, &[]));
                self.leave_scope(depth);
                &it.results
            }
            Node::Switch(switch) => {
                self.chooser(switch.selector, Class::INTEGER);
                self.note(hints::selection(switch.control));
                let leave = &switch.results;
                if !switch.cases.iter().any(|case| case.is_default) {
                    self.edge(leave, &switch.initial);
                }
                for (index, case) in switch.cases.iter().enumerate() {
                    self.edge(&case.body.params, &case.initial);
                    let later = switch.cases.get(index + 1);
                    let next = later.map_or(leave, |case| &case.body.params);
                    let joins = Joins {
                        next,
                        leave,
                        ..outer
                    };
                    self.region(&case.body, joins);
                }
                leave
            }
        };
        self.define_all(results);
    }

    fn exit(&mut self, exit: &Exit, joins: Joins) {
        match exit {
            Exit::Yield(values) => self.edge(joins.next, values),
            Exit::Break(values) => self.edge(joins.leave, values),
            Exit::Continue(values) => self.edge(joins.repeat, values),
            Exit::RepeatIf {
                condition,
                carried,
                results,
            } => {
                self.chooser(*condition, Class::BOOL);
                self.edge(joins.next, carried);
                self.edge(joins.leave, results);
            }
            Exit::Return(value) => {
                let module = self.context.module;
                let due = self.function.and_then(|function| module[function].ty);
                let due = due.filter(|&ty| module[ty].op != Op::TypeVoid);
                value.iter().for_each(|&value| self.declare(value));
                let given = value.and_then(|value| module[value].ty);
                self.require(given == due, "a function returns a value of another type");
            }
            Exit::Terminate(id) => _ = self.leading_instructions(&[Node::Inst(*id)]),
            Exit::Unreachable => {}
        }
    }

    fn chooser(&mut self, value: Id, kind: Class) {
        self.declare(value);
        let facts = self.context.facts(value);
        self.require(
            facts.is(kind) && facts.is(Class::SCALAR),
            "a branch depends on a value of the wrong type",
        );
    }

    fn edge(&mut self, phis: &[Id], values: &[Id]) {
        let module = self.context.module;
        let mut fits = phis.len() == values.len();
        for (&phi, &value) in phis.iter().zip(values) {
            self.declare(value);
            fits &= module[phi].ty == module[value].ty;
        }
        self.require(fits, "an exit does not pass what its phis take");
    }

    #[inline(always)]
    fn instruction(&mut self, id: Id) {
        let inst = self.context.decode(id);
        if inst.op.makes_constant() {
            return self.declare(id);
        }
        self.move_to(id);
        for operand in inst.ids() {
            let mut role = self.context.facts(operand).role;
            if role == Role::Local {
                continue;
            }
            if role == Role::Unseen {
                self.declare_unseen(operand);
                role = self.context.facts(operand).role;
            }
            match role {
                Role::Global | Role::Function => self.reached.uses.push((Use::Of(operand), id)),
                Role::Undefined => return self.define(id),
                _ => {}
            }
        }
        self.define_as(id, inst.ty);
        let uses = &mut self.reached.uses;
        let mut restrict = |restriction| uses.push((Use::Restricted(restriction), id));
        let verdict = instruction::check(&self.context, inst, &mut restrict);
        self.note(verdict);
    }
}

/// `Unseen` for what only a function can define.
#[inline(always)]
fn role_of_declaration(declared: Decoded) -> Role {
    const LOCAL: u32 = StorageClass::Function.0;
    match (declared.op, declared.ty) {
        (Op::String | Op::ExtInstImport, _) => Role::Text,
        (_, None) => Role::Type,
        (op, _) if op.makes_constant() => Role::Constant,
        (Op::Variable | Op::UntypedVariableKHR, _) => match declared.operands {
            [Operand::Literal(class), ..] if *class != LOCAL => Role::Global,
            _ => Role::Unseen,
        },
        (Op::Function, _) => Role::Function,
        (Op::Undef | Op::ConstantSizeOfEXT | Op::ConstantDataKHR | Op::SpecConstantDataKHR, _) => {
            Role::Constant
        }
        _ => Role::Unseen,
    }
}

#[cold]
fn undefined(op: Op) -> Verdict {
    fail!(
        WellFormed,
        "an `Op{}` is used where it is not defined",
        Kind::Op.spelling(op)
    )
}

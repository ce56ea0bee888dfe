//! Visits all that a module's roots reach, each thing once and after what it names.
//!
//! The walk itself checks SSA form: a value is used only where it is in sight, and each exit passes
//! what its phis take. It hands each instruction and declaration to their rules.

use std::{mem::replace, ops::Range};

use smallvec::SmallVec;

use super::{
    context::Context,
    declarations,
    entry::Restriction,
    facts::{Class, Facts, Role},
    hints, instruction,
    violation::{Rule::*, Verdict, Violation, Violations},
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

/// A declaration is finished after all that it names.
#[derive(Clone, Copy)]
enum Step {
    Visit(Id),
    Finish(Id, Role),
}

struct Walk<'a, 'm> {
    context: &'a mut Context<'m>,
    violations: &'a mut Violations,
    reached: Reached,
    /// Functions that have been named, and are still to be visited.
    queue: SmallVec<[Id; 8]>,
    stack: Vec<Step>,
    /// Only a pointer to physical storage can close a cycle, so its pointee waits here.
    pointees: Vec<Id>,
    /// The values in sight, innermost last.
    scope: Vec<Id>,
    function: Option<Id>,
    /// The latest place in the source, for what has none of its own.
    span: Span,
}

pub fn run(context: &mut Context, functions: &[Function], violations: &mut Violations) -> Reached {
    let module = context.module;
    let mut walk = Walk {
        context,
        violations,
        reached: Reached::default(),
        queue: SmallVec::new(),
        stack: Vec::with_capacity(32),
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
    walk.reached
}

impl Walk<'_, '_> {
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
    fn declare(&mut self, id: Id) {
        if self.context.facts(id).role == Role::Unseen {
            self.declare_unseen(id);
        }
    }

    /// Chains of declarations can be as long as the source, so this keeps its own stack.
    #[inline(never)]
    fn declare_unseen(&mut self, root: Id) {
        let span = self.span;
        let mut step = Step::Visit(root);
        loop {
            match step {
                Step::Visit(id) if self.context.facts(id).role == Role::Unseen => {
                    step = self.visit_declaration(id);
                    continue;
                }
                Step::Visit(_) => {}
                Step::Finish(id, role) => self.finish_declaration(id, role),
            }
            match self
                .stack
                .pop()
                .or_else(|| self.pointees.pop().map(Step::Visit))
            {
                Some(next) => step = next,
                None => break,
            }
        }
        self.span = span;
    }

    /// Gives the next step, and stacks those that must follow it.
    #[inline]
    fn visit_declaration(&mut self, id: Id) -> Step {
        let module = self.context.module;
        let role = self.role_of_declaration(id);
        let mut next = Step::Finish(id, role);
        if matches!(role, Role::Global | Role::Function) {
            self.move_to(id);
        }
        if let Some((StorageClass::PhysicalStorageBuffer, pointee)) = module.pointer(id) {
            self.reached.physical_pointers.push((id, self.span));
            self.pointees.push(pointee);
        } else if role != Role::Unseen {
            let mut wait_for = |named: Id| {
                if self.context.facts(named).role == Role::Unseen {
                    self.stack.push(replace(&mut next, Step::Visit(named)));
                }
            };
            module[id].ty.into_iter().for_each(&mut wait_for);
            module.id_operands(id).for_each(wait_for);
        }
        next
    }

    /// `Unseen` for what only a function can define.
    #[inline]
    fn role_of_declaration(&self, id: Id) -> Role {
        let module = self.context.module;
        match module[id].op {
            Op::Function => Role::Function,
            Op::String | Op::ExtInstImport => Role::Text,
            _ if module[id].ty.is_none() => Role::Type,
            op if op.makes_constant() => Role::Constant,
            Op::Undef | Op::ConstantSizeOfEXT | Op::ConstantDataKHR | Op::SpecConstantDataKHR => {
                Role::Constant
            }
            _ if module.global_class(id).is_some() => Role::Global,
            _ => Role::Unseen,
        }
    }

    fn finish_declaration(&mut self, id: Id, role: Role) {
        let context = &mut *self.context;
        let verdict = match role {
            Role::Unseen => Err(Violation::new(
                WellFormed,
                format_args!(
                    "an `Op{}` is used where it is not defined",
                    Kind::Op.spelling(context.module[id].op)
                ),
            )),
            Role::Type => declarations::check_type(context, id),
            Role::Constant => declarations::check_constant(context, id),
            _ => Ok(()),
        };
        let is_sound = !matches!(&verdict, Err(violation) if violation.rule == WellFormed);
        context.facts[id.index()] = match context.module[id].ty {
            Some(ty) if role != Role::Unseen => Facts {
                role,
                ..context.facts(ty)
            },
            None if role == Role::Type && is_sound => {
                Facts::of_type(context.module, &context.decorations, &context.facts, id)
            }
            // It is reported once, and whatever names it is passed over.
            _ => Facts {
                class: Class::OTHER,
                role: if role == Role::Unseen {
                    Role::Undefined
                } else {
                    role
                },
                ..Facts::UNSEEN
            },
        };
        match role {
            Role::Global => self.reached.globals.push(id),
            Role::Function => self.queue.push(id),
            Role::Type
                if is_sound && declarations::is_workgroup_matrix(self.context.module, id) =>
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
        self.note(declarations::check_function(self.context, function));
        for &variable in &function.variables {
            self.move_to(variable);
            self.define(variable);
            self.note(declarations::check_local(self.context, variable));
        }
        self.region(&function.body, Joins::default());
        self.leave_scope(0);
        let uses = start..self.reached.uses.len();
        self.reached.uses_of.push((function.id, uses));
    }

    #[inline(always)]
    fn define(&mut self, id: Id) {
        let Some(ty) = self.context.module[id].ty else {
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
        for node in &region.nodes {
            match node {
                Node::Inst(id) => self.instruction(*id),
                construct => self.construct(construct, joins),
            }
        }
        self.exit(&region.exit, joins);
        self.leave_scope(depth);
    }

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
            Exit::Terminate(id) => self.instruction(*id),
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

    fn instruction(&mut self, id: Id) {
        let module = self.context.module;
        if module[id].op.makes_constant() {
            return self.declare(id);
        }
        self.move_to(id);
        for &operand in module.operands(id) {
            if let Operand::Id(operand) = operand
                && self.context.facts(operand).role != Role::Local
            {
                self.declare(operand);
                match self.context.facts(operand).role {
                    Role::Global | Role::Function => self.reached.uses.push((Use::Of(operand), id)),
                    Role::Undefined => return self.define(id),
                    _ => {}
                }
            }
        }
        self.define(id);
        let uses = &mut self.reached.uses;
        let mut restrict = |restriction| uses.push((Use::Restricted(restriction), id));
        let verdict = instruction::check(self.context, id, &mut restrict);
        self.note(verdict);
    }
}

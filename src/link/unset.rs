//! Warns of a local that is read before anything can have set it, and of an output that nothing
//! sets.
//!
//! A write to any part, on any path, counts as setting a variable, so a warning is never a false
//! alarm.

use super::{
    locations::is_builtin,
    nodes::{Node, push_children},
};
use crate::{
    builtins::Mode,
    source::{Lint, Session, Span},
    tree::{Body, ExprId, ExprKind, Flags, StmtKind, Storage, Type, Unit},
};

#[derive(Clone, Copy, Default)]
struct History {
    set: bool,
    /// The first read, if no write came before it.
    early_read: Option<Span>,
    /// Whether that read is in a loop, where a later write may reach it.
    repeats: bool,
}

pub fn warn_of_unset(unit: &Unit, session: &mut Session) {
    let mut walk = Walk {
        unit,
        histories: vec![History::default(); unit.variables.len()],
        stack: Vec::new(),
        loop_floor: None,
    };
    let mut defined_parameters = vec![false; unit.variables.len()];
    for (_, function) in unit.functions.iter() {
        if let Body::Statements(body) = function.body {
            function
                .parameters
                .iter()
                .for_each(|parameter| defined_parameters[parameter.index()] = true);
            walk.stack.extend(
                unit[body]
                    .iter()
                    .rev()
                    .map(|&stmt| Step::Visit(Node::Stmt(stmt))),
            );
            walk.run();
        }
    }
    for ((id, variable), history) in unit.variables.iter().zip(walk.histories) {
        let name = &session.names[variable.name];
        // What has no place in the source was made by a front end, and an opaque local is set by
        // its use.
        let opaque = matches!(
            unit.types.get(unit.types.innermost(variable.ty)),
            Type::Opaque(_)
        );
        let empty = unit.types.scalar_count(variable.ty, 0).is_some();
        if variable.span.is_none()
            || name.is_empty()
            || opaque
            || empty
            || variable.qualifiers.has(Flags::ZEROED | Flags::PASSTHROUGH)
        {
            continue;
        }
        let is_output = match variable.qualifiers.storage {
            Storage::Output => !is_builtin(variable, &unit.types, &session.names),
            Storage::ParameterOut => defined_parameters[id.index()],
            _ => false,
        };
        if is_output && !history.set {
            session.diagnostics.warn(
                Lint::UnwrittenOutput,
                variable.span,
                format!("nothing writes the output `{name}`"),
            );
        } else if let Some(read) = history
            .early_read
            .filter(|_| !(history.repeats && history.set))
            && variable.qualifiers.storage == Storage::Local
        {
            let warning = session.diagnostics.warn(
                Lint::Uninitialised,
                read,
                format!("`{name}` is read before it is set"),
            );
            warning.label(variable.span, "declared here, without a value");
        }
    }
}

#[derive(Clone, Copy)]
enum Step {
    Visit(Node),
    Write(ExprId),
}

struct Walk<'a> {
    unit: &'a Unit,
    histories: Vec<History>,
    stack: Vec<Step>,
    /// Inside a loop, the height of the stack below the outermost one.
    loop_floor: Option<usize>,
}

impl Walk<'_> {
    fn run(&mut self) {
        let mut children = Vec::new();
        while let Some(step) = self.stack.pop() {
            self.loop_floor.take_if(|floor| self.stack.len() < *floor);
            match step {
                Step::Visit(Node::Stmt(stmt)) => {
                    if let StmtKind::Loop(_) = self.unit[stmt].kind {
                        self.loop_floor.get_or_insert(self.stack.len());
                    }
                    push_children(self.unit, stmt, &mut children);
                    self.stack.extend(children.drain(..).map(Step::Visit));
                }
                Step::Visit(Node::Expr(expr)) => self.read(expr),
                Step::Write(place) => self.write(place),
            }
        }
        self.loop_floor = None;
    }

    fn read(&mut self, expr: ExprId) {
        let unit = self.unit;
        let operands = unit.operands(unit[expr].kind);
        let mut written = smallvec::SmallVec::<[bool; 8]>::new();
        match unit[expr].kind {
            ExprKind::Variable(variable) => {
                let history = &mut self.histories[variable.index()];
                if !history.set && history.early_read.is_none() {
                    (history.early_read, history.repeats) =
                        (Some(unit[expr].span), self.loop_floor.is_some());
                }
            }
            ExprKind::Length(_) => return,
            ExprKind::Assign { op: None, .. } => written.push(true),
            ExprKind::Assign { target, .. } => self.stack.push(Step::Write(target)),
            ExprKind::Unary(op, target) if op.writes() => self.stack.push(Step::Write(target)),
            ExprKind::Call { function, .. } => {
                written.extend(
                    unit[function]
                        .parameters
                        .iter()
                        .map(|&it| unit[it].qualifiers.storage != Storage::ParameterIn),
                );
            }
            ExprKind::Builtin { row, .. } => {
                written.extend(
                    row.get()
                        .parameter_sequence()
                        .take(operands.len())
                        .map(|it| it.mode != Mode::In),
                );
            }
            _ => {}
        }
        // What is written is written after all else is read.
        let is_written = |&(at, _): &(usize, &ExprId)| written.get(at) == Some(&true);
        self.stack.extend(
            operands
                .iter()
                .enumerate()
                .filter(is_written)
                .map(|(_, &place)| Step::Write(place)),
        );
        let read = operands
            .iter()
            .enumerate()
            .rev()
            .filter(|operand| !is_written(operand));
        self.stack
            .extend(read.map(|(_, &operand)| Step::Visit(Node::Expr(operand))));
    }

    fn write(&mut self, place: ExprId) {
        match self.unit[place].kind {
            ExprKind::Variable(variable) => self.histories[variable.index()].set = true,
            ExprKind::Member { base, .. }
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Convert(base) => {
                self.stack.push(Step::Write(base));
            }
            _ => {}
        }
    }
}

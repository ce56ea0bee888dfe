//! What must be known of a whole unit before any of it is lowered.

use rustc_hash::FxHashMap;

use crate::{
    builtins::Mode,
    tree::{ExprFlags, ExprId, ExprKind, Flags, LayoutKey, Storage, Unit, VariableId},
};

pub struct Usage {
    /// By variable: whether anything assigns it, or could through a pointer.
    written: Vec<bool>,
    /// By expression: whether it feeds a `precise` value. Empty if none does.
    precise: Vec<bool>,
    /// A geometry shader has more than the one stream that needs no decoration.
    pub has_streams: bool,
}

impl Usage {
    pub fn of(unit: &Unit, all_precise: bool) -> Self {
        let precise = if all_precise {
            vec![true; unit.exprs.len()]
        } else {
            precise(unit)
        };
        let has_streams = unit
            .globals
            .iter()
            .any(|&global| unit[global].qualifiers.get(LayoutKey::Stream) > Some(0));
        Self {
            written: written(unit),
            precise,
            has_streams,
        }
    }

    pub fn is_written(&self, variable: VariableId) -> bool {
        self.written[variable.index()]
    }

    pub fn is_precise(&self, expr: ExprId) -> bool {
        self.precise.get(expr.index()) == Some(&true)
    }
}

fn written(unit: &Unit) -> Vec<bool> {
    let mut pending = Vec::new();
    // The variables that each reference parameter is bound to, which are written if it is.
    let mut bound = FxHashMap::<VariableId, Vec<VariableId>>::default();
    for (_, expr) in unit.exprs.iter() {
        match expr.kind {
            ExprKind::Assign { target, .. } => pending.extend(unit.root_variable(target)),
            ExprKind::Unary(op, target) if op.writes() => {
                pending.extend(unit.root_variable(target))
            }
            ExprKind::Call {
                function,
                arguments,
            } => {
                for (&argument, &parameter) in
                    unit[arguments].iter().zip(&unit[function].parameters)
                {
                    match unit[parameter].qualifiers.storage {
                        Storage::ParameterIn => {}
                        Storage::ParameterReference => bound
                            .entry(parameter)
                            .or_default()
                            .extend(unit.root_variable(argument)),
                        _ => pending.extend(unit.root_variable(argument)),
                    }
                }
            }
            ExprKind::Builtin { row, arguments, .. } => {
                let pairs = unit[arguments].iter().zip(row.get().parameter_sequence());
                let is_scalar = |argument: ExprId| unit[argument].ty.is_scalar();
                let targets = pairs.filter(|&(&argument, parameter)| {
                    matches!(parameter.mode, Mode::Out | Mode::Inout)
                        || parameter.mode == Mode::Ref && is_scalar(argument)
                });
                pending.extend(targets.filter_map(|(&argument, _)| unit.root_variable(argument)));
            }
            _ => {}
        }
    }
    let mut written = vec![false; unit.variables.len()];
    while let Some(variable) = pending.pop() {
        written[variable.index()] = true;
        pending.extend(bound.remove(&variable).into_iter().flatten());
    }
    written
}

/// Marks what is assigned to a `precise` variable or member, then what is assigned to each variable
/// that reads.
fn precise(unit: &Unit) -> Vec<bool> {
    let members = unit
        .types
        .structs
        .iter()
        .flat_map(|(_, definition)| &definition.members)
        .map(|member| &member.qualifiers);
    let declares_any = unit
        .variables
        .iter()
        .map(|(_, variable)| &variable.qualifiers)
        .chain(members)
        .any(|it| it.has(Flags::PRECISE));
    let mut pending: Vec<_> = unit
        .exprs
        .handles()
        .filter(|&expr| unit[expr].flags.contains(ExprFlags::PRECISE))
        .collect();
    if !declares_any && pending.is_empty() {
        return Vec::new();
    }
    let mut assignments = FxHashMap::<VariableId, Vec<ExprId>>::default();
    for (id, expr) in unit.exprs.iter() {
        let target = match expr.kind {
            ExprKind::Assign { target, .. } => target,
            ExprKind::Unary(op, target) if op.writes() => target,
            _ => continue,
        };
        let is_precise = |part| {
            unit.qualifiers(part)
                .is_some_and(|it| it.has(Flags::PRECISE))
        };
        let holds_precise = unit.types.as_struct(expr.ty).is_some_and(|it| {
            it.members
                .iter()
                .any(|member| member.qualifiers.has(Flags::PRECISE))
        });
        if holds_precise || unit.access_path(target).any(is_precise) {
            pending.push(id);
        } else if let Some(variable) = unit.root_variable(target) {
            assignments.entry(variable).or_default().push(id);
        }
    }
    let mut marked = vec![false; unit.exprs.len()];
    while let Some(expr) = pending.pop() {
        if !std::mem::replace(&mut marked[expr.index()], true) {
            match unit[expr].kind {
                ExprKind::Variable(variable) => {
                    pending.extend(assignments.remove(&variable).into_iter().flatten())
                }
                ExprKind::Assign {
                    op: None, value, ..
                } => pending.push(value),
                kind => pending.extend(unit.operands(kind)),
            }
        }
    }
    marked
}

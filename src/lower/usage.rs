//! What must be known of a whole unit before any of it is lowered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::MARKED;
use crate::{
    builtins::Mode,
    link::{Node, exprs_in},
    tree::{Body, ExprId, ExprKind, FunctionId, Item, LayoutKey, Storage, Unit, VariableId},
};

pub struct Usage {
    /// By variable: whether anything assigns it, or could through a pointer.
    written: Vec<bool>,
    /// The parameters that some call binds to memory which other invocations can see.
    shared: FxHashSet<VariableId>,
    /// Some parameter is such memory, or a mesh's outputs, though its class is `Function`.
    pub passes_shared_places: bool,
    /// A geometry shader has more than the one stream that needs no decoration.
    pub has_streams: bool,
    /// A member of some struct is `precise` or coherent.
    pub has_marked_members: bool,
}

impl Usage {
    pub fn of(unit: &Unit, reachable: &[FunctionId]) -> Self {
        let has_streams = unit
            .globals
            .iter()
            .any(|&global| unit[global].qualifiers.get(LayoutKey::Stream) > Some(0));
        let mut members = unit.types.structs.iter().flat_map(|(_, it)| &it.members);
        let shared = shared_parameters(unit, reachable);
        Self {
            written: written(unit),
            passes_shared_places: !shared.is_empty() || !unit.setters.is_empty(),
            shared,
            has_marked_members: members.any(|member| member.qualifiers.has(MARKED)),
            has_streams,
        }
    }

    pub fn is_written(&self, variable: VariableId) -> bool {
        self.written[variable.index()]
    }

    /// Whether an argument may be seen by others while its callee runs, so that a copy would undo
    /// their writes, or be lost to an `IgnoreHit`.
    pub fn may_be_shared(&self, unit: &Unit, argument: ExprId) -> bool {
        unit.passes_shared_memory_in_place && is_shared(unit, argument)
            || unit
                .root_variable(argument)
                .is_some_and(|root| self.shared.contains(&root))
    }
}

fn is_shared(unit: &Unit, place: ExprId) -> bool {
    use Storage::*;
    unit.access_path(place).any(|part| match unit[part].kind {
        ExprKind::Deref(_) => true,
        ExprKind::Variable(variable) => matches!(
            unit[variable].qualifiers.storage,
            Workgroup | Buffer | TaskPayload | IncomingRayPayload | IncomingCallableData | Class(_)
        ),
        _ => false,
    })
}

fn shared_parameters(unit: &Unit, reachable: &[FunctionId]) -> FxHashSet<VariableId> {
    let (mut shared, mut pending) = (FxHashSet::default(), Vec::new());
    if !unit.passes_shared_memory_in_place {
        return shared;
    }
    // The parameters that each parameter is handed on to.
    let mut handed_to = FxHashMap::<VariableId, Vec<VariableId>>::default();
    let by_address = |variable: VariableId| unit[variable].qualifiers.storage.writes_to_caller();
    let takes_address =
        |&callee: &FunctionId| unit[callee].parameters.iter().any(|&it| by_address(it));
    let callers = reachable
        .iter()
        .filter(|&&it| unit[it].calls.iter().any(|call| takes_address(&call.0)));
    let bodies = callers.flat_map(|&caller| match unit[caller].body {
        Body::Statements(body) => &unit[body],
        _ => &[],
    });
    let initialisers = unit.items.iter().filter_map(|item| match item {
        Item::Initialiser(stmt) => Some(stmt),
        Item::Function(_) => None,
    });
    for expr in exprs_in(unit, bodies.chain(initialisers).copied().map(Node::Stmt)) {
        let ExprKind::Call {
            function,
            arguments,
        } = unit[expr].kind
        else {
            continue;
        };
        let pairs = unit[arguments].iter().zip(&unit[function].parameters);
        for (&argument, &parameter) in pairs.filter(|pair| by_address(*pair.1)) {
            match unit.root_variable(argument) {
                Some(root) if by_address(root) => {
                    handed_to.entry(root).or_default().push(parameter)
                }
                _ if is_shared(unit, argument) => pending.push(parameter),
                _ => {}
            }
        }
    }
    while let Some(parameter) = pending.pop() {
        shared.insert(parameter);
        pending.extend(handed_to.remove(&parameter).into_iter().flatten());
    }
    shared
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

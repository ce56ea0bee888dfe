//! Makes one unit of a stage's several. A global or a function that two declare becomes one.

use rustc_hash::FxHashMap;

use super::{
    copy::Copier,
    locations::is_builtin,
    matching::{Comparison, Declaration},
};
use crate::{
    source::{Session, Span},
    tree::{
        Body, EntryPoint, ExprKind, Flags, FunctionId, Item, LayoutKey, Mode, Qualifiers, Storage,
        Unit, Variable, VariableId,
    },
};

/// Adds `from` to `into`. Both were checked in `session`.
pub fn absorb(into: &mut Unit, from: &Unit, session: &mut Session) {
    if !into.link_policy.joins_units || !from.link_policy.joins_units {
        session.diagnostics.error(
            Span::NONE,
            "only desktop GLSL may have several files for one stage",
        );
        return;
    }
    let twins = twin_variables(into, from, session);
    let structs = from.types.structs.iter().map(|(theirs, definition)| {
        let mut alike = into
            .types
            .structs
            .iter()
            .filter(|(_, ours)| ours.name == definition.name);
        let sides = [(&*into, &session.names), (from, &session.names)];
        let same_role = |ours| {
            into.types[ours]
                .block
                .as_ref()
                .map(|it: &Qualifiers| it.storage)
                == definition.block.as_ref().map(|it| it.storage)
        };
        alike
            .find(|&(ours, _)| {
                same_role(ours) && Comparison::between(sides).same_struct(ours, theirs)
            })
            .map(|(ours, _)| ours)
    });
    let structs = structs.collect();
    let mut copier = Copier::new(into, from, &twins, structs);
    copier.functions = twin_functions(&mut copier, session);
    copier.copy_all();
    for (theirs, ours) in from
        .variables
        .handles()
        .zip(twins)
        .filter_map(|(theirs, ours)| Some((theirs, ours?)))
    {
        let theirs = copier.variable(&from[theirs]);
        merge_variable(copier.into, ours, theirs);
    }
    let items = from.items.iter().map(|&item| match item {
        Item::Function(function) => Item::Function(copier.functions[function.index()]),
        Item::Initialiser(stmt) => Item::Initialiser(copier.stmt_id(stmt)),
    });
    let items: Vec<_> = items.collect();
    let globals: Vec<_> = from
        .globals
        .iter()
        .map(|&global| copier.variable_id(global))
        .collect();
    let entry = from
        .entry_points
        .first()
        .map(|entry| copier.entry_point(entry));
    into.items.extend(items);
    extend_new(&mut into.globals, &globals);
    if let (Some(ours), Some(theirs)) = (into.entry_points.first_mut(), entry) {
        merge_entry_point(ours, theirs, session);
    }
    merge_requests(into, from);
}

fn is_global(variable: &Variable) -> bool {
    match variable.qualifiers.storage {
        Storage::Constant => variable.qualifiers.get(LayoutKey::ConstantId).is_some(),
        storage => storage != Storage::Local && !storage.is_parameter(),
    }
}

/// For each variable of `from`, the global of `into` that it declares again.
fn twin_variables(into: &Unit, from: &Unit, session: &mut Session) -> Vec<Option<VariableId>> {
    let names = &session.names;
    let globals = into
        .variables
        .iter()
        .filter(|(_, variable)| is_global(variable));
    let known: FxHashMap<_, _> = globals
        .map(|(id, variable)| (Declaration::new(into, names, variable).key(), id))
        .collect();
    let twins = from.variables.iter().map(|(_, variable)| {
        let theirs = Declaration::new(from, names, variable);
        let &id = known.get(&theirs.key()).filter(|_| is_global(variable))?;
        let ours = Declaration::new(into, names, &into[id]);
        let difference = match ours.variable.qualifiers.storage == variable.qualifiers.storage {
            true if is_builtin(variable, &from.types, names) => None,
            true => ours.difference(theirs),
            false => Some("storage"),
        };
        if let Some(difference) = difference {
            let message = format!(
                "`{}` differs in its {difference} from another file's",
                ours.name()
            );
            session
                .diagnostics
                .error(theirs.span(), message)
                .label(ours.span(), "the other declaration");
        }
        Some(id)
    });
    twins.collect()
}

/// For each function of the copier's source, the function that it is or will be.
fn twin_functions(copier: &mut Copier, session: &mut Session) -> Vec<FunctionId> {
    let from = copier.from;
    let signatures = copier.into.functions.iter().map(|(id, function)| {
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|&parameter| copier.into[parameter].ty)
            .collect();
        ((function.name, parameters), id)
    });
    let known: FxHashMap<_, _> = signatures.collect();
    let mut fresh = (copier.into.functions.len()..).map(FunctionId::from_index);
    let twins = from.functions.iter().filter_map(|(_, theirs)| {
        let parameters = theirs
            .parameters
            .iter()
            .map(|&parameter| copier.ty(from[parameter].ty))
            .collect();
        let Some(&id) = known.get(&(theirs.name, parameters)) else {
            return fresh.next();
        };
        let result = copier.ty(theirs.result);
        let ours = &copier.into[id];
        let mut directions = ours.parameters.iter().zip(&theirs.parameters);
        let fault = match (ours.body, theirs.body) {
            (Body::Statements(_), Body::Statements(_)) => Some("has a body in two files"),
            _ if ours.result != result => Some("returns another type in another file"),
            _ if directions.any(|(&a, &b)| {
                copier.into[a].qualifiers.storage != from[b].qualifiers.storage
            }) =>
            {
                Some("passes a parameter another way in another file")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            let message = format!("`{}` {fault}", &session.names[theirs.name]);
            session
                .diagnostics
                .error(theirs.span, message)
                .label(ours.span, "the other one");
        }
        Some(id)
    });
    twins.collect()
}

/// What either declaration states holds for both. Of two sizes for a built-in, the larger holds.
fn merge_variable(unit: &mut Unit, id: VariableId, theirs: Variable) {
    let size = |ty| unit.types.scalar_count(ty, u32::MAX.into());
    let grows = size(theirs.ty) > size(unit[id].ty);
    let ours = &mut unit[id];
    ours.value = ours.value.or(theirs.value);
    ours.qualifiers.flags |= theirs.qualifiers.flags & (Flags::INVARIANT | Flags::PRECISE);
    ours.qualifiers.inferred.is_used |= theirs.qualifiers.inferred.is_used;
    theirs
        .qualifiers
        .layout()
        .iter()
        .for_each(|&(key, value)| ours.qualifiers.set(key, value));
    if ours.ty == theirs.ty {
        return;
    } else if grows {
        ours.ty = theirs.ty;
    }
    // An operand comes before what is computed from it, so one pass carries the type outwards.
    for expr in unit.exprs.handles() {
        if unit.root_variable(expr) == Some(id) {
            unit[expr].ty = match unit[expr].kind {
                ExprKind::Variable(_) => unit[id].ty,
                ExprKind::Member { base, index } => unit.types.part(unit[base].ty, index),
                ExprKind::Index { base, .. } => unit.types.part(unit[base].ty, 0),
                _ => continue,
            };
        }
    }
}

fn merge_entry_point(ours: &mut EntryPoint, theirs: EntryPoint, session: &mut Session) {
    ours.function = ours.function.or(theirs.function);
    extend_new(&mut ours.interface, &theirs.interface);
    for Mode { mode, operands } in theirs.modes {
        match ours.modes.iter_mut().find(|stated| stated.mode == mode) {
            None => ours.modes.push(Mode { mode, operands }),
            Some(stated) if stated.operands == operands => {}
            Some(_) => {
                session.diagnostics.error(
                    Span::NONE,
                    "two files give one layout qualifier of the stage different values",
                );
            }
        }
    }
}

fn merge_requests(into: &mut Unit, from: &Unit) {
    into.origin.version = into.origin.version.max(from.origin.version);
    extend_new(&mut into.origin.extensions, &from.origin.extensions);
    into.origin.extensions.sort_unstable();
    into.capabilities.extend(&from.capabilities);
    extend_new(&mut into.spirv_extensions, &from.spirv_extensions);
    into.vulkan_memory_model |= from.vulkan_memory_model;
    into.storage_buffer_class |= from.storage_buffer_class;
    into.replicated_composites |= from.replicated_composites;
}

fn extend_new<T: Copy + Eq + std::hash::Hash>(list: &mut Vec<T>, more: &[T]) {
    let known: rustc_hash::FxHashSet<_> = list.iter().copied().collect();
    list.extend(more.iter().filter(|item| !known.contains(item)));
}

//! What changes a module by being written, whether or not an entry point reaches it.

use crate::{
    options::DebugInfo,
    source::{Session, Span},
    tree::{Flags, Item, Storage, Unit},
};

/// The places of the variables of the interface, of initialisers, of the entry points and exports,
/// and those that the checker has noted.
pub fn side_effects(unit: &Unit, debug: DebugInfo, session: &Session) -> Vec<Span> {
    let variables = unit.variables.iter().map(|(_, variable)| variable);
    let lasting = variables.filter(|it| match it.qualifiers.storage {
        Storage::Constant => it.qualifiers.has(Flags::SPECIALISED),
        // One is made where it is first used, but described in the order of declaration.
        Storage::Private => matches!(debug, DebugInfo::Full { .. }),
        storage => storage != Storage::Local && !storage.is_parameter(),
    });
    let entries = unit.entry_points.iter().filter_map(|entry| entry.function);
    let functions = entries.chain(unit.exports.iter().copied());
    let initialisers = unit.items.iter().filter_map(|item| match *item {
        Item::Initialiser(stmt) => Some(unit[stmt].span),
        Item::Function(_) => None,
    });
    let noted = session.side_effects.iter().copied();
    (lasting.map(|variable| variable.span))
        .chain(functions.map(|function| unit[function].span))
        .chain(initialisers)
        .chain(noted)
        .collect()
}

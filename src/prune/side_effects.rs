//! What changes a module by being written, whether or not an entry point reaches it.

use crate::{
    source::{Session, Span},
    tree::{Flags, Storage, Unit},
};

/// The places of the variables that outlive a call, of the entry points and exports, and those that the checker has noted.
pub fn side_effects(unit: &Unit, session: &Session) -> Vec<Span> {
    let variables = unit.variables.iter().map(|(_, variable)| variable);
    let lasting = variables.filter(|it| match it.qualifiers.storage {
        Storage::Constant => it.qualifiers.has(Flags::SPECIALISED),
        storage => storage != Storage::Local && !storage.is_parameter(),
    });
    let entries = unit.entry_points.iter().filter_map(|entry| entry.function);
    let functions = entries.chain(unit.exports.iter().copied());
    let noted = session.side_effects.iter().copied();
    (lasting.map(|variable| variable.span))
        .chain(functions.map(|function| unit[function].span))
        .chain(noted)
        .collect()
}

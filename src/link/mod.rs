//! From checked units to a program: one unit a stage, each resource and stage variable with its
//! place.
//!
//! Works on the tree. Nothing after it chooses a binding or a location.

mod bindings;
mod copy;
mod exclusions;
mod initialisers;
mod join;
mod liveness;
mod locations;
mod matching;
mod modes;
mod nodes;
mod numbers;
mod resource;
mod stages;
mod unset;

pub use initialisers::Initialisers;
pub use nodes::{Node, exprs_in};
pub use stages::check_stages;
pub use unset::warn_of_unset;

use self::liveness::Liveness;
use crate::{
    check::check_calls,
    codes::ExecutionMode,
    options::{Options, Stage, Stages},
    source::{Session, Span},
    tree::{Flags, Storage, Unit},
};

/// One unit for each stage, in pipeline order, each with the session that its names belong to.
pub type Program<'a> = [(&'a mut Unit, &'a mut Session)];

/// Leaves one unit, which has an entry point, or reports why not.
pub fn join(units: &mut Vec<Unit>, session: &mut Session) {
    for other in units.split_off(1) {
        join::absorb(&mut units[0], &other, session);
    }
    if units[0].link_policy.checks_whole_stage {
        modes::complete(&mut units[0], session);
        exclusions::check(&units[0], session);
        check_calls(
            &units[0],
            units[0]
                .entry_points
                .iter()
                .filter_map(|entry| entry.function),
            session,
        );
    }
    unflatten_vertex_inputs(&mut units[0]);
    for entry in units[0]
        .entry_points
        .iter()
        .filter(|entry| entry.function.is_none())
    {
        let (stage, name) = (entry.stage.name(), &session.names[entry.name]);
        session.diagnostics.error(
            Span::NONE,
            format!("the {stage} stage has no entry point: `{name}` is not defined"),
        );
    }
}

/// In a library with a pixel shader, every integer built-in is flat. A vertex shader's must not be.
fn unflatten_vertex_inputs(unit: &mut Unit) {
    let has = |stage| unit.entry_points.iter().any(|entry| entry.stage == stage);
    if !has(Stage::Vertex) || !has(Stage::Fragment) {
        return;
    }
    let [of_vertices, of_pixels] = [Stage::Vertex, Stage::Fragment]
        .map(|stage| Liveness::in_stages(unit, Stages::of(&[stage])));
    for variable in unit.variables.handles() {
        let qualifiers = &mut unit[variable].qualifiers;
        if qualifiers.storage == Storage::Input
            && of_vertices.has(variable)
            && !of_pixels.has(variable)
        {
            qualifiers.flags.remove(Flags::FLAT);
        }
    }
}

/// Gives every resource its set and binding, and GLSL's variables the locations that they lack.
pub fn assign(program: &mut Program, options: &Options) {
    for (unit, session) in program.iter_mut() {
        for entry in unit
            .entry_points
            .iter_mut()
            .filter(|_| options.codegen.maximal_reconvergence)
        {
            entry.set_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        if unit.link_policy.assigns_locations && options.bindings.auto_locate {
            locations::assign(unit, &session.names, options);
        }
    }
    bindings::assign(program, options);
}

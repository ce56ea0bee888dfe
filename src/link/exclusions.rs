//! What a GLSL stage may not have both of, in any of the units that it was joined from.

use crate::{
    codes::ExecutionMode,
    options::{Profile, Stage},
    source::{Session, Span},
    tree::{LayoutKey, Storage, Unit, Variable},
};

pub fn check(unit: &Unit, session: &mut Session) {
    let (entry, diagnostics) = (&unit.entry_points[0], &mut session.diagnostics);
    let stored = |storage| {
        let globals = unit.globals.iter().map(|&global| &unit[global]);
        globals.filter(move |it| it.qualifiers.storage == storage)
    };
    let mut report = |variable: Option<&Variable>, message: &str| {
        if let Some(variable) = variable {
            diagnostics.error(variable.span, message);
        }
    };
    match entry.stage {
        Stage::Fragment => {
            let is_used = |it: &&Variable| it.qualifiers.inferred.is_used;
            let own = stored(Storage::Output).filter(|it| !it.qualifiers.inferred.is_predeclared);
            let [colour, data] = ["gl_FragColor", "gl_FragData"].map(|name| {
                let name = session.names.find(name)?;
                let variables = unit.variables.iter().map(|(_, it)| it);
                variables.filter(is_used).find(|it| it.name == name)
            });
            report(
                data.and(colour),
                "a shader cannot use both `gl_FragColor` and `gl_FragData`",
            );
            report(
                colour.or(data).and(own.clone().find(is_used)),
                "a shader that uses `gl_FragColor` or `gl_FragData` cannot use outputs of its own",
            );
            if unit.origin.profile == Profile::Es
                && !unit.origin.is_for_vulkan
                && own.clone().count() > 1
            {
                report(
                    own.clone()
                        .find(|it| it.qualifiers.get(LayoutKey::Location).is_none()),
                    "in ES, each of several fragment outputs needs a `location`",
                );
            }
            if entry.mode(ExecutionMode::PostDepthCoverage).is_some()
                && entry.mode(ExecutionMode::EarlyFragmentTests).is_none()
            {
                diagnostics.error(
                    Span::NONE,
                    "`post_depth_coverage` needs `early_fragment_tests`",
                );
            }
        }
        Stage::Compute | Stage::Task | Stage::Mesh => {
            report(
                stored(Storage::TaskPayload).nth(1),
                "a shader can declare only one task payload",
            );
            let is_block = |it: &&Variable| unit.types.is_block(it.ty);
            let block = stored(Storage::Workgroup).find(is_block);
            report(
                block.and(stored(Storage::Workgroup).find(|it| !is_block(it))),
                "a shader that has shared blocks cannot have other shared variables",
            );
        }
        _ => {}
    }
}

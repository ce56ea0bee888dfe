//! The execution modes of a stage whose units have been joined: what they must state, and what is
//! implied.

use crate::{
    codes::ExecutionMode as Mode,
    options::Stage,
    source::{Session, Span},
    tree::{EntryPoint, Unit},
};

/// A stage needs one of the modes, which the source writes so.
const REQUIRED: [(Stage, &[Mode], &str); 8] = [
    (
        Stage::TessControl,
        &[Mode::OutputVertices],
        "layout(vertices = 3) out;",
    ),
    (
        Stage::TessEvaluation,
        Mode::INPUT_PRIMITIVES,
        "layout(triangles) in;",
    ),
    (
        Stage::Geometry,
        Mode::INPUT_PRIMITIVES,
        "layout(triangles) in;",
    ),
    (
        Stage::Geometry,
        Mode::OUTPUT_PRIMITIVES,
        "layout(triangle_strip) out;",
    ),
    (
        Stage::Geometry,
        &[Mode::OutputVertices],
        "layout(max_vertices = 3) out;",
    ),
    (
        Stage::Mesh,
        Mode::OUTPUT_PRIMITIVES,
        "layout(triangles) out;",
    ),
    (
        Stage::Mesh,
        &[Mode::OutputVertices],
        "layout(max_vertices = 3) out;",
    ),
    (
        Stage::Mesh,
        &[Mode::OutputPrimitivesEXT],
        "layout(max_primitives = 1) out;",
    ),
];

/// A stage with none of the modes has the first, with these operands.
const IMPLIED: [(Stage, &[Mode], &[u32]); 7] = [
    (Stage::TessEvaluation, Mode::SPACINGS, &[]),
    (Stage::TessEvaluation, Mode::WINDINGS, &[]),
    (Stage::Geometry, &[Mode::Invocations], &[1]),
    (Stage::Fragment, Mode::ORIGINS, &[]),
    (Stage::Compute, Mode::WORKGROUP_SIZES, &[1, 1, 1]),
    (Stage::Task, Mode::WORKGROUP_SIZES, &[1, 1, 1]),
    (Stage::Mesh, Mode::WORKGROUP_SIZES, &[1, 1, 1]),
];

fn lacks(entry: &EntryPoint, stage: Stage, modes: &[Mode]) -> bool {
    entry.stage == stage && modes.iter().all(|&mode| entry.mode(mode).is_none())
}

/// For GLSL, where any unit of a stage may hold a layout.
pub fn complete(unit: &mut Unit, session: &mut Session) {
    for entry in &mut unit.entry_points {
        for (stage, _, example) in REQUIRED
            .into_iter()
            .filter(|row| lacks(entry, row.0, row.1))
        {
            session.diagnostics.error(
                Span::NONE,
                format!(
                    "a {} shader needs a declaration such as `{example}`",
                    stage.name()
                ),
            );
        }
        for (stage, modes, operands) in IMPLIED {
            if lacks(entry, stage, modes) {
                entry.set_mode(modes[0], operands);
            }
        }
    }
}

//! The execution modes of a stage whose units have been joined: what they must state, and what is
//! implied.

use crate::{
    codes::ExecutionMode as Mode,
    options::Stage,
    source::{Session, Span},
    tree::{EntryPoint, Unit},
};

const WORKGROUP_SIZES: &[Mode] = &[
    Mode::LocalSize,
    Mode::LocalSizeId,
    Mode::TileShadingRateQCOM,
];

/// A stage needs one of the modes, which the source writes so.
const REQUIRED: [(Stage, &[Mode], &str); 8] = [
    (
        Stage::TessControl,
        &[Mode::OutputVertices],
        "layout(vertices = 3) out;",
    ),
    (
        Stage::TessEvaluation,
        EntryPoint::INPUT_PRIMITIVES,
        "layout(triangles) in;",
    ),
    (
        Stage::Geometry,
        EntryPoint::INPUT_PRIMITIVES,
        "layout(triangles) in;",
    ),
    (
        Stage::Geometry,
        EntryPoint::OUTPUT_PRIMITIVES,
        "layout(triangle_strip) out;",
    ),
    (
        Stage::Geometry,
        &[Mode::OutputVertices],
        "layout(max_vertices = 3) out;",
    ),
    (
        Stage::Mesh,
        EntryPoint::OUTPUT_PRIMITIVES,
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
    (
        Stage::TessEvaluation,
        &[
            Mode::SpacingEqual,
            Mode::SpacingFractionalEven,
            Mode::SpacingFractionalOdd,
        ],
        &[],
    ),
    (
        Stage::TessEvaluation,
        &[Mode::VertexOrderCcw, Mode::VertexOrderCw],
        &[],
    ),
    (Stage::Geometry, &[Mode::Invocations], &[1]),
    (
        Stage::Fragment,
        &[Mode::OriginLowerLeft, Mode::OriginUpperLeft],
        &[],
    ),
    (Stage::Compute, WORKGROUP_SIZES, &[1, 1, 1]),
    (Stage::Task, WORKGROUP_SIZES, &[1, 1, 1]),
    (Stage::Mesh, WORKGROUP_SIZES, &[1, 1, 1]),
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

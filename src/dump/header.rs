//! The lines before the tree: the version, the extensions and the execution modes.

use super::{Printer, Task};
use crate::{
    codes::ExecutionMode as Mode,
    options::{Profile, Stage},
    tree::{EntryPoint, ExprKind, LayoutKey, Operand},
};

const INPUTS: [(Mode, &str); 7] = [
    (Mode::InputPoints, "points"),
    (Mode::InputLines, "lines"),
    (Mode::InputLinesAdjacency, "lines_adjacency"),
    (Mode::Triangles, "triangles"),
    (Mode::InputTrianglesAdjacency, "triangles_adjacency"),
    (Mode::Quads, "quads"),
    (Mode::Isolines, "isolines"),
];
const OUTPUTS: [(Mode, &str); 5] = [
    (Mode::OutputPoints, "points"),
    (Mode::OutputLineStrip, "line_strip"),
    (Mode::OutputTriangleStrip, "triangle_strip"),
    (Mode::OutputLinesEXT, "lines"),
    (Mode::OutputTrianglesEXT, "triangles"),
];
const SPACINGS: [(Mode, &str); 3] = [
    (Mode::SpacingEqual, "equal_spacing"),
    (Mode::SpacingFractionalEven, "fractional_even_spacing"),
    (Mode::SpacingFractionalOdd, "fractional_odd_spacing"),
];
const ORDERS: [(Mode, &str); 2] = [(Mode::VertexOrderCw, "cw"), (Mode::VertexOrderCcw, "ccw")];

/// The modes that have a line to themselves: first those of any stage, then those that follow the
/// stage's own.
const LEADING: [(Mode, &str); 3] = [
    (Mode::Xfb, "in xfb mode"),
    (
        Mode::SubgroupUniformControlFlowKHR,
        "subgroup_uniform_control_flow",
    ),
    (Mode::MaximallyReconvergesKHR, "maximally_reconverges"),
];
const TRAILING: [(Mode, &str); 16] = [
    (Mode::PointMode, "using point mode"),
    (
        Mode::PixelCenterInteger,
        "gl_FragCoord pixel center is integer",
    ),
    (Mode::OriginUpperLeft, "gl_FragCoord origin is upper left"),
    (Mode::EarlyFragmentTests, "using early_fragment_tests"),
    (Mode::PostDepthCoverage, "using post_depth_coverage"),
    (
        Mode::NonCoherentColorAttachmentReadEXT,
        "using non_coherent_color_attachment_readEXT",
    ),
    (
        Mode::NonCoherentDepthAttachmentReadEXT,
        "using non_coherent_depth_attachment_readEXT",
    ),
    (
        Mode::NonCoherentStencilAttachmentReadEXT,
        "using non_coherent_stencil_attachment_readEXT",
    ),
    (
        Mode::NonCoherentTileAttachmentReadQCOM,
        "using non_coherent_attachment_readQCOM",
    ),
    (Mode::DepthGreater, "using depth_greater"),
    (Mode::DepthLess, "using depth_less"),
    (Mode::DepthUnchanged, "using depth_unchanged"),
    (
        Mode::PixelInterlockOrderedEXT,
        "interlock ordering = pixel_interlock_ordered",
    ),
    (
        Mode::PixelInterlockUnorderedEXT,
        "interlock ordering = pixel_interlock_unordered",
    ),
    (
        Mode::SampleInterlockOrderedEXT,
        "interlock ordering = sample_interlock_ordered",
    ),
    (
        Mode::SampleInterlockUnorderedEXT,
        "interlock ordering = sample_interlock_unordered",
    ),
];

impl Printer<'_> {
    pub(super) fn header(&self) -> String {
        let origin = &self.unit.origin;
        let mut lines = vec![format!("Shader version: {}", origin.version)];
        lines.extend(
            origin
                .extensions
                .iter()
                .map(|name| format!("Requested {name}")),
        );
        for entry in &self.unit.entry_points {
            let present = |rows: &'static [(Mode, &str)]| {
                rows.iter()
                    .filter(|row| entry.mode(row.0).is_some())
                    .map(|row| row.1.to_owned())
            };
            lines.extend(
                present(&LEADING)
                    .chain(self.stage_lines(entry))
                    .chain(present(&TRAILING)),
            );
            let has = |mode| entry.mode(mode).is_some();
            if !self.is_glsl()
                && has(Mode::DepthReplacing)
                && !has(Mode::DepthGreater)
                && !has(Mode::DepthLess)
            {
                lines.push("using depth_any".into());
            }
        }
        lines.join("\n") + "\n"
    }

    fn stage_lines(&self, entry: &EntryPoint) -> Vec<String> {
        let numbers = |mode| -> Option<Vec<i64>> {
            entry
                .mode(mode)?
                .iter()
                .map(|&operand| self.number(operand))
                .collect()
        };
        let count = |label: &str, mode| {
            format!(
                "{label} = {}",
                numbers(mode)
                    .and_then(|it| it.first().copied())
                    .unwrap_or(-1)
            )
        };
        let choice = |label: &str, rows: &[(Mode, &str)]| {
            format!(
                "{label} = {}",
                rows.iter()
                    .find(|row| entry.mode(row.0).is_some())
                    .map_or("none", |row| row.1)
            )
        };
        let triple = |label: &str, values: Vec<i64>| {
            format!("{label} = ({}, {}, {})", values[0], values[1], values[2])
        };
        let mut lines = match entry.stage {
            Stage::TessControl => {
                let stated = [
                    choice("vertex spacing", &SPACINGS),
                    choice("triangle order", &ORDERS),
                ];
                let stated = stated.into_iter().filter(|line| !line.ends_with("none"));
                return [count("vertices", Mode::OutputVertices)]
                    .into_iter()
                    .chain(stated)
                    .collect();
            }
            Stage::TessEvaluation => {
                return vec![
                    choice("input primitive", &INPUTS),
                    choice("vertex spacing", &SPACINGS),
                    choice("triangle order", &ORDERS),
                ];
            }
            Stage::Geometry => {
                return vec![
                    match numbers(Mode::Invocations).as_deref() {
                        Some([1]) if !self.is_glsl() && !self.linked => "invocations = -1".into(),
                        _ => count("invocations", Mode::Invocations),
                    },
                    count("max_vertices", Mode::OutputVertices),
                    choice("input primitive", &INPUTS),
                    choice("output primitive", &OUTPUTS),
                ];
            }
            Stage::Mesh => vec![
                count("max_vertices", Mode::OutputVertices),
                count("max_primitives", Mode::OutputPrimitivesEXT),
                choice("output primitive", &OUTPUTS),
            ],
            Stage::Compute | Stage::Task => Vec::new(),
            _ => return Vec::new(),
        };
        let is_triple = |values: &Vec<i64>| values.len() == 3;
        lines.push(triple(
            "local_size",
            numbers(Mode::LocalSize)
                .or_else(|| numbers(Mode::LocalSizeId))
                .filter(is_triple)
                .unwrap_or(vec![1; 3]),
        ));
        lines.extend(
            self.workgroup_ids()
                .filter(is_triple)
                .map(|ids| triple("local_size ids", ids)),
        );
        lines.extend(
            numbers(Mode::TileShadingRateQCOM)
                .filter(is_triple)
                .map(|rates| triple("shading_rateQCOM", rates)),
        );
        lines
    }

    fn number(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Literal(word) => Some(word.into()),
            Operand::Id(expr) => {
                let default = self
                    .unit
                    .root_variable(expr)
                    .and_then(|constant| self.unit[constant].value);
                Some(self.unit.integer(default.unwrap_or(expr))? as i64)
            }
            Operand::String(_) => None,
        }
    }

    fn workgroup_ids(&self) -> Option<Vec<i64>> {
        let (unit, name) = (self.unit, self.session.names.find("gl_WorkGroupSize")?);
        let (_, size) = unit
            .variables
            .iter()
            .filter(|(_, variable)| variable.name == name)
            .last()?;
        let ExprKind::Construct(axes) = unit[size.value?].kind else {
            return None;
        };
        let id = |&axis| {
            unit.qualifiers(axis)
                .and_then(|it| it.get(LayoutKey::ConstantId))
                .map_or(-1, i64::from)
        };
        Some(unit[axes].iter().map(id).collect())
    }

    /// OpenGL's vertex shaders list these two whether or not they name them.
    pub(super) fn implicit_objects(&self) -> Vec<Task> {
        let (origin, unit) = (&self.unit.origin, self.unit);
        let is_vertex = unit
            .entry_points
            .iter()
            .any(|entry| entry.stage == Stage::Vertex);
        let precision = if origin.profile == Profile::Es {
            " highp"
        } else {
            ""
        };
        let objects = [
            ("gl_VertexID", "VertexId", 130),
            ("gl_InstanceID", "InstanceId", 140),
        ];
        let listed = objects.into_iter().filter(|object| {
            is_vertex && self.is_glsl() && !origin.is_for_vulkan && origin.version >= object.2
        });
        listed
            .map(|(name, builtin, _)| {
                Task::Text(
                    None,
                    format!("'{name}' ( gl_{builtin}{precision} int {builtin})"),
                )
            })
            .collect()
    }
}

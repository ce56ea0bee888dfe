//! The stages of a pipeline.

use crate::codes::ExecutionModel;

/// A stage of a graphics, compute or ray-tracing pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Task,
    Mesh,
}

/// The stage, its file extension, its name in prose, and its execution model.
const STAGES: [(Stage, &str, &str, ExecutionModel); 14] = [
    (Stage::Vertex, "vert", "vertex", ExecutionModel::Vertex),
    (
        Stage::TessControl,
        "tesc",
        "tessellation control",
        ExecutionModel::TessellationControl,
    ),
    (
        Stage::TessEvaluation,
        "tese",
        "tessellation evaluation",
        ExecutionModel::TessellationEvaluation,
    ),
    (
        Stage::Geometry,
        "geom",
        "geometry",
        ExecutionModel::Geometry,
    ),
    (
        Stage::Fragment,
        "frag",
        "fragment",
        ExecutionModel::Fragment,
    ),
    (Stage::Compute, "comp", "compute", ExecutionModel::GLCompute),
    (
        Stage::RayGeneration,
        "rgen",
        "ray-generation",
        ExecutionModel::RayGenerationKHR,
    ),
    (
        Stage::Intersection,
        "rint",
        "intersection",
        ExecutionModel::IntersectionKHR,
    ),
    (Stage::AnyHit, "rahit", "any-hit", ExecutionModel::AnyHitKHR),
    (
        Stage::ClosestHit,
        "rchit",
        "closest-hit",
        ExecutionModel::ClosestHitKHR,
    ),
    (Stage::Miss, "rmiss", "miss", ExecutionModel::MissKHR),
    (
        Stage::Callable,
        "rcall",
        "callable",
        ExecutionModel::CallableKHR,
    ),
    (Stage::Task, "task", "task", ExecutionModel::TaskEXT),
    (Stage::Mesh, "mesh", "mesh", ExecutionModel::MeshEXT),
];

impl Stage {
    /// Every stage.
    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    /// The stage of a file extension such as `frag`.
    pub fn from_extension(extension: &str) -> Option<Stage> {
        Self::all().find(|stage| stage.extension() == extension)
    }

    /// The stage of a file extension, or of a name that glslc and `#pragma shader_stage` use.
    pub fn from_name(name: &str) -> Option<Stage> {
        Self::from_extension(match name {
            "vertex" => "vert",
            "tesscontrol" => "tesc",
            "tesseval" => "tese",
            "geometry" => "geom",
            "fragment" => "frag",
            "compute" => "comp",
            "raygen" => "rgen",
            "intersect" => "rint",
            "anyhit" => "rahit",
            "closest" => "rchit",
            "miss" => "rmiss",
            "callable" => "rcall",
            extension => extension,
        })
    }

    /// Its file extension.
    pub fn extension(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// Its name in prose.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].2
    }

    pub(crate) fn of_model(model: ExecutionModel) -> Option<Stage> {
        match model {
            ExecutionModel::TaskNV => Some(Self::Task),
            ExecutionModel::MeshNV => Some(Self::Mesh),
            _ => Self::all().find(|stage| stage.execution_model() == model),
        }
    }

    pub(crate) fn execution_model(self) -> ExecutionModel {
        STAGES[self as usize].3
    }
}

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(u16);

impl Stages {
    pub const ALL: Self = Self((1 << STAGES.len()) - 1);
    /// Those that run in workgroups.
    pub const WORKGROUP: Self = Self::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    pub const RAY: Self = Self::of(&[
        Stage::RayGeneration,
        Stage::Intersection,
        Stage::AnyHit,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::Callable,
    ]);

    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::of(rest).0),
        }
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(move |&stage| self.contains(stage))
    }
}

//! What only some entry points may do, in any function that they call.

use super::Entry;
use crate::{
    codes::{ExecutionMode as Mode, ExecutionModel, Op},
    ir::Id,
    options::Stage::*,
    verify::violation::{Rule::*, Verdict, ensure, prohibit},
};

/// Each row has a name, the stages that may do it with any further condition, the rule, and what a
/// message says that the others cannot do.
macro_rules! restrictions {
    (|$entry:ident| $($name:ident: $stages:pat $(if $also:expr)?, $rule:expr, $what:literal;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Restriction {
            $($name,)*
        }

        impl Restriction {
            fn check_stage(self, $entry: &Entry) -> Verdict {
                let (is_allowed, rule, what) = match self {
                    $(Self::$name => (matches!($entry.stage, $stages $(if $also)?), $rule, $what),)*
                };
                ensure!(is_allowed, rule, "this {} shader cannot {what}", $entry.stage.name());
                Ok(())
            }
        }
    };
}

restrictions! { |entry|
    // GL_NV_compute_shader_derivatives allows these in a shader that declares no groups.
    Derivatives: Fragment | Compute | Task | Mesh if !entry.is_nv_mesh_stage(), Spirv,
        "take derivatives";
    ImplicitLod: _ if entry.stage == Fragment || entry.has_any(Mode::DERIVATIVE_GROUPS)
        && !entry.is_nv_mesh_stage(), Spirv,
        "choose a texture's level of detail, since it has no derivatives; state the level";
    Discard: Fragment, Spirv, "discard a fragment or ask whether it is a helper";
    Interpolation: Fragment, Spirv, "interpolate an input";
    InputAttachment: Fragment, Spirv, "read an attachment";
    Interlock: Fragment if entry.has_any(Mode::INTERLOCKS), Spirv,
        "have a critical section, which needs a fragment shader that declares its interlock";
    EmitVertex: Geometry, Spirv, "emit vertices or end primitives";
    EmitMeshTasks: Task if entry.point.model == ExecutionModel::TaskEXT, Spirv,
        "launch mesh shaders";
    SetMeshOutputs: Mesh if entry.point.model == ExecutionModel::MeshEXT, Spirv,
        "set the size of a mesh";
    OutputRead: _ if entry.point.model != ExecutionModel::MeshEXT, Standalone("MeshEXT-07107"),
        "read its outputs";
    TraceRay: RayGeneration | ClosestHit | Miss, Spirv, "trace rays or use hit objects";
    ExecuteCallable: RayGeneration | ClosestHit | Miss | Callable, Spirv, "call a callable shader";
    Reorder: RayGeneration, Spirv, "reorder invocations";
    ReportIntersection: Intersection, Spirv, "report an intersection";
    EndHit: AnyHit, Spirv, "ignore a hit or end the search for one";
    HitAttributeWrite: Intersection, Standalone("HitAttributeKHR-04703"),
        "write the attributes of a hit";
    ControlBarrier: _ if entry.context.module.target.has_spirv(3)
        || matches!(entry.stage, TessControl | Compute | Task | Mesh),
        Spirv, "wait at a barrier before SPIR-V 1.3";
    SplitBarrier: Compute, Standalone("SplitBarrierEXT-13552"), "split a barrier";
    WorkgroupExecution: TessControl | Compute | Task | Mesh, Standalone("None-04637"),
        "wait for a workgroup, since it has none";
    WorkgroupMemoryScope: TessControl | Compute | Task | Mesh, Standalone("None-07321"),
        "use the scope of a workgroup, since it has none";
    WorkgroupMemoryScopeOfOldModel: _ if entry.stage != TessControl,
        Standalone("ExecutionModel-07320"),
        "use the scope of a workgroup without the Vulkan memory model";
    WorkgroupMatrix: Compute | Task | Mesh, Spirv,
        "share a cooperative matrix with a workgroup, since it has none";
    ShaderCallScope: RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable,
        Standalone("None-04640"),
        "use the scope of a shader call, which is for ray tracing";
}

impl Restriction {
    /// The one that an opcode has, whatever its operands.
    pub fn of_opcode(op: Op) -> Option<Self> {
        Some(match op {
            _ if (Op::DPdx..=Op::FwidthCoarse).contains(&op) => Self::Derivatives,
            _ if op.takes_derivatives() => Self::ImplicitLod,
            Op::Kill
            | Op::TerminateInvocation
            | Op::DemoteToHelperInvocation
            | Op::IsHelperInvocationEXT => Self::Discard,
            Op::ColorAttachmentReadEXT
            | Op::DepthAttachmentReadEXT
            | Op::StencilAttachmentReadEXT => Self::InputAttachment,
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => Self::Interlock,
            Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
                Self::EmitVertex
            }
            Op::EmitMeshTasksEXT => Self::EmitMeshTasks,
            Op::SetMeshOutputsEXT => Self::SetMeshOutputs,
            Op::ReorderThreadWithHintNV
            | Op::ReorderThreadWithHintEXT
            | Op::ReorderThreadWithHitObjectNV
            | Op::ReorderThreadWithHitObjectEXT
            | Op::HitObjectReorderExecuteShaderEXT
            | Op::HitObjectTraceReorderExecuteEXT
            | Op::HitObjectTraceMotionReorderExecuteEXT => Self::Reorder,
            Op::TraceRayKHR | Op::TraceRayMotionNV | Op::TraceNV | Op::TraceMotionNV => {
                Self::TraceRay
            }
            _ if op.uses_hit_object() => Self::TraceRay,
            Op::ExecuteCallableKHR | Op::ExecuteCallableNV => Self::ExecuteCallable,
            Op::ReportIntersectionKHR => Self::ReportIntersection,
            Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::IgnoreIntersectionNV
            | Op::TerminateRayNV => Self::EndHit,
            Op::ControlBarrier => Self::ControlBarrier,
            Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => Self::SplitBarrier,
            _ => return None,
        })
    }

    pub(super) fn check(self, entry: &Entry, instruction: Id) -> Verdict {
        self.check_stage(entry)?;
        match self {
            Self::SetMeshOutputs => mesh_counts(entry, instruction),
            // These may resume the invocation beside others.
            Self::TraceRay | Self::ExecuteCallable | Self::Reorder | Self::ReportIntersection => {
                let op = entry.context.module[instruction].op;
                prohibit! {
                    entry.has_any(&[Mode::MaximallyReconvergesKHR])
                        && (self != Self::TraceRay || !op.uses_hit_object())
                        => "MaximallyReconvergesKHR-09565",
                            "a shader that reconverges maximally cannot call other shaders or reorder";
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn mesh_counts(entry: &Entry, instruction: Id) -> Verdict {
    let module = entry.context.module;
    let limits = [
        (Mode::OutputVertices, "MeshEXT-07332"),
        (Mode::OutputPrimitivesEXT, "MeshEXT-07333"),
    ];
    for (count, (limit, vuid)) in module.id_operands(instruction).zip(limits) {
        if let Some((count, most)) = module.constant_word(count).zip(entry.mode_value(limit)) {
            ensure!(
                count <= most,
                Runtime(vuid),
                "this sets {count} outputs, and the shader declares {most}"
            );
        }
    }
    Ok(())
}

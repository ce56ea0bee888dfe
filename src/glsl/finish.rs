//! What can only be settled when the whole source has been read.

use super::{Binding, Checker, Feature, qualifiers::slots::Usage};
use crate::{
    builtins::Extension,
    codes::{BuiltIn, Capability, ExecutionMode, ExecutionModel},
    options::{Stage, Stages},
    source::Span,
    syntax::ast::Name,
    tree::{ExprKind, Flags, Length, Mode, Operand, Type, TypeId, VariableId},
};

/// The extensions whose instructions have the numbers of a later one's, which a module would else
/// ask for.
const OLDER_TWINS: [(Extension, &str); 8] = [
    (Extension::AMD_shader_ballot, "SPV_AMD_shader_ballot"),
    (Extension::EXT_opacity_micromap, "SPV_EXT_opacity_micromap"),
    (
        Extension::NV_cooperative_matrix2,
        "SPV_NV_cooperative_matrix2",
    ),
    (
        Extension::NV_compute_shader_derivatives,
        "SPV_NV_compute_shader_derivatives",
    ),
    (
        Extension::NV_fragment_shader_barycentric,
        "SPV_NV_fragment_shader_barycentric",
    ),
    (Extension::NV_shading_rate_image, "SPV_NV_shading_rate"),
    (
        Extension::NV_shader_subgroup_partitioned,
        "SPV_NV_shader_subgroup_partitioned",
    ),
    (Extension::NV_ray_tracing, "SPV_NV_ray_tracing"),
];

impl Checker<'_, '_> {
    pub(super) fn finish(&mut self, end: Span) {
        self.check_stage(end);

        for index in 0..self.b.unit.globals.len() {
            self.size_by_use(self.b.unit.globals[index]);
        }
        for local in self.b.unit.variables.handles() {
            if matches!(
                self.b.unit.types.as_array(self.b.unit[local].ty),
                Some((_, Length::Implicit))
            ) {
                self.size_by_use(local);
            }
        }
        self.finish_workgroup();
        self.check_derivative_groups(end);
        self.finish_micromaps();
        self.finish_interlock();
        self.finish_passthrough();
        self.finish_feedback(end);
        self.ask_for_extensions();
        if self.features.is_vulkan() {
            self.rewrite_split_uniforms();
        }
        let unit = &mut self.b.unit;
        let is_used = |builtin| {
            unit.variables.iter().any(|(_, it)| {
                it.qualifiers.builtin == Some(builtin) && it.qualifiers.has(Flags::USED)
            })
        };
        let replacing = [
            (BuiltIn::FragDepth, ExecutionMode::DepthReplacing),
            (
                BuiltIn::FragStencilRefEXT,
                ExecutionMode::StencilRefReplacingEXT,
            ),
        ];
        let modes = replacing.map(|(builtin, mode)| {
            (self.stage == Stage::Fragment && is_used(builtin)).then_some(mode)
        });
        for mode in modes.into_iter().flatten() {
            unit.entry_points[0].set_mode(mode, &[]);
        }
        if self.stage == Stage::Fragment && self.features.is_vulkan() {
            self.entry().set_mode(ExecutionMode::OriginUpperLeft, &[]);
        }
        let unit = &mut self.b.unit;
        unit.entry_points[0].interface = unit
            .globals
            .iter()
            .copied()
            .filter(|&global| unit.variables[global].qualifiers.storage.is_stage_io())
            .collect();
    }

    fn check_stage(&mut self, end: Span) {
        let feature = match self.stage {
            Stage::Vertex | Stage::Fragment => return,
            Stage::Geometry => Feature::GeometryStage,
            Stage::TessControl | Stage::TessEvaluation => Feature::TessellationStage,
            Stage::Compute => Feature::ComputeStage,
            Stage::Task | Stage::Mesh => Feature::MeshStage,
            _ => Feature::RayStage,
        };
        self.require(
            feature,
            if self.features.span.is_none() {
                end
            } else {
                self.features.span
            },
        );
    }

    /// An array without a size is as long as its constant indices need.
    fn size_by_use(&mut self, id: VariableId) {
        let ty = self.b.unit[id].ty;
        let is_descriptor = matches!(
            self.b.unit[id].qualifiers.storage,
            crate::tree::Storage::Uniform | crate::tree::Storage::Buffer
        );
        if let Some(sized) = self.sized_by(ty, self.slots.usage(id, None), is_descriptor) {
            self.b.unit[id].ty = sized;
            self.b.unit[id].qualifiers.flags |= Flags::SIZED_BY_USE;
        }
        let Type::Struct(block) = self.b.unit.types.get(self.b.unit.types.innermost(ty)) else {
            return;
        };
        for index in 0..self.b.unit.types[block].members.len() {
            if let Some(sized) = self.sized_by(
                self.b.unit.types[block].members[index].ty,
                self.slots.usage(id, Some(index as u32)),
                false,
            ) {
                let member = &mut self.b.unit.types[block].members[index];
                (member.ty, member.qualifiers.flags) =
                    (sized, member.qualifiers.flags | Flags::SIZED_BY_USE);
            }
        }
    }

    fn sized_by(&mut self, ty: TypeId, usage: Usage, is_descriptor: bool) -> Option<TypeId> {
        let (element, length) = self
            .b
            .unit
            .types
            .as_array(ty)
            .filter(|_| self.is_unsized(ty))?;
        let inner = self.sized_by(element, Usage::Elements(1), false);
        let length = match (length, usage) {
            (Length::Implicit, Usage::Any) if is_descriptor => Length::Runtime,
            (Length::Implicit, Usage::Any) => 1.into(),
            (Length::Implicit, Usage::Elements(count)) => count.max(1).into(),
            (known, _) => inner.map(|_| known)?,
        };
        Some(self.b.unit.types.array(inner.unwrap_or(element), length))
    }

    fn finish_workgroup(&mut self) {
        let shader = &self.shader;
        let (sizes, has_ids) = (
            shader.local_size.map(|size| size.unwrap_or(1)),
            shader.local_size_ids.iter().any(Option::is_some),
        );
        let is_stated = has_ids || shader.local_size != [None; 3];
        if !is_stated
            || self
                .entry()
                .mode(ExecutionMode::TileShadingRateQCOM)
                .is_some()
        {
            return;
        }
        let size = self.workgroup_size();
        match self.b.unit[size].value.map(|value| self.b.unit[value].kind) {
            Some(ExprKind::Construct(axes))
                if self
                    .features
                    .target
                    .is_some_and(|target| target.has_spirv(6)) =>
            {
                let operands = self.b.unit[axes]
                    .iter()
                    .map(|&axis| Operand::Id(axis))
                    .collect();
                self.entry().modes.push(Mode {
                    mode: ExecutionMode::LocalSizeId,
                    operands,
                });
            }
            _ => self.entry().set_mode(ExecutionMode::LocalSize, &sizes),
        }
    }

    fn check_derivative_groups(&mut self, end: Span) {
        if !Stages::WORKGROUP.contains(self.stage) {
            return;
        }
        let [quads, linear] = [
            ExecutionMode::DerivativeGroupQuadsKHR,
            ExecutionMode::DerivativeGroupLinearKHR,
        ]
        .map(|mode| self.entry().mode(mode).is_some());
        let ([x, y, z], is_fixed) = (
            self.shader
                .local_size
                .map(|size| u64::from(size.unwrap_or(1))),
            self.shader.local_size_ids == [None; 3],
        );
        let lacks_groups =
            "derivatives need `layout(derivative_group_quadsKHR) in;` or its `linear` kin";
        if let Some(span) = self.shader.first_derivative {
            self.forbid(span, [(!quads && !linear, lacks_groups)]);
        }
        self.forbid(
            end,
            [
                (
                    !quads
                        && !linear
                        && self
                            .features
                            .enables(Extension::KHR_compute_shader_derivatives),
                    lacks_groups,
                ),
                (
                    is_fixed && quads && (x % 2 != 0 || y % 2 != 0),
                    "quads need a workgroup whose `x` and `y` sizes are even",
                ),
                (
                    is_fixed && linear && (x % 4) * (y % 4) * (z % 4) % 4 != 0,
                    "linear derivative groups need a workgroup whose size is a multiple of 4",
                ),
            ],
        );
    }

    /// Whether ray queries heed opacity micromaps is a constant, which the source may specialise.
    fn finish_micromaps(&mut self) {
        if self
            .features
            .enables(Extension::EXT_opacity_micromap_ray_query_mode)
        {
            let name = Name {
                symbol: self.b.session.names.intern("gl_EnableOpacityMicromapEXT"),
                span: Span::NONE,
            };
            if let Some(Binding::Variable(constant)) = self.predeclared(name) {
                let operands = [Operand::Id(self.b.variable(constant, Span::NONE))][..].into();
                self.entry().modes.push(Mode {
                    mode: ExecutionMode::OpacityMicromapIdKHR,
                    operands,
                });
            }
        }
    }

    fn finish_feedback(&mut self, end: Span) {
        for (index, buffer) in std::mem::take(&mut self.slots.feedback) {
            let implied = buffer.implied_stride();
            let stride = buffer.stride.unwrap_or(implied);
            if stride < implied && self.features.target.is_some() {
                self.b.error(
                    end,
                    format!(
                        "feedback buffer {index} needs a stride of {implied}, and is given {stride}"
                    ),
                );
            }
            self.b.unit.feedback_strides.push((index, stride));
        }
    }

    fn ask_for_extensions(&mut self) {
        let (unit, features) = (&mut self.b.unit, &self.features);
        let twins = OLDER_TWINS.iter().filter(|row| {
            features.enables(row.0)
                && !(row.0 == Extension::NV_ray_tracing
                    && features.enables(Extension::EXT_ray_tracing))
        });
        unit.spirv_extensions
            .extend(twins.map(|row| self.b.session.names.intern(row.1)));
        let is_ray = Stages::RAY.contains(self.stage);
        let asked = [
            (
                Capability::RayTracingNV,
                is_ray
                    && features.enables(Extension::NV_ray_tracing)
                    && !features.enables(Extension::EXT_ray_tracing),
            ),
            (
                Capability::RayTracingOpacityMicromapKHR,
                features.enables(Extension::EXT_opacity_micromap),
            ),
            (
                Capability::CooperativeVectorNV,
                features.enables(Extension::NV_cooperative_vector) && unit.has_long_vectors(),
            ),
            (
                Capability::MeshShadingNV,
                features.enables(Extension::NV_mesh_shader),
            ),
            (
                Capability::CooperativeMatrixLayoutsARM,
                unit.variables.iter().any(|(_, it)| {
                    self.b.session.names[it.name].ends_with("BlockedInterleavedARM")
                }),
            ),
            (
                Capability::Float16ImageAMD,
                features.enables(Extension::AMD_gpu_shader_half_float_fetch),
            ),
        ];
        unit.capabilities
            .extend(asked.into_iter().filter(|row| row.1).map(|row| row.0));

        if features.enables(Extension::NV_mesh_shader)
            && matches!(self.stage, Stage::Task | Stage::Mesh)
        {
            unit.entry_points[0].model = if self.stage == Stage::Task {
                ExecutionModel::TaskNV
            } else {
                ExecutionModel::MeshNV
            };
        }
    }
}

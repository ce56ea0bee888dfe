//! The checks and execution modes that must wait until the whole source has been read.

use super::{
    Binding, Checker, Feature, Sema, qualifiers::allocations::Usage, qualifiers::modes, reject,
};
use crate::{
    builtins::Extension,
    codes::{BuiltIn, Capability, ExecutionMode, ExecutionModel},
    options::{Stage, Stages},
    source::Span,
    syntax::ast::Name,
    tree::{ExprKind, Length, Mode, Operand, Type, TypeId, VariableId},
};

/// The extensions whose instructions have the numbers of a later one's, which a module would else
/// ask for.
const SUPERSEDED_EXTENSIONS: [(Extension, &str); 8] = [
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
        check_stage(&mut self.sema, end);

        for index in 0..self.sema.b.unit.globals.len() {
            self.size_by_use(self.sema.b.unit.globals[index]);
        }
        for local in self.sema.b.unit.variables.handles() {
            if matches!(
                self.types().as_array(self.sema.b.unit[local].ty),
                Some((_, Length::Implicit))
            ) {
                self.size_by_use(local);
            }
        }
        self.finish_workgroup();
        self.check_derivative_groups(end);
        self.finish_micromaps();
        self.finish_interlock();
        modes::finish_passthrough(&mut self.sema);
        self.finish_feedback(end);
        ask_for_extensions(&mut self.sema);

        let unit = &mut self.sema.b.unit;
        let is_used = |builtin| {
            unit.variables.iter().any(|(_, it)| {
                it.qualifiers.builtin == Some(builtin) && it.qualifiers.inferred.is_used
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
            (self.sema.stage == Stage::Fragment && is_used(builtin)).then_some(mode)
        });
        for mode in modes.into_iter().flatten() {
            unit.entry_points[0].set_mode(mode, &[]);
        }
        if self.sema.stage == Stage::Fragment && self.sema.features.is_vulkan() {
            self.sema
                .entry()
                .set_mode(ExecutionMode::OriginUpperLeft, &[]);
        }
        let unit = &mut self.sema.b.unit;
        unit.entry_points[0].interface = unit
            .globals
            .iter()
            .copied()
            .filter(|&global| unit.variables[global].qualifiers.storage.is_stage_io())
            .collect();
    }

    /// An array without a size is as long as its constant indices need.
    fn size_by_use(&mut self, id: VariableId) {
        let ty = self.sema.b.unit[id].ty;
        let is_descriptor = matches!(
            self.sema.b.unit[id].qualifiers.storage,
            crate::tree::Storage::Uniform | crate::tree::Storage::Buffer
        );
        if let Some(sized) = sized_by(
            &mut self.sema,
            ty,
            self.allocations.usage(id, None),
            is_descriptor,
        ) {
            self.sema.b.unit[id].ty = sized;
            self.sema.b.unit[id].qualifiers.inferred.is_sized_by_use = true;
        }
        let Type::Struct(block) = self.types().get(self.types().innermost(ty)) else {
            return;
        };
        for index in 0..self.sema.b.unit.types[block].members.len() {
            let ty = self.sema.b.unit.types[block].members[index].ty;
            let usage = self.allocations.usage(id, Some(index as u32));
            if let Some(sized) = sized_by(&mut self.sema, ty, usage, false) {
                let member = &mut self.sema.b.unit.types[block].members[index];
                member.ty = sized;
                member.qualifiers.inferred.is_sized_by_use = true;
            }
        }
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
                .sema
                .entry()
                .mode(ExecutionMode::TileShadingRateQCOM)
                .is_some()
        {
            return;
        }
        let size = self.workgroup_size();
        match self.sema.b.unit[size]
            .value
            .map(|value| self.sema.b.unit[value].kind)
        {
            Some(ExprKind::Construct(axes))
                if self
                    .sema
                    .features
                    .target
                    .is_some_and(|target| target.has_spirv(6)) =>
            {
                let operands = self.sema.b.unit[axes]
                    .iter()
                    .map(|&axis| Operand::Id(axis))
                    .collect();
                self.sema.entry().modes.push(Mode {
                    mode: ExecutionMode::LocalSizeId,
                    operands,
                });
            }
            _ => self.sema.entry().set_mode(ExecutionMode::LocalSize, &sizes),
        }
    }

    fn check_derivative_groups(&mut self, end: Span) {
        if !Stages::WORKGROUP.contains(self.sema.stage) {
            return;
        }
        let [quads, linear] = [
            ExecutionMode::DerivativeGroupQuadsKHR,
            ExecutionMode::DerivativeGroupLinearKHR,
        ]
        .map(|mode| self.sema.entry().mode(mode).is_some());
        let ([x, y, z], is_fixed) = (
            self.shader
                .local_size
                .map(|size| u64::from(size.unwrap_or(1))),
            self.shader.local_size_ids == [None; 3],
        );
        let lacks_groups =
            "derivatives need `layout(derivative_group_quadsKHR) in;` or its `linear` kin";
        if let Some(span) = self.shader.first_derivative {
            reject! { self.sema, span; !quads && !linear => lacks_groups; };
        }
        reject! { self.sema, end;
            !quads && !linear
                && self.sema.features.enables(Extension::KHR_compute_shader_derivatives)
                => lacks_groups;
            is_fixed && quads && (x % 2 != 0 || y % 2 != 0)
                => "quads need a workgroup whose `x` and `y` sizes are even";
            is_fixed && linear && (x % 4) * (y % 4) * (z % 4) % 4 != 0
                => "linear derivative groups need a workgroup whose size is a multiple of 4";
        };
    }

    /// Whether ray queries heed opacity micromaps is a constant, which the source may specialise.
    fn finish_micromaps(&mut self) {
        if self
            .sema
            .features
            .enables(Extension::EXT_opacity_micromap_ray_query_mode)
        {
            let name = Name {
                symbol: self
                    .sema
                    .b
                    .session
                    .names
                    .intern("gl_EnableOpacityMicromapEXT"),
                span: Span::NONE,
            };
            if let Some(Binding::Variable(constant)) = self.predeclared(name) {
                let operands = [Operand::Id(self.sema.b.variable(constant, Span::NONE))][..].into();
                self.sema.entry().modes.push(Mode {
                    mode: ExecutionMode::OpacityMicromapIdKHR,
                    operands,
                });
            }
        }
    }

    fn finish_feedback(&mut self, end: Span) {
        for (index, buffer) in std::mem::take(&mut self.allocations.feedback) {
            let implied = buffer.implied_stride();
            let stride = buffer.stride.unwrap_or(implied);
            if stride < implied && self.sema.features.target.is_some() {
                self.sema.b.error(
                    end,
                    format!(
                        "feedback buffer {index} needs a stride of {implied}, and is given {stride}"
                    ),
                );
            }
            reject! { self.sema, end;
                self.sema.features.target.is_some() && !buffer.suits(stride)
                    => "an `xfb_stride` must be a multiple of the size of the components that it \
                        captures";
            };
            self.sema.b.unit.feedback_strides.push((index, stride));
        }
    }
}

fn check_stage(sema: &mut Sema, end: Span) {
    let feature = match sema.stage {
        Stage::Vertex | Stage::Fragment => return,
        Stage::Geometry => Feature::GeometryStage,
        Stage::TessControl | Stage::TessEvaluation => Feature::TessellationStage,
        Stage::Compute => Feature::ComputeStage,
        Stage::Task | Stage::Mesh => Feature::MeshStage,
        _ => Feature::RayStage,
    };
    sema.require(
        feature,
        if sema.features.span.is_none() {
            end
        } else {
            sema.features.span
        },
    );
}

fn sized_by(sema: &mut Sema, ty: TypeId, usage: Usage, is_descriptor: bool) -> Option<TypeId> {
    let (element, length) = sema.types().as_array(ty).filter(|_| sema.is_unsized(ty))?;
    let inner = sized_by(sema, element, Usage::Elements(1), false);
    let length = match (length, usage) {
        (Length::Implicit, Usage::Any) if is_descriptor => Length::Runtime,
        (Length::Implicit, Usage::Any) => 1.into(),
        (Length::Implicit, Usage::Elements(count)) => count.max(1).into(),
        (known, _) => inner.map(|_| known)?,
    };
    Some(sema.b.unit.types.array(inner.unwrap_or(element), length))
}

fn ask_for_extensions(sema: &mut Sema) {
    let (unit, features) = (&mut sema.b.unit, &sema.features);
    let twins = SUPERSEDED_EXTENSIONS.iter().filter(|row| {
        features.enables(row.0)
            && !(row.0 == Extension::NV_ray_tracing && features.enables(Extension::EXT_ray_tracing))
    });
    unit.spirv_extensions
        .extend(twins.map(|row| sema.b.session.names.intern(row.1)));
    let is_ray = Stages::RAY.contains(sema.stage);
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
            Capability::Float16ImageAMD,
            features.enables(Extension::AMD_gpu_shader_half_float_fetch),
        ),
    ];
    unit.capabilities
        .extend(asked.into_iter().filter(|row| row.1).map(|row| row.0));

    if features.enables(Extension::NV_mesh_shader)
        && matches!(sema.stage, Stage::Task | Stage::Mesh)
    {
        unit.entry_points[0].model = if sema.stage == Stage::Task {
            ExecutionModel::TaskNV
        } else {
            ExecutionModel::MeshNV
        };
    }
}

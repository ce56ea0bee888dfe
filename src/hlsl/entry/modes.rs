//! Execution modes, from an entry point's attributes and from what it uses.

use super::{EntryPoints, stage_name};
use crate::{
    codes::{BuiltIn, ExecutionMode as Mode, ExecutionModel as Model},
    hlsl::{
        declare::QuadUse,
        modifiers::{Attribute, Keywords, Modifiers, Setting},
    },
    options::Stage,
    source::Span,
    tree::{
        self, EntryPoint, ExprId, Flags, FunctionId, Operand, Qualifiers, Scalar, Storage, TypeId,
    },
};

const DOMAINS: [(&str, Mode); 3] = [
    ("tri", Mode::Triangles),
    ("quad", Mode::Quads),
    ("isoline", Mode::Isolines),
];
const PARTITIONINGS: [(&str, Mode); 3] = [
    ("integer", Mode::SpacingEqual),
    ("fractional_even", Mode::SpacingFractionalEven),
    ("fractional_odd", Mode::SpacingFractionalOdd),
];
const PATCH_TOPOLOGIES: [(&str, Option<Mode>); 4] = [
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];
pub const MESH_TOPOLOGIES: [(&str, Mode); 3] = [
    ("point", Mode::OutputPoints),
    ("line", Mode::OutputLinesEXT),
    ("triangle", Mode::OutputTrianglesEXT),
];

/// The primitives that a geometry shader takes, with their numbers of vertices.
pub const PRIMITIVES: [(Keywords, Mode, u32); 5] = [
    (Keywords::POINT, Mode::InputPoints, 1),
    (Keywords::LINE, Mode::InputLines, 2),
    (Keywords::TRIANGLE, Mode::Triangles, 3),
    (Keywords::LINE_ADJACENT, Mode::InputLinesAdjacency, 4),
    (
        Keywords::TRIANGLE_ADJACENT,
        Mode::InputTrianglesAdjacency,
        6,
    ),
];

/// The attributes that a stage cannot do without.
const REQUIRED: [(Stage, Attribute, &str); 5] = [
    (Stage::Task, Attribute::NumThreads, "numthreads(x, y, z)"),
    (Stage::Mesh, Attribute::NumThreads, "numthreads(x, y, z)"),
    (
        Stage::Mesh,
        Attribute::OutputTopology,
        "outputtopology(\"triangle\")",
    ),
    (
        Stage::Geometry,
        Attribute::MaxVertexCount,
        "maxvertexcount(n)",
    ),
    (
        Stage::TessControl,
        Attribute::ControlPoints,
        "outputcontrolpoints(n)",
    ),
];

/// Those for which glslang has a default, or leaves the other tessellation stage to state.
const USUALLY_REQUIRED: [(Stage, Attribute, &str); 3] = [
    (Stage::Compute, Attribute::NumThreads, "numthreads(x, y, z)"),
    (
        Stage::TessControl,
        Attribute::OutputTopology,
        "outputtopology(\"triangle_cw\")",
    ),
    (
        Stage::TessControl,
        Attribute::PatchFunction,
        "patchconstantfunc(\"name\")",
    ),
];

impl EntryPoints<'_, '_> {
    /// What an attribute's string stands for in a table, or an error.
    pub fn choice<T: Copy>(&mut self, setting: Setting, table: &[(&str, T)]) -> Option<T> {
        let text = self.sema.string_in(setting, 0)?;
        let found = table
            .iter()
            .find(|row| row.0.eq_ignore_ascii_case(self.sema.b.name(text)));
        if found.is_none() {
            let known: Vec<_> = table.iter().map(|row| row.0).collect();
            let message = format!(
                "`{}` cannot be \"{}\" in Vulkan",
                self.sema.b.name(setting.name.symbol),
                self.sema.b.name(text)
            );
            self.sema
                .b
                .error(setting.name.span, message)
                .help(format!("it is one of {}", known.join(", ")));
        }
        found.map(|row| row.1)
    }

    pub(super) fn set_stated_modes(
        &mut self,
        entry: &mut EntryPoint,
        modifiers: Modifiers,
        span: Span,
    ) {
        let stage = entry.stage;
        match stage {
            Stage::Fragment => entry.set_mode(Mode::OriginUpperLeft, &[]),
            Stage::Geometry => entry.set_mode(Mode::Invocations, &[1]),
            Stage::Compute => entry.set_mode(Mode::LocalSize, &[1; 3]),
            _ => {}
        }
        let optional = if self.sema.conventions.stage_attributes_are_optional {
            &[][..]
        } else {
            &USUALLY_REQUIRED
        };
        for &(_, attribute, example) in REQUIRED.iter().chain(optional).filter(|row| row.0 == stage)
        {
            if self.sema.setting(modifiers, attribute).is_none() {
                self.sema.b.error(
                    span,
                    format!("a {} shader needs `[{example}]`", stage_name(stage)),
                );
            }
        }
        for index in 0..modifiers.settings.len() {
            self.obey(entry, self.sema.settings[modifiers.settings][index]);
        }

        let hlsl = &self.sema.dialect.options.hlsl;
        if hlsl.ieee_strict {
            entry.set_mode(Mode::SignedZeroInfNanPreserve, &[32]);
        }
        if let Some(flushes) = hlsl.flush_denormals {
            entry.set_mode(
                if flushes {
                    Mode::DenormFlushToZero
                } else {
                    Mode::DenormPreserve
                },
                &[32],
            );
        }
    }

    fn obey(&mut self, entry: &mut EntryPoint, setting: Setting) -> Option<()> {
        use Stage::*;
        let (mode, literal) = match (setting.attribute, entry.stage) {
            (Attribute::NumThreads, Compute | Task | Mesh) => {
                return self.set_workgroup_size(entry, setting);
            }
            (Attribute::Domain, TessControl | TessEvaluation) => {
                (self.choice(setting, &DOMAINS)?, None)
            }
            (Attribute::Partitioning, TessControl | TessEvaluation) => {
                (self.choice(setting, &PARTITIONINGS)?, None)
            }
            (Attribute::OutputTopology, TessControl | TessEvaluation) => {
                (self.choice(setting, &PATCH_TOPOLOGIES)??, None)
            }
            (Attribute::OutputTopology, Mesh) => (self.choice(setting, &MESH_TOPOLOGIES)?, None),
            (Attribute::ControlPoints, TessControl) => {
                let count = self.sema.number_in(setting, 0)?;
                self.sema
                    .restrict(|it| it.control_points(count, setting.name.span));
                (Mode::OutputVertices, Some(count))
            }
            (Attribute::MaxVertexCount, Geometry) => {
                (Mode::OutputVertices, Some(self.sema.number_in(setting, 0)?))
            }
            (Attribute::Instance, Geometry) => {
                (Mode::Invocations, Some(self.sema.number_in(setting, 0)?))
            }
            (Attribute::Mode(mode), Fragment) => (mode, None),
            (Attribute::Mode(_), _) if !self.sema.conventions.ignores_misplaced_attributes => {
                let message = format!(
                    "`{}` applies only to pixel shaders",
                    self.sema.b.name(setting.name.symbol)
                );
                self.sema.b.error(setting.name.span, message);
                return None;
            }
            (Attribute::HelperLanes, Fragment) => {
                entry.set_mode(Mode::RequireFullQuadsKHR, &[]);
                (Mode::MaximallyReconvergesKHR, None)
            }
            (Attribute::ModeNumbered, _) => (
                self.sema
                    .numbered_mode(self.sema.b.unit[setting.values][0])?,
                None,
            ),
            _ => return None,
        };
        entry.set_mode(mode, literal.as_slice());
        Some(())
    }

    pub(super) fn set_requested_modes(&self, entry: &mut EntryPoint, reached: &[FunctionId]) {
        for requested in reached
            .iter()
            .flat_map(|&function| &self.functions[function].modes)
        {
            let replaces = |earlier: &tree::Mode| match requested.mode {
                Mode::LocalSize | Mode::LocalSizeId => {
                    matches!(earlier.mode, Mode::LocalSize | Mode::LocalSizeId)
                }
                // The modes of float controls are set once for each width.
                mode => earlier.mode == mode && earlier.operands == requested.operands,
            };
            entry.modes.retain(|earlier| !replaces(earlier));
            entry.modes.push(requested.clone());
        }
    }

    fn set_workgroup_size(&mut self, entry: &mut EntryPoint, setting: Setting) -> Option<()> {
        let mut sizes = [self.sema.b.uint(1, setting.name.span); 3];
        for (size, index) in sizes.iter_mut().zip(0..setting.values.len()) {
            let stated = self.sema.b.unit[setting.values][index];
            self.sema.restrict(|it| {
                it.integer(stated, "a number of threads");
                it.components(stated, 1, "a number of threads");
            });
            *size = self.sema.implicit(stated, TypeId::UINT);
        }
        entry.modes.retain(|set| set.mode != Mode::LocalSize);
        if sizes.iter().all(|&size| self.sema.b.unit.is_constant(size))
            && sizes
                .iter()
                .any(|&size| self.sema.b.unit.is_specialised(size))
        {
            return self.specialise_workgroup_size(entry, sizes);
        }
        let [x, y, z] = sizes.map(|size| self.sema.constant_count(size, "a number of threads"));
        let sizes = [x?, y?, z?];
        if sizes
            .into_iter()
            .try_fold(1, u32::checked_mul)
            .is_none_or(|threads| threads == 0)
            || setting.values.len() > 3
        {
            self.sema.b.error(
                setting.name.span,
                "`numthreads` takes three sizes above 0, whose product fits in 32 bits",
            );
        } else {
            self.sema
                .restrict(|it| it.thread_counts(sizes, setting.name.span));
        }
        entry.set_mode(Mode::LocalSize, &sizes);
        Some(())
    }

    /// Before Vulkan 1.3 the sizes are a built-in constant, which holds for every entry point.
    fn specialise_workgroup_size(
        &mut self,
        entry: &mut EntryPoint,
        sizes: [ExprId; 3],
    ) -> Option<()> {
        if self.sema.dialect.has_spirv(6) || self.sema.dialect.stage.is_none() {
            entry.modes.push(tree::Mode {
                mode: Mode::LocalSizeId,
                operands: sizes.into_iter().map(Operand::Id).collect(),
            });
            return Some(());
        }
        let (span, ty) = (self.sema.b.span(sizes[0]), TypeId::vector(Scalar::U32, 3));
        let mut qualifiers = Qualifiers::new(Storage::Constant);
        (qualifiers.flags, qualifiers.builtin) = (Flags::SPECIALISED, Some(BuiltIn::WorkgroupSize));
        let constant =
            self.sema
                .b
                .add_variable(self.sema.b.session.names.empty(), ty, qualifiers, span);
        self.sema.b.unit[constant].value = Some(self.sema.b.construct(ty, &sizes, span));
        self.sema.b.unit.globals.push(constant);
        let defaults = sizes.map(|size| {
            self.sema
                .b
                .default_integer(size)
                .map_or(1, |it| (it as u32).max(1))
        });
        entry.set_mode(Mode::LocalSize, &defaults);
        Some(())
    }

    /// Threads in a workgroup have derivatives if they can be taken in fours.
    pub(super) fn set_derivative_groups(&mut self, entry: &mut EntryPoint, reached: &[FunctionId]) {
        let uses = reached
            .iter()
            .filter_map(|&function| self.functions[function].quads);
        let Some((usage, span)) = uses.clone().max_by_key(|used| used.0) else {
            return;
        };
        if !matches!(
            entry.model,
            Model::Fragment | Model::GLCompute | Model::TaskEXT | Model::MeshEXT
        ) {
            let is_stray = usage == QuadUse::Derivative
                || !self.sema.conventions.samples_level_zero_without_derivatives
                    && uses.clone().any(|used| used.0 == QuadUse::Sampling);
            self.sema.b.unit.has_stray_derivatives = is_stray && self.sema.dialect.stage.is_some();
            return;
        }
        let weakest = if self.sema.dialect.has_model(6, 6) {
            QuadUse::Sampling
        } else if self.sema.conventions.quad_operations_group_derivatives
            && self
                .sema
                .dialect
                .allows_khr_extension("SPV_KHR_compute_shader_derivatives")
        {
            QuadUse::Exchange
        } else {
            QuadUse::Derivative
        };
        let Some(
            &[
                Operand::Literal(x),
                Operand::Literal(y),
                Operand::Literal(z),
            ],
        ) = entry.mode(Mode::LocalSize).filter(|_| usage >= weakest)
        else {
            return;
        };
        if x % 2 == 0 && y % 2 == 0 {
            entry.set_mode(Mode::DerivativeGroupQuadsKHR, &[]);
        } else if x.wrapping_mul(y).wrapping_mul(z) % 4 == 0 {
            entry.set_mode(Mode::DerivativeGroupLinearKHR, &[]);
        } else if usage == QuadUse::Derivative {
            self.sema.b.error(
                span,
                "derivatives need a number of threads that is a multiple of 4",
            );
        }
    }
}

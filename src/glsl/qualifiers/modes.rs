//! The layout qualifiers that speak of the whole shader, as execution modes.

use crate::{
    builtins::Extension,
    codes::{BuiltIn, Capability, ExecutionMode as Mode},
    glsl::{Checker, qualifiers::Specified},
    options::Stage,
    source::Span,
    tree::{EntryPoint, Flags, Length, Operand, Qualifiers, Storage, VariableId},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    In(Mode),
    Out(Mode),
    /// One mode on `in`, and another on `out`.
    Directed(Mode, Mode),
    Count(Storage, Mode),
    /// Stands on the redeclaration of that variable.
    OfBuiltin(BuiltIn, Mode),
    LocalSize(u8),
    LocalSizeId(u8),
    ShadingRate(u8),
    Needs(Capability),
    /// These two say something to OpenGL's linker, and nothing to a module.
    Views,
    Blend,
}

impl Setting {
    /// The variable on whose redeclaration it stands.
    pub fn builtin(self) -> Option<BuiltIn> {
        match self {
            Self::OfBuiltin(builtin, _) => Some(builtin),
            _ => None,
        }
    }

    pub fn rivals(self, other: Self) -> bool {
        let is_in = |group: &[Mode], setting| match setting {
            Self::In(mode) | Self::Out(mode) => group.contains(&mode),
            Self::Directed(input, output) => group.contains(&input) || group.contains(&output),
            _ => false,
        };
        self == other
            || REPLACEABLE
                .iter()
                .any(|group| is_in(group, self) && is_in(group, other))
    }

    pub fn takes_value(self) -> bool {
        matches!(
            self,
            Self::Count(..)
                | Self::LocalSize(_)
                | Self::LocalSizeId(_)
                | Self::ShadingRate(_)
                | Self::Views
        )
    }
}

/// A shader has at most one mode of each group. Within one declaration, the last one counts.
const REPLACEABLE: [&[Mode]; 6] = [
    EntryPoint::INPUT_PRIMITIVES,
    EntryPoint::OUTPUT_PRIMITIVES,
    &[
        Mode::SpacingEqual,
        Mode::SpacingFractionalEven,
        Mode::SpacingFractionalOdd,
    ],
    &[Mode::VertexOrderCw, Mode::VertexOrderCcw],
    &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged],
    &[
        Mode::PixelInterlockOrderedEXT,
        Mode::PixelInterlockUnorderedEXT,
        Mode::SampleInterlockOrderedEXT,
        Mode::SampleInterlockUnorderedEXT,
        Mode::ShadingRateInterlockOrderedEXT,
        Mode::ShadingRateInterlockUnorderedEXT,
    ],
];

/// To name both is an error, even in one declaration.
const DERIVATIVE_GROUPS: &[Mode] = &[
    Mode::DerivativeGroupQuadsKHR,
    Mode::DerivativeGroupLinearKHR,
];

const VERTICES: [(Mode, u32); 8] = [
    (Mode::InputPoints, 1),
    (Mode::InputLines, 2),
    (Mode::InputLinesAdjacency, 4),
    (Mode::Triangles, 3),
    (Mode::InputTrianglesAdjacency, 6),
    (Mode::OutputPoints, 1),
    (Mode::OutputLinesEXT, 2),
    (Mode::OutputTrianglesEXT, 3),
];

#[derive(Default)]
pub struct Shader {
    pub local_size: [Option<u32>; 3],
    pub local_size_ids: [Option<u32>; 3],
    shading_rate: [u32; 3],
    views: Option<u32>,
    pub first_derivative: Option<Span>,
    pub has_interlock: bool,
    /// The modes that each built-in was first declared again with.
    pub redeclared: Vec<(BuiltIn, Vec<Setting>)>,
    /// `#pragma promote_uint32_indices`
    pub widens_indices: bool,
    /// The inputs and outputs whose outermost size a layout gives.
    arrayed: Vec<VariableId>,
}

impl Checker<'_, '_> {
    /// Applies the settings of `layout(…) in;` or `layout(…) out;`.
    pub fn apply_settings(&mut self, specified: &Specified) {
        let storage = specified.qualifiers.storage;
        for &(setting, value, span) in &specified.settings {
            let due = match setting {
                Setting::Out(_) | Setting::Blend => Storage::Output,
                Setting::Count(due, _) => due,
                Setting::Directed(..) if storage == Storage::Output => storage,
                Setting::Needs(_) => Storage::Local,
                _ => Storage::Input,
            };
            let message = match due {
                Storage::Input => "this layout qualifier goes on `in`",
                Storage::Output => "this layout qualifier goes on `out`",
                _ => "this layout qualifier takes no storage qualifier",
            };
            let is_of_builtin = setting
                .builtin()
                .is_some_and(|builtin| builtin != BuiltIn::FragStencilRefEXT);
            if self.forbid(
                span,
                [
                    (
                        is_of_builtin,
                        "this layout qualifier goes on a built-in variable's redeclaration",
                    ),
                    (storage != due, message),
                ],
            ) {
                self.apply_setting(setting, storage, value, span);
            }
        }
    }

    pub fn refuse_settings(&mut self, specified: &Specified) {
        if let Some(&(_, _, span)) = specified.settings.first() {
            self.b.error(
                span,
                "this layout qualifier is for the whole shader, so \
                     it stands alone, as in `layout(…) in;`",
            );
        }
    }

    pub fn apply_setting(&mut self, setting: Setting, storage: Storage, value: u32, span: Span) {
        let differs = |slot: &mut Option<u32>| *slot.get_or_insert(value) != value;
        let is_changed = match setting {
            Setting::Directed(_, mode) if storage == Storage::Output => self.choose_mode(mode),
            Setting::In(mode)
            | Setting::Out(mode)
            | Setting::Directed(mode, _)
            | Setting::OfBuiltin(_, mode) => self.choose_mode(mode),
            Setting::Count(_, mode) => self.count(mode, value, span),
            Setting::LocalSize(axis) => {
                let most = self.workgroup_limit(axis);
                self.forbid(
                    span,
                    [
                        (value == 0, "a workgroup's size must be at least 1"),
                        (value > most, "this is over the limit on a workgroup's size"),
                    ],
                );

                differs(&mut self.shader.local_size[usize::from(axis)])
            }
            Setting::LocalSizeId(axis) => {
                differs(&mut self.shader.local_size_ids[usize::from(axis)])
            }
            Setting::ShadingRate(axis) => {
                self.forbid(
                    span,
                    [(
                        axis < 2 && !value.is_power_of_two(),
                        "a shading rate must be a power of 2",
                    )],
                );
                self.shader.shading_rate[usize::from(axis)] = value;
                let rates = self.shader.shading_rate;
                return self.entry().set_mode(Mode::TileShadingRateQCOM, &rates);
            }
            Setting::Needs(capability) => return self.b.unit.capabilities.push(capability),
            Setting::Views => differs(&mut self.shader.views),
            Setting::Blend => false,
        };
        if matches!(setting, Setting::LocalSize(_) | Setting::LocalSizeId(_)) {
            self.workgroup_size();
        }
        if self.forbid(
            span,
            [(is_changed, "this differs from an earlier layout qualifier")],
        ) {
            for variable in self.shader.arrayed.clone() {
                self.size_by_layout(variable, span);
            }
        }
    }

    /// A geometry shader that passes its primitive through need not say again what that is.
    pub fn finish_passthrough(&mut self) {
        let passed = [
            (Mode::InputPoints, Mode::OutputPoints, 1),
            (Mode::InputLines, Mode::OutputLineStrip, 2),
            (Mode::Triangles, Mode::OutputTriangleStrip, 3),
        ];
        if self.stage == Stage::Geometry
            && self
                .features
                .enables(Extension::NV_geometry_shader_passthrough)
            && let Some((_, output, vertices)) = passed
                .into_iter()
                .find(|row| self.entry().mode(row.0).is_some())
        {
            self.choose_mode(output);
            let vertices = self.stated_count(Mode::OutputVertices).unwrap_or(vertices);
            self.entry().set_mode(Mode::OutputVertices, &[vertices]);
        }
    }

    /// An interlock whose kind no layout states is by pixel, and ordered.
    pub fn finish_interlock(&mut self) {
        if self.shader.has_interlock {
            self.choose_mode(Mode::PixelInterlockOrderedEXT);
        }
    }

    /// Gives whether a rival of the mode has been chosen already.
    fn choose_mode(&mut self, mode: Mode) -> bool {
        let rivals = REPLACEABLE
            .into_iter()
            .chain([DERIVATIVE_GROUPS])
            .find(|group| group.contains(&mode))
            .unwrap_or_default();
        let is_taken = rivals
            .iter()
            .any(|&rival| rival != mode && self.entry().mode(rival).is_some());
        if !is_taken {
            self.entry().set_mode(mode, &[]);
        }
        if mode == Mode::PostDepthCoverage
            && self.features.enables(Extension::ARB_post_depth_coverage)
        {
            self.entry().set_mode(Mode::EarlyFragmentTests, &[]);
        }
        is_taken
    }

    /// Gives whether another count has been given already.
    fn count(&mut self, mode: Mode, value: u32, span: Span) -> bool {
        let is_nv = self.features.enables(Extension::NV_mesh_shader);
        let most = match (self.stage, mode) {
            (Stage::Geometry, Mode::OutputVertices) => self.limit("MaxGeometryOutputVertices"),
            (Stage::TessControl, _) => self.limit("MaxPatchVertices"),
            (Stage::Mesh, Mode::OutputVertices) => self.limit(if is_nv {
                "MaxMeshOutputVerticesNV"
            } else {
                "MaxMeshOutputVerticesEXT"
            }),
            (Stage::Mesh, _) => self.limit(if is_nv {
                "MaxMeshOutputPrimitivesNV"
            } else {
                "MaxMeshOutputPrimitivesEXT"
            }),
            _ => u32::MAX,
        };
        let needs_one = self.stage == Stage::TessControl || mode == Mode::Invocations;
        if !self.forbid(span, [(value == 0 && needs_one, "this must be at least 1")]) {
            return false;
        }
        self.forbid(
            span,
            [(value > most, "this is over the implementation's limit")],
        );
        let earlier = self.stated_count(mode);
        self.entry().set_mode(mode, &[earlier.unwrap_or(value)]);
        earlier.is_some_and(|earlier| earlier != value)
    }

    fn stated_count(&self, mode: Mode) -> Option<u32> {
        match self.b.unit.entry_points[0].mode(mode)? {
            &[Operand::Literal(count)] => Some(count),
            _ => None,
        }
    }

    fn workgroup_limit(&self, axis: u8) -> u32 {
        let kind = match self.stage {
            Stage::Compute => {
                return self.limit(&format!(
                    "MaxComputeWorkGroupSize{}",
                    char::from(b'X' + axis)
                ));
            }
            Stage::Task => "Task",
            _ => "Mesh",
        };
        let vendor = if self.features.enables(Extension::NV_mesh_shader) {
            "NV"
        } else {
            "EXT"
        };
        self.limit(&format!(
            "Max{kind}WorkGroupSize{}_{vendor}",
            char::from(b'X' + axis)
        ))
    }

    /// Whether an input or output has an outer dimension for the vertices or primitives that the
    /// stage handles.
    pub fn is_arrayed(&self, qualifiers: &Qualifiers) -> bool {
        qualifiers.is_arrayed(self.stage)
    }

    pub fn track_arrayed(&mut self, variable: VariableId, span: Span) {
        if self.is_arrayed(&self.b.unit[variable].qualifiers)
            && !self.shader.arrayed.contains(&variable)
        {
            self.shader.arrayed.push(variable);
        }
        if self.shader.arrayed.contains(&variable) {
            self.size_by_layout(variable, span);
        }
    }

    fn size_by_layout(&mut self, id: VariableId, span: Span) {
        let (variable, entry) = (&self.b.unit[id], &self.b.unit.entry_points[0]);
        let qualifiers = &variable.qualifiers;
        let vertices = |modes: &[(Mode, u32)]| {
            modes
                .iter()
                .find(|row| entry.mode(row.0).is_some())
                .map(|row| row.1)
        };
        let primitives = self.stated_count(Mode::OutputPrimitivesEXT);
        let due = match (self.stage, qualifiers.storage, qualifiers.builtin) {
            (Stage::Geometry, ..) => vertices(&VERTICES[..5]),
            (Stage::Fragment, ..) => Some(3),
            (_, Storage::Input, _) => Some(self.limit("MaxPatchVertices")),
            (_, _, Some(BuiltIn::PrimitiveIndicesNV)) => primitives
                .zip(vertices(&VERTICES[5..]))
                .map(|(primitives, each)| primitives * each),
            (
                _,
                _,
                Some(
                    BuiltIn::PrimitivePointIndicesEXT
                    | BuiltIn::PrimitiveLineIndicesEXT
                    | BuiltIn::PrimitiveTriangleIndicesEXT,
                ),
            ) => primitives,
            _ if qualifiers.has(Flags::PER_PRIMITIVE) => primitives,
            _ => self.stated_count(Mode::OutputVertices),
        };
        let Some(((element, length), due)) = self
            .b
            .unit
            .types
            .as_array(variable.ty)
            .zip(due.filter(|&due| due > 0))
        else {
            return;
        };
        match length {
            Length::Known(extent)
                if extent.value == due || self.stage == Stage::Fragment && extent.value < due => {}
            Length::Known(extent) => {
                let message = format!(
                    "`{}` has {} elements, but the layout calls for {due}",
                    self.b.name(variable.name),
                    extent.value
                );
                self.b.error(span, message);
                self.shader.arrayed.retain(|&other| other != id);
            }
            _ => self.b.unit[id].ty = self.b.unit.types.array(element, due),
        }
    }
}

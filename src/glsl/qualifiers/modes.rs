//! The layout qualifiers that speak of the whole shader, as execution modes.

use crate::{
    builtins::Extension,
    codes::{BuiltIn, Capability, ExecutionMode as Mode},
    glsl::{Checker, Sema, qualifiers::DeclSpec, reject},
    options::{Limit, Stage},
    source::Span,
    tree::{Flags, Length, Operand, Storage, VariableId},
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
    /// These two matter only to OpenGL's linker, and leave no trace in a module.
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

    /// Within one declaration the last of such settings counts, but to name both kinds of
    /// derivative groups is an error.
    pub fn conflicts_with(self, other: Self) -> bool {
        let modes = |setting| match setting {
            Self::In(mode) | Self::Out(mode) => [Some(mode), None],
            Self::Directed(input, output) => [Some(input), Some(output)],
            _ => [None; 2],
        };
        let groups = modes(self).into_iter().flatten().map(Mode::alternatives);
        let mut rivals = groups.filter(|&it| it != Mode::DERIVATIVE_GROUPS).flatten();
        self == other || rivals.any(|&rival| modes(other).contains(&Some(rival)))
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
pub struct ShaderLayout {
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

impl ShaderLayout {
    pub fn track_arrayed(&mut self, sema: &mut Sema, variable: VariableId, span: Span) {
        if sema.is_arrayed(&sema.b.unit[variable].qualifiers) && !self.arrayed.contains(&variable) {
            self.arrayed.push(variable);
        }
        if self.arrayed.contains(&variable) {
            self.size_by_layout(sema, variable, span);
        }
    }

    fn size_by_layout(&mut self, sema: &mut Sema, id: VariableId, span: Span) {
        let (variable, entry) = (&sema.b.unit[id], &sema.b.unit.entry_points[0]);
        let qualifiers = &variable.qualifiers;
        let vertices = |modes: &[(Mode, u32)]| {
            modes
                .iter()
                .find(|row| entry.mode(row.0).is_some())
                .map(|row| row.1)
        };
        let primitives = stated_count(sema, Mode::OutputPrimitivesEXT);
        let due = match (sema.stage, qualifiers.storage, qualifiers.builtin) {
            (Stage::Geometry, ..) => vertices(&VERTICES[..5]),
            (Stage::Fragment, ..) => Some(3),
            (_, Storage::Input, _) => Some(sema.limit(Limit::MaxPatchVertices)),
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
            _ => stated_count(sema, Mode::OutputVertices),
        };
        let Some(((element, length), due)) = sema
            .types()
            .as_array(variable.ty)
            .zip(due.filter(|&due| due > 0))
        else {
            return;
        };
        match length {
            Length::Known(extent)
                if extent.value == due || sema.stage == Stage::Fragment && extent.value < due => {}
            Length::Known(extent) => {
                let message = format!(
                    "`{}` has {} elements, but the layout calls for {due}",
                    sema.b.name(variable.name),
                    extent.value
                );
                sema.b.error(span, message);
                self.arrayed.retain(|&other| other != id);
            }
            _ => sema.b.unit[id].ty = sema.b.unit.types.array(element, due),
        }
    }
}

impl Checker<'_, '_> {
    /// Applies the settings of `layout(…) in;` or `layout(…) out;`.
    pub fn apply_settings(&mut self, specified: &DeclSpec) {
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
            if reject! { self.sema, span;
                is_of_builtin
                    => "this layout qualifier goes on a built-in variable's redeclaration";
                storage != due => message;
            } {
                self.apply_setting(setting, storage, value, span);
            }
        }
    }

    pub fn apply_setting(&mut self, setting: Setting, storage: Storage, value: u32, span: Span) {
        let differs = |slot: &mut Option<u32>| *slot.get_or_insert(value) != value;
        let is_changed = match setting {
            Setting::Directed(_, mode) if storage == Storage::Output => {
                choose_mode(&mut self.sema, mode)
            }
            Setting::In(mode)
            | Setting::Out(mode)
            | Setting::Directed(mode, _)
            | Setting::OfBuiltin(_, mode) => choose_mode(&mut self.sema, mode),
            Setting::Count(_, mode) => count(&mut self.sema, mode, value, span),
            Setting::LocalSize(axis) => {
                let most = workgroup_limit(&self.sema, axis);
                reject! { self.sema, span;
                    value == 0 => "a workgroup's size must be at least 1";
                    value > most => "this is over the limit on a workgroup's size";
                };

                differs(&mut self.shader.local_size[usize::from(axis)])
            }
            Setting::LocalSizeId(axis) => {
                differs(&mut self.shader.local_size_ids[usize::from(axis)])
            }
            Setting::ShadingRate(axis) => {
                reject! { self.sema, span;
                    axis < 2 && !value.is_power_of_two() => "a shading rate must be a power of 2";
                };
                self.shader.shading_rate[usize::from(axis)] = value;
                let rates = self.shader.shading_rate;
                return self
                    .sema
                    .entry()
                    .set_mode(Mode::TileShadingRateQCOM, &rates);
            }
            Setting::Needs(capability) => return self.sema.b.unit.capabilities.push(capability),
            Setting::Views => differs(&mut self.shader.views),
            Setting::Blend => false,
        };
        if matches!(setting, Setting::LocalSize(_) | Setting::LocalSizeId(_)) {
            self.workgroup_size();
        }
        if reject! { self.sema, span;
            is_changed => "this differs from an earlier layout qualifier";
        } {
            for variable in self.shader.arrayed.clone() {
                self.shader.size_by_layout(&mut self.sema, variable, span);
            }
        }
    }

    /// An interlock whose kind no layout states is by pixel, and ordered.
    pub fn finish_interlock(&mut self) {
        if self.shader.has_interlock {
            choose_mode(&mut self.sema, Mode::PixelInterlockOrderedEXT);
        }
    }
}

/// A geometry shader that passes its primitive through need not say again what that is.
pub fn finish_passthrough(sema: &mut Sema) {
    let passed = [
        (Mode::InputPoints, Mode::OutputPoints, 1),
        (Mode::InputLines, Mode::OutputLineStrip, 2),
        (Mode::Triangles, Mode::OutputTriangleStrip, 3),
    ];
    if sema.stage == Stage::Geometry
        && sema
            .features
            .enables(Extension::NV_geometry_shader_passthrough)
        && let Some((_, output, vertices)) = passed
            .into_iter()
            .find(|row| sema.entry().mode(row.0).is_some())
    {
        choose_mode(sema, output);
        let vertices = stated_count(sema, Mode::OutputVertices).unwrap_or(vertices);
        sema.entry().set_mode(Mode::OutputVertices, &[vertices]);
    }
}

/// Gives whether a conflicting mode has been chosen already.
fn choose_mode(sema: &mut Sema, mode: Mode) -> bool {
    let is_taken = (mode.alternatives().iter())
        .any(|&other| other != mode && sema.entry().mode(other).is_some());
    if !is_taken {
        sema.entry().set_mode(mode, &[]);
    }
    if mode == Mode::PostDepthCoverage && sema.features.enables(Extension::ARB_post_depth_coverage)
    {
        sema.entry().set_mode(Mode::EarlyFragmentTests, &[]);
    }
    is_taken
}

/// Gives whether another count has been given already.
fn count(sema: &mut Sema, mode: Mode, value: u32, span: Span) -> bool {
    let is_nv = sema.features.enables(Extension::NV_mesh_shader);
    let most = match (sema.stage, mode) {
        (Stage::Geometry, Mode::OutputVertices) => sema.limit(Limit::MaxGeometryOutputVertices),
        (Stage::TessControl, _) => sema.limit(Limit::MaxPatchVertices),
        (Stage::Mesh, Mode::OutputVertices) => sema.limit(if is_nv {
            Limit::MaxMeshOutputVerticesNv
        } else {
            Limit::MaxMeshOutputVerticesExt
        }),
        (Stage::Mesh, _) => sema.limit(if is_nv {
            Limit::MaxMeshOutputPrimitivesNv
        } else {
            Limit::MaxMeshOutputPrimitivesExt
        }),
        _ => u32::MAX,
    };
    let needs_one = sema.stage == Stage::TessControl || mode == Mode::Invocations;
    if !reject! { sema, span; value == 0 && needs_one => "this must be at least 1"; } {
        return false;
    }
    reject! { sema, span; value > most => "this is over the implementation's limit"; };
    let earlier = stated_count(sema, mode);
    sema.entry().set_mode(mode, &[earlier.unwrap_or(value)]);
    earlier.is_some_and(|earlier| earlier != value)
}

pub fn refuse_settings(sema: &mut Sema, specified: &DeclSpec) {
    if let Some(&(_, _, span)) = specified.settings.first() {
        sema.b.error(
            span,
            "this layout qualifier is for the whole shader, so \
                 it stands alone, as in `layout(…) in;`",
        );
    }
}

fn stated_count(sema: &Sema, mode: Mode) -> Option<u32> {
    match sema.b.unit.entry_points[0].mode(mode)? {
        &[Operand::Literal(count)] => Some(count),
        _ => None,
    }
}

fn workgroup_limit(sema: &Sema, axis: u8) -> u32 {
    let is_nv = sema.features.enables(Extension::NV_mesh_shader);
    let first = match (sema.stage, is_nv) {
        (Stage::Compute, _) => Limit::MaxComputeWorkGroupSizeX,
        (Stage::Task, true) => Limit::MaxTaskWorkGroupSizeXNv,
        (Stage::Task, false) => Limit::MaxTaskWorkGroupSizeXExt,
        (_, true) => Limit::MaxMeshWorkGroupSizeXNv,
        (_, false) => Limit::MaxMeshWorkGroupSizeXExt,
    };
    sema.limit(first.along(axis))
}

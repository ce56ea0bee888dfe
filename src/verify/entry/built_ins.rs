//! The stages, the direction and the type of each built-in variable ("Built-In Variables" in the
//! Vulkan specification).

use super::interface::Varying;
use crate::{
    codes::{BuiltIn, Decoration, ExecutionMode as Mode, ExecutionModel, Kind, StorageClass},
    options::{
        Stage::{self, *},
        Stages,
    },
    verify::{
        facts::Class,
        grammar,
        instruction::{BOOL, F32, I32, INT, Pattern},
        violation::{Rule, Verdict, ensure, prohibit},
    },
};

#[derive(Clone, Copy)]
struct Row {
    inputs: Stages,
    outputs: Stages,
    /// Of the variable, or of its elements.
    pattern: Pattern,
    is_array: bool,
    /// The numbers of the VUIDs that a wrong stage, input, output and type break.
    vuids: [u16; 4],
}

const fn row(vuids: [u16; 4], inputs: Stages, outputs: Stages, pattern: Pattern) -> Row {
    Row {
        inputs,
        outputs,
        pattern,
        is_array: false,
        vuids,
    }
}

/// Most have three VUIDs in a row: for the stage, the direction and the type.
const fn input(first: u16, stages: Stages, pattern: Pattern) -> Row {
    row(
        [first, first + 1, first + 1, first + 2],
        stages,
        NONE,
        pattern,
    )
}

const fn output(first: u16, stages: Stages, pattern: Pattern) -> Row {
    row(
        [first, first + 1, first + 1, first + 2],
        NONE,
        stages,
        pattern,
    )
}

/// An input of every stage.
const fn anywhere(first: u16, pattern: Pattern) -> Row {
    input(first - 1, Stages::ALL, pattern)
}

impl Row {
    const fn array(mut self) -> Self {
        self.is_array = true;
        self
    }
}

const fn of(stages: &[Stage]) -> Stages {
    Stages::of(stages)
}

const NONE: Stages = of(&[]);
const VERTEX: Stages = of(&[Vertex]);
const FRAGMENT: Stages = of(&[Fragment]);
const MESH: Stages = of(&[Mesh]);
const WORKGROUP: Stages = Stages::WORKGROUP;
const RAY: Stages = Stages::RAY;
const HIT: Stages = of(&[AnyHit, ClosestHit]);
const GEOMETRY_HIT: Stages = of(&[Intersection, AnyHit, ClosestHit]);
const TRACED: Stages = of(&[Intersection, AnyHit, ClosestHit, Miss]);
const TAKE_VERTICES: Stages = of(&[TessControl, TessEvaluation, Geometry]);
const AFTER_VERTEX: Stages = of(&[TessControl, TessEvaluation, Geometry, Fragment]);
const MAKE_VERTICES: Stages = of(&[Vertex, TessControl, TessEvaluation, Geometry, Mesh]);
const FEED_RASTERISER: Stages = of(&[Vertex, TessEvaluation, Geometry, Mesh]);

const I32X2: Pattern = I32.shape(Class::VECTOR2);
const I32X3: Pattern = I32.shape(Class::VECTOR3);
const I32X4: Pattern = I32.shape(Class::VECTOR4);
const F32X2: Pattern = F32.shape(Class::VECTOR2);
const F32X3: Pattern = F32.shape(Class::VECTOR3);
const F32X4: Pattern = F32.shape(Class::VECTOR4);

macro_rules! built_ins {
    ($($name:ident: $row:expr;)*) => {
        fn find(built_in: BuiltIn) -> Option<Row> {
            match built_in {
                $(BuiltIn::$name => Some(const { $row }),)*
                _ => None,
            }
        }
    };
}

built_ins! {
    Position: row([4318, 4319, 4320, 4321], TAKE_VERTICES, MAKE_VERTICES, F32X4);
    PointSize: row([4314, 4315, 4316, 4317], TAKE_VERTICES, MAKE_VERTICES, F32);
    ClipDistance: row([4187, 4188, 4189, 4191], AFTER_VERTEX, MAKE_VERTICES, F32).array();
    CullDistance: row([4196, 4197, 4198, 4200], AFTER_VERTEX, MAKE_VERTICES, F32).array();
    Layer: row([4272, 4274, 4275, 4276], FRAGMENT, FEED_RASTERISER, I32);
    ViewportIndex: row([4404, 4406, 4407, 4408], FRAGMENT, FEED_RASTERISER, I32);
    PrimitiveId: row(
        [4330, 4336, 4334, 4337],
        of(&[TessControl, TessEvaluation, Geometry, Fragment, Intersection, AnyHit, ClosestHit]),
            of(&[Geometry, Mesh]), I32);
    SampleMask: row([4357, 4358, 4358, 4359], FRAGMENT, FRAGMENT, I32).array();
    TessLevelOuter: row([4390, 4391, 4392, 4393], of(&[TessEvaluation]), of(&[TessControl]), F32).array();
    TessLevelInner: row([4394, 4395, 4396, 4397], of(&[TessEvaluation]), of(&[TessControl]), F32).array();
    PrimitiveShadingRateKHR: output(4484, of(&[Vertex, Geometry, Mesh]), I32);
    CullPrimitiveEXT: output(7034, MESH, BOOL);
    PrimitivePointIndicesEXT: row([7041, 7043, 7043, 7044], NONE, MESH, I32);
    PrimitiveLineIndicesEXT: row([7047, 7049, 7049, 7050], NONE, MESH, I32X2);
    PrimitiveTriangleIndicesEXT: row([7053, 7055, 7055, 7056], NONE, MESH, I32X3);

    BaryCoordKHR: input(4154, FRAGMENT, F32X3);
    BaryCoordNoPerspAMD: input(4157, FRAGMENT, F32X2);
    BaryCoordNoPerspKHR: input(4160, FRAGMENT, F32X3);
    // Vulkan says three components, and the extension that defines it says two.
    BaryCoordNoPerspCentroidAMD: input(4163, FRAGMENT, F32X2);
    BaryCoordNoPerspSampleAMD: input(4166, FRAGMENT, F32X2);
    BaryCoordPullModelAMD: input(4169, FRAGMENT, F32X3);
    BaryCoordSmoothAMD: input(4172, FRAGMENT, F32X2);
    BaryCoordSmoothCentroidAMD: input(4175, FRAGMENT, F32X2);
    BaryCoordSmoothSampleAMD: input(4178, FRAGMENT, F32X2);
    BaseInstance: input(4181, VERTEX, I32);
    BaseVertex: input(4184, VERTEX, I32);
    CullMaskKHR: input(6735, TRACED, I32);
    CurrentRayTimeNV: input(4942, TRACED, F32);
    DeviceIndex: anywhere(4205, I32);
    DrawIndex: input(4207, of(&[Mesh, Task, Vertex]), I32);
    FragCoord: input(4210, FRAGMENT, F32X4);
    FragDepth: output(4213, FRAGMENT, F32);
    FragInvocationCountEXT: input(4217, FRAGMENT, I32);
    FragSizeEXT: input(4220, FRAGMENT, I32X2);
    FragStencilRefEXT: output(4223, FRAGMENT, INT);
    FrontFacing: input(4229, FRAGMENT, BOOL);
    FullyCoveredEXT: input(4232, FRAGMENT, BOOL);
    GlobalInvocationId: input(4236, WORKGROUP, I32X3);
    HelperInvocation: input(4239, FRAGMENT, BOOL);
    HitKindKHR: input(4242, HIT, I32);
    HitTriangleVertexPositionsKHR: input(8747, HIT, F32X3).array();
    IncomingRayFlagsKHR: input(4248, TRACED, I32);
    InstanceCustomIndexKHR: input(4251, GEOMETRY_HIT, I32);
    InstanceId: input(4254, GEOMETRY_HIT, I32);
    InvocationId: input(4257, of(&[Geometry, TessControl]), I32);
    InstanceIndex: input(4263, VERTEX, I32);
    LaunchIdKHR: input(4266, RAY, I32X3);
    LaunchSizeKHR: input(4269, RAY, I32X3);
    LocalInvocationId: input(4281, WORKGROUP, I32X3);
    LocalInvocationIndex: input(4284, WORKGROUP, I32);
    MeshViewCountNV: input(4287, of(&[Mesh, Task]), I32);
    MeshViewIndicesNV: input(4290, of(&[Mesh, Task]), I32).array();
    NumSubgroups: input(4293, WORKGROUP, I32);
    NumWorkgroups: input(4296, WORKGROUP, I32X3);
    ObjectRayDirectionKHR: input(4299, GEOMETRY_HIT, F32X3);
    ObjectRayOriginKHR: input(4302, GEOMETRY_HIT, F32X3);
    ObjectToWorldKHR: input(4305, GEOMETRY_HIT, F32.shape(Class::MATRIX));
    PatchVertices: input(4308, of(&[TessControl, TessEvaluation]), I32);
    PointCoord: input(4311, FRAGMENT, F32X2);
    RayGeometryIndexKHR: input(4345, GEOMETRY_HIT, I32);
    RayTmaxKHR: input(4348, TRACED, F32);
    TileOffsetQCOM: input(10626, of(&[Fragment, Compute]), I32X2);
    // Vulkan says two components, and the extension that defines it says three.
    TileDimensionQCOM: input(10629, of(&[Fragment, Compute]), I32X3);
    TileApronSizeQCOM: input(10632, of(&[Fragment, Compute]), I32X2);
    HitTNV: input(4245, HIT, F32);
    RayTminKHR: input(4351, TRACED, F32);
    SampleId: input(4354, FRAGMENT, I32);
    SamplePosition: input(4360, FRAGMENT, F32X2);
    ShadingRateKHR: input(4490, FRAGMENT, I32);
    SMCountNV: anywhere(4363, I32);
    SMIDNV: anywhere(4365, I32);
    SubgroupId: input(4367, WORKGROUP, I32);
    SubgroupEqMask: anywhere(4370, I32X4);
    SubgroupGeMask: anywhere(4372, I32X4);
    SubgroupGtMask: anywhere(4374, I32X4);
    SubgroupLeMask: anywhere(4376, I32X4);
    SubgroupLtMask: anywhere(4378, I32X4);
    SubgroupLocalInvocationId: anywhere(4380, I32);
    SubgroupSize: anywhere(4382, I32);
    TessCoord: input(4387, of(&[TessEvaluation]), F32X3);
    VertexIndex: input(4398, VERTEX, I32);
    ViewIndex: input(4401, of(&[Fragment, Geometry, Mesh, TessControl, TessEvaluation, Vertex]), I32);
    ViewportMaskNV: output(4409, MAKE_VERTICES, I32).array();
    WarpsPerSMNV: anywhere(4418, I32);
    WarpIDNV: anywhere(4420, I32);
    WorkgroupId: input(4422, WORKGROUP, I32X3);
    WorldRayDirectionKHR: input(4428, TRACED, F32X3);
    WorldRayOriginKHR: input(4431, TRACED, F32X3);
    WorldToObjectKHR: input(4434, GEOMETRY_HIT, F32.shape(Class::MATRIX));
    HitIsSphereNV: input(10513, HIT, BOOL);
    HitIsLSSNV: input(10516, HIT, BOOL);
    HitSpherePositionNV: input(10519, HIT, F32X3);
    HitSphereRadiusNV: input(10522, HIT, F32);
    HitLSSPositionsNV: input(10525, HIT, F32X3).array();
    HitLSSRadiiNV: input(10528, HIT, F32).array();
    CoreCountARM: anywhere(7595, I32);
    CoreMaxIDARM: anywhere(7597, I32);
    CoreIDARM: anywhere(7599, I32);
    WarpMaxIDARM: anywhere(7601, I32);
    WarpIDARM: anywhere(7603, I32);
    ClusterIDNV: input(10531, HIT, I32);
}

/// Whether a stage that has several vertices or primitives has one of it for each.
pub(super) fn may_be_arrayed(built_in: BuiltIn) -> bool {
    !matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
}

pub(super) fn check(varying: Varying, built_in: BuiltIn) -> Verdict {
    let (entry, context) = (varying.entry, varying.entry.context);
    let known = Kind::BuiltIn.entry(built_in.0);
    let name = known.map_or("?", |it| it.name());
    let Some(row) = find(built_in) else {
        prohibit! {
            built_in == BuiltIn::VertexId || known.is_some_and(|it| it.is_foreign())
                || known.is_none() && !grammar::is_open(context.module)
                => "BuiltIn-04668", "Vulkan has no built-in number {}", built_in.0;
        }
        return Ok(());
    };
    let [of_stage, of_input, of_output, of_type] =
        row.vuids.map(|number| Rule::BuiltIn(name, number));
    let (is_input, is_output) = (
        row.inputs.contains(entry.stage),
        row.outputs.contains(entry.stage),
    );
    let stage = entry.stage.name();
    ensure!(
        is_input || is_output || !varying.is_used,
        of_stage,
        "a {stage} shader has no built-in `{name}`"
    );
    match varying.class {
        _ if !varying.is_used => {}
        StorageClass::Input => ensure!(
            is_input,
            of_input,
            "the built-in `{name}` is an output of a {stage} shader"
        ),
        _ => ensure!(
            is_output,
            of_output,
            "the built-in `{name}` is an input of a {stage} shader"
        ),
    }
    let element = match context.module.is_array(varying.ty) {
        true => row.is_array.then(|| context.module.operand(varying.ty, 0)),
        false => (!row.is_array).then_some(varying.ty),
    };
    let length = match built_in {
        BuiltIn::TessLevelOuter => Some(4),
        BuiltIn::TessLevelInner => Some(2),
        _ => None,
    };
    ensure!(
        element.is_some_and(|ty| row.pattern.admits(context.facts(ty)))
            && (length.is_none() || length == context.module.part_count(varying.ty)),
        of_type,
        "the built-in `{name}` must be {}{}, not `{}`",
        if row.is_array {
            "an array, each element "
        } else {
            ""
        },
        row.pattern.describe(),
        context.module.type_name(varying.ty)
    );
    match built_in {
        BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => {
            prohibit! {
                !varying.has(Decoration::Patch)
                    => "TessLevelInner-10880", "the built-in `{}` belongs to the patch", name;
            }
        }
        _ if entry.point.model == ExecutionModel::MeshEXT => of_mesh(varying, built_in, name)?,
        _ => {}
    }
    Ok(())
}

/// The built-ins that a mesh shader has one of for each primitive.
fn of_mesh(varying: Varying, built_in: BuiltIn, name: &'static str) -> Verdict {
    let (entry, module) = (varying.entry, varying.entry.context.module);
    // The topology that it is for, and the VUIDs of that or of its decoration, and of its length.
    let (topology, first, of_length) = match built_in {
        BuiltIn::PrimitivePointIndicesEXT => (Some(Mode::OutputPoints), 7042, 7046),
        BuiltIn::PrimitiveLineIndicesEXT => (Some(Mode::OutputLinesEXT), 7048, 7052),
        BuiltIn::PrimitiveTriangleIndicesEXT => (Some(Mode::OutputTrianglesEXT), 7054, 7058),
        BuiltIn::CullPrimitiveEXT => (None, 7038, 10589),
        BuiltIn::Layer => (None, 7039, 10593),
        BuiltIn::PrimitiveId => (None, 7040, 10596),
        BuiltIn::PrimitiveShadingRateKHR => (None, 7059, 10599),
        BuiltIn::ViewportIndex => (None, 7060, 10602),
        _ => return Ok(()),
    };
    let rule = Rule::BuiltIn(name, first);
    match topology {
        Some(mode) => ensure!(
            entry.has_any(&[mode]),
            rule,
            "`{name}` is for another kind of primitive than this shader makes"
        ),
        None => ensure!(
            varying.has(Decoration::PerPrimitiveEXT),
            rule,
            "`{name}` must be an output for each primitive"
        ),
    }
    let length = module.part_count(module.pointee(varying.variable));
    ensure!(
        length.is_none() || length == entry.mode_value(Mode::OutputPrimitivesEXT),
        // The VUID of a block's member follows that of a variable.
        Rule::BuiltIn(name, of_length + u16::from(varying.member.is_some())),
        "`{name}` must have an element for each primitive that the shader declares"
    );
    Ok(())
}

//! Execution modes: which stage has which, which exclude each other, and which are needed.

use super::Entry;
use crate::{
    codes::{BuiltIn, Decoration, ExecutionMode as M, ExecutionModel, Kind, Op},
    ir::Operand,
    options::{Client, Stage::*, Stages},
    verify::{
        facts::Role,
        instruction::{BOOL, FLOAT, INT},
        violation::{Rule::*, Verdict, ensure, fail, prohibit},
    },
};

/// The modes that are given once for each width of float.
fn is_by_width(mode: M) -> bool {
    (M::DenormPreserve..=M::RoundingModeRTZ).contains(&mode) || mode == M::FPFastMathDefault
}

fn stages(mode: M) -> Stages {
    let of = Stages::of;
    match mode {
        M::Invocations
        | M::InputPoints
        | M::InputLines
        | M::InputLinesAdjacency
        | M::InputTrianglesAdjacency
        | M::OutputLineStrip
        | M::OutputTriangleStrip => of(&[Geometry]),
        M::SpacingEqual
        | M::SpacingFractionalEven
        | M::SpacingFractionalOdd
        | M::VertexOrderCw
        | M::VertexOrderCcw
        | M::PointMode
        | M::Quads
        | M::Isolines => of(&[TessControl, TessEvaluation]),
        M::Triangles => of(&[TessControl, TessEvaluation, Geometry]),
        M::OutputVertices => of(&[TessControl, TessEvaluation, Geometry, Mesh]),
        M::OutputPoints => of(&[Geometry, Mesh]),
        M::OutputLinesEXT | M::OutputTrianglesEXT | M::OutputPrimitivesEXT => of(&[Mesh]),
        M::LocalSize
        | M::LocalSizeId
        | M::DerivativeGroupQuadsKHR
        | M::DerivativeGroupLinearKHR => Stages::WORKGROUP,
        M::TileShadingRateQCOM => of(&[Compute]),
        M::QuadDerivativesKHR => of(&[Fragment, Compute, Task, Mesh]),
        M::PixelCenterInteger
        | M::OriginUpperLeft
        | M::OriginLowerLeft
        | M::EarlyFragmentTests
        | M::DepthReplacing
        | M::DepthGreater
        | M::DepthLess
        | M::DepthUnchanged
        | M::PostDepthCoverage
        | M::StencilRefReplacingEXT
        | M::EarlyAndLateFragmentTestsAMD
        | M::RequireFullQuadsKHR
        | M::NonCoherentTileAttachmentReadQCOM => of(&[Fragment]),
        _ if M::INTERLOCKS.contains(&mode)
            || (M::StencilRefUnchangedFrontAMD..=M::StencilRefLessBackAMD).contains(&mode)
            || (M::NonCoherentColorAttachmentReadEXT..=M::NonCoherentStencilAttachmentReadEXT)
                .contains(&mode) =>
        {
            of(&[Fragment])
        }
        _ => Stages::ALL,
    }
}

pub(super) fn check(entry: &Entry) -> Verdict {
    let name = |mode: M| Kind::ExecutionMode.spelling(mode);
    let stage = entry.stage.name();
    for (index, (mode, operands)) in entry.modes().enumerate() {
        ensure!(
            stages(mode).contains(entry.stage),
            Spirv,
            "a {stage} shader cannot have the execution mode `{}`",
            name(mode)
        );
        check_id_operands(entry, mode, operands)?;
        for (earlier, its_operands) in entry.modes().take(index) {
            let is_repeated =
                earlier == mode && (!is_by_width(mode) || operands.first() == its_operands.first());
            ensure!(
                !is_repeated && (earlier == mode || !mode.alternatives().contains(&earlier)),
                Spirv,
                "the execution modes `{}` and `{}` exclude each other",
                name(earlier),
                name(mode)
            );
        }
    }
    let needed: &[(&[M], &str)] = match entry.stage {
        Fragment => &[(M::ORIGINS, "origin")],
        Geometry => &[
            (M::INPUT_PRIMITIVES, "input primitive"),
            (M::OUTPUT_PRIMITIVES, "output primitive"),
        ],
        Mesh => &[
            (M::OUTPUT_PRIMITIVES, "output primitive"),
            (&[M::OutputVertices], "number of vertices"),
            (&[M::OutputPrimitivesEXT], "number of primitives"),
        ],
        _ => &[],
    };
    if let Some((_, what)) = needed.iter().find(|(modes, _)| !entry.has_any(modes)) {
        fail!(Spirv, "a {stage} shader must declare its {what}");
    }
    if Stages::WORKGROUP.contains(entry.stage) {
        workgroup_size(entry)?;
    }
    let is_mesh = entry.point.model == ExecutionModel::MeshEXT;
    prohibit! {
        entry.has_any(&[M::OriginLowerLeft])
            => "OriginLowerLeft-04653", "Vulkan's origin is the upper left corner";
        entry.has_any(&[M::PixelCenterInteger])
            => "PixelCenterInteger-04654", "Vulkan's pixel centres are not integers";
        is_mesh && entry.mode_value(M::OutputVertices) == Some(0)
            => "MeshEXT-07330", "a mesh shader must have room for a vertex";
        is_mesh && entry.mode_value(M::OutputPrimitivesEXT) == Some(0)
            => "MeshEXT-07331", "a mesh shader must have room for a primitive";
    }
    Ok(())
}

fn check_id_operands(entry: &Entry, mode: M, operands: &[Operand]) -> Verdict {
    let mut ids = operands.iter().filter_map(|it| it.id());
    let (role, due) = match mode {
        M::FPFastMathDefault => (Role::Type, FLOAT),
        M::OpacityMicromapIdKHR => (Role::Constant, BOOL),
        M::LocalSizeId => (Role::Constant, INT),
        _ => return Ok(()),
    };
    let first = ids.next().map(|it| entry.context.facts(it));
    ensure!(
        first.is_some_and(|it| it.role == role && due.admits(it)),
        Spirv,
        "the execution mode `{}` takes {} {}",
        Kind::ExecutionMode.spelling(mode),
        due.describe(),
        if role == Role::Type {
            "type"
        } else {
            "constant"
        }
    );
    Ok(())
}

fn workgroup_size(entry: &Entry) -> Verdict {
    let module = entry.context.module;
    let stated = entry
        .modes()
        .find(|(mode, _)| M::WORKGROUP_SIZES.contains(mode));
    let built_in = || {
        let mut all = module
            .decorations()
            .filter(|it| it.decoration == Decoration::BuiltIn);
        all.find(|it| it.literal() == Some(BuiltIn::WorkgroupSize.0))
            .map(|it| it.target)
    };
    let Some((mode, sizes)) = stated else {
        prohibit! {
            built_in().is_none()
                => "None-10685", "this shader must declare the size of its workgroup";
        }
        return Ok(());
    };
    let known = |index: usize| match *sizes.get(index)? {
        Operand::Id(size) => module.constant_word(size),
        size => size.literal(),
    };
    let [x, y, z] = [0, 1, 2].map(known);
    ensure!(
        ![x, y, z].contains(&Some(0)),
        Spirv,
        "a workgroup cannot have a size of 0"
    );
    // A specialised `WorkgroupSize` overrides the mode.
    let is_final = || built_in().is_none_or(|it| module[it].op == Op::ConstantComposite);
    let product = x
        .zip(y)
        .zip(z)
        .map(|((x, y), z)| x.wrapping_mul(y).wrapping_mul(z));
    prohibit! {
        entry.has_any(&[M::DerivativeGroupQuadsKHR])
            && [x, y].iter().flatten().any(|it| it % 2 != 0) && is_final()
            => "DerivativeGroupQuadsKHR-10151",
                "derivatives in quads need a workgroup of even width and height";
        entry.has_any(&[M::DerivativeGroupLinearKHR]) && product.is_some_and(|it| it % 4 != 0)
            && is_final()
            => "DerivativeGroupLinearKHR-10152",
                "derivatives need a number of invocations that is a multiple of 4";
    }
    ensure!(
        mode != M::LocalSizeId || !matches!(module.target.client, Client::Vulkan { minor: ..3 }),
        Runtime("LocalSizeId-06434"),
        "the execution mode `LocalSizeId` needs Vulkan 1.3"
    );
    Ok(())
}

//! Gives a sample explicit gradients, so that it can move into a divergent branch.

use crate::{
    codes::{Dim, Glsl450, ImageOperands, Op},
    ir::{Id, Module, Node, Operand},
};

/// Each sample, its explicit twin, and the operands that they have before the mask.
const EXPLICIT: [(Op, Op, usize); 4] = [
    (Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod, 2),
    (
        Op::ImageSampleDrefImplicitLod,
        Op::ImageSampleDrefExplicitLod,
        3,
    ),
    (
        Op::ImageSparseSampleImplicitLod,
        Op::ImageSparseSampleExplicitLod,
        2,
    ),
    (
        Op::ImageSparseSampleDrefImplicitLod,
        Op::ImageSparseSampleDrefExplicitLod,
        3,
    ),
];

/// Appends what computes the gradients. None if the instruction has no form that takes them.
pub fn make_explicit(module: &mut Module, sample: Id, nodes: &mut Vec<Node>) -> Option<()> {
    let &(_, explicit, leading) = EXPLICIT.iter().find(|row| row.0 == module[sample].op)?;
    let span = module[sample].span;
    let position = without_layer(module, sample, nodes)?;
    let ty = module[position].ty;
    let mut gradients =
        [Op::DPdx, Op::DPdy].map(|op| module.append(nodes, op, ty, &[position.into()], span));

    // The level is the logarithm of the gradients' length, so a bias scales them.
    let bias = module.image_operand(sample, ImageOperands::Bias);
    if let Some((_, bias)) = bias {
        let exp2 = [
            module.glsl450_set().into(),
            u32::from(Glsl450::Exp2.0).into(),
            bias.into(),
        ];
        let scale = module.append(nodes, Op::ExtInst, module[bias].ty, &exp2, span);
        let op = if module[bias].ty == ty {
            Op::FMul
        } else {
            Op::VectorTimesScalar
        };
        gradients =
            gradients.map(|it| module.append(nodes, op, ty, &[it.into(), scale.into()], span));
    }
    let mask = module.image_mask(sample).map_or(0, |(_, mask)| mask);
    let mask = mask & !ImageOperands::Bias.0 | ImageOperands::Grad.0;
    let (before, after) = module.operands(sample).split_at(leading);
    let rest = after
        .get(1 + usize::from(bias.is_some())..)
        .unwrap_or_default();
    let operands = [before, &[mask.into()], &gradients.map(Operand::Id), rest].concat();
    module.rewrite(sample, explicit, &operands);
    Some(())
}

/// The components of a sample's coordinate that have gradients.
fn without_layer(module: &mut Module, sample: Id, nodes: &mut Vec<Node>) -> Option<Id> {
    let size = match module.image(module.type_of(module.operand(sample, 0)))?.dim {
        Dim::Dim1D => 1,
        Dim::Dim3D | Dim::DimCube => 3,
        _ => 2,
    };
    let (coordinate, span) = (module.operand(sample, 1), module[sample].span);
    let ty = module.type_of(coordinate);
    let (scalar, whole) = (module.component_type(ty), Operand::Id(coordinate));
    Some(match size {
        _ if module.part_count(ty).unwrap_or(1) == size => coordinate,
        1 => module.append(
            nodes,
            Op::CompositeExtract,
            Some(scalar),
            &[whole, 0.into()],
            span,
        ),
        _ => {
            let operands: Vec<_> = [whole; 2]
                .into_iter()
                .chain((0..size).map(Into::into))
                .collect();
            let ty = module.vector_type(scalar, size);
            module.append(nodes, Op::VectorShuffle, Some(ty), &operands, span)
        }
    })
}

//! Instructions that sample, read, write or measure an image.

use super::{
    I32, INT, Pattern, Restrict, scopes,
    signatures::{FLOAT, FLOATS, INTS},
};
use crate::{
    codes::{Dim, ImageOperands as Operands, Kind, Op, StorageClass},
    ir::{Id, ImageType},
    verify::{
        context::Context,
        entry::Restriction,
        facts::Class,
        violation::{Rule::*, Verdict, ensure, fail, prohibit},
    },
};

bitflags::bitflags! {
    /// What an instruction that accesses texels does.
    #[derive(Clone, Copy, PartialEq)]
    struct Access: u16 {
        const IMPLICIT_LOD = 1;
        const EXPLICIT_LOD = 1 << 1;
        const GATHER = 1 << 2;
        const FETCH = 1 << 3;
        const READ = 1 << 4;
        const WRITE = 1 << 5;
        const DREF = 1 << 6;
        const PROJ = 1 << 7;
        const SPARSE = 1 << 8;
        const SAMPLE = Self::IMPLICIT_LOD.bits() | Self::EXPLICIT_LOD.bits() | Self::GATHER.bits();
        const STORAGE = Self::READ.bits() | Self::WRITE.bits();
    }
}

fn access(op: Op) -> Option<Access> {
    use Access as A;
    Some(match op {
        Op::ImageSampleImplicitLod => A::IMPLICIT_LOD,
        Op::ImageSampleExplicitLod => A::EXPLICIT_LOD,
        Op::ImageSampleDrefImplicitLod => A::IMPLICIT_LOD | A::DREF,
        Op::ImageSampleDrefExplicitLod => A::EXPLICIT_LOD | A::DREF,
        Op::ImageSampleProjImplicitLod => A::IMPLICIT_LOD | A::PROJ,
        Op::ImageSampleProjExplicitLod => A::EXPLICIT_LOD | A::PROJ,
        Op::ImageSampleProjDrefImplicitLod => A::IMPLICIT_LOD | A::PROJ | A::DREF,
        Op::ImageSampleProjDrefExplicitLod => A::EXPLICIT_LOD | A::PROJ | A::DREF,
        Op::ImageFetch => A::FETCH,
        Op::ImageGather => A::GATHER,
        Op::ImageDrefGather => A::GATHER | A::DREF,
        Op::ImageRead => A::READ,
        Op::ImageWrite => A::WRITE,
        Op::ImageSparseSampleImplicitLod => A::SPARSE | A::IMPLICIT_LOD,
        Op::ImageSparseSampleExplicitLod => A::SPARSE | A::EXPLICIT_LOD,
        Op::ImageSparseSampleDrefImplicitLod => A::SPARSE | A::IMPLICIT_LOD | A::DREF,
        Op::ImageSparseSampleDrefExplicitLod => A::SPARSE | A::EXPLICIT_LOD | A::DREF,
        Op::ImageSparseFetch => A::SPARSE | A::FETCH,
        Op::ImageSparseGather => A::SPARSE | A::GATHER,
        Op::ImageSparseDrefGather => A::SPARSE | A::GATHER | A::DREF,
        Op::ImageSparseRead => A::SPARSE | A::READ,
        _ => return None,
    })
}

pub fn is_image_instruction(op: Op) -> bool {
    (Op::SampledImage..=Op::ImageQuerySamples).contains(&op)
        || op == Op::ImageTexelPointer
        || access(op).is_some()
}

/// The components of a coordinate within one layer.
fn plane_size(image: ImageType) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::DimBuffer => 1,
        Dim::Dim3D | Dim::DimCube => 3,
        _ => 2,
    }
}

fn has_levels(image: ImageType) -> bool {
    matches!(
        image.dim,
        Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube
    ) && !image.multisampled
}

pub fn check(context: &Context, id: Id, restrict: Restrict) -> Verdict {
    let module = context.module;
    let operand = context.operand_type(id, 0);
    let ty = module
        .pointer(operand)
        .map_or(operand, |(_, pointee)| pointee);
    let Some(image) = module.image(ty) else {
        fail!(WellFormed, "an image instruction needs an image");
    };
    match access(module[id].op) {
        Some(access) => {
            texel(context, id, image, access)?;
            operands(context, id, image, access, restrict)?;
            texel_access(context, id, image, access, restrict)
        }
        None => other(context, id, ty, image),
    }
}

/// The result, or what is written.
fn texel(context: &Context, id: Id, image: ImageType, access: Access) -> Verdict {
    let module = context.module;
    let mut texel = module[id].ty.unwrap_or_else(|| context.operand_type(id, 2));
    if access.contains(Access::SPARSE) {
        let mut members = module
            .id_operands(texel)
            .filter(|_| module[texel].op == Op::TypeStruct);
        match (members.next(), members.next(), members.next()) {
            (Some(code), Some(value), None) if INT.admits(context.facts(code)) => texel = value,
            _ => fail!(
                WellFormed,
                "a sparse access gives a struct of a code and a texel"
            ),
        }
    }
    let shapes = match access {
        _ if access.intersects(Access::STORAGE) => Class::SCALAR | Class::VECTOR,
        _ if access & (Access::DREF | Access::GATHER) == Access::DREF => Class::SCALAR,
        _ => Class::VECTOR4,
    };
    ensure!(
        context.facts(texel).is(shapes) && context.scalar(texel) == image.texel,
        WellFormed,
        "`{}` is not a texel of this image",
        module.type_name(texel)
    );
    let count = context.components(texel);
    prohibit! {
        access.contains(Access::READ) && count != Some(4) => "Result-04780",
            "a read of an image must give four components";
    }
    Ok(())
}

fn texel_access(
    context: &Context,
    id: Id,
    image: ImageType,
    access: Access,
    restrict: Restrict,
) -> Verdict {
    let module = context.module;
    let is = |any| access.intersects(any);
    let is_attachment = image.dim == Dim::DimSubpassData;
    let suits = match access {
        _ if is(Access::STORAGE) => {
            image.storage && !(is_attachment && is(Access::WRITE | Access::SPARSE))
        }
        _ if is(Access::FETCH) => !image.storage && image.dim != Dim::DimCube,
        _ if image.multisampled => false,
        _ if is(Access::GATHER) => matches!(image.dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect),
        _ if is(Access::PROJ) => !image.arrayed && image.dim != Dim::DimCube,
        _ => true,
    };
    ensure!(
        suits,
        Spirv,
        "this kind of image cannot be accessed in this way"
    );
    let needed = match image.dim {
        // A face and a layer are one coordinate.
        Dim::DimCube if is(Access::STORAGE) => 3,
        _ => plane_size(image) + u32::from(image.arrayed) + u32::from(is(Access::PROJ)),
    };
    ensure!(
        context.components(context.operand_type(id, 1)) >= Some(needed),
        WellFormed,
        "a coordinate of this image needs {needed} components"
    );
    if is_attachment {
        restrict(Restriction::InputAttachment);
    }
    let coordinate = module.operand(id, 1);
    let is_origin = || {
        module.is_constant(coordinate)
            && module
                .id_operands(coordinate)
                .all(|it| module.constant_bits(it) == Some(0))
    };
    prohibit! {
        is(Access::DREF) && image.dim == Dim::Dim3D => "OpImage-04777",
            "a 3D texture cannot be sampled with a comparison";
        is_attachment && !is_origin() => "SubpassData-04660",
            "an input attachment is read at the coordinate (0, 0)";
    }
    Ok(())
}

/// The optional operands.
fn operands(
    context: &Context,
    id: Id,
    image: ImageType,
    access: Access,
    restrict: Restrict,
) -> Verdict {
    let module = context.module;
    let (position, mask) = module.image_mask(id).unwrap_or_default();
    let has = |any: Operands| mask & any.0 != 0;
    let is = |any| access.intersects(any);
    let offsets =
        Operands::ConstOffset | Operands::Offset | Operands::ConstOffsets | Operands::Offsets;
    ensure!(
        !(has(Operands::Bias) && is(Access::EXPLICIT_LOD)),
        Spirv,
        "a bias needs derivatives, which this shader does not have"
    );
    let levels = Operands::Bias | Operands::Lod | Operands::Grad;
    ensure!(
        (mask & offsets.0).count_ones() <= 1
            && (mask & levels.0).count_ones() <= 1
            && (!is(Access::EXPLICIT_LOD) || has(Operands::Lod | Operands::Grad))
            && (has(Operands::Sample) == image.multisampled || is(Access::SAMPLE)),
        WellFormed,
        "an image operand is missing, or excludes another"
    );
    let mut values = module
        .operands(id)
        .iter()
        .skip(position + 1)
        .filter_map(|it| it.id());
    let plane = Some(plane_size(image));
    for entry in Kind::ImageOperands.entries_in(mask).flatten() {
        let (is_allowed, pattern, components) = match Operands(entry.number) {
            Operands::Bias => (
                is(Access::IMPLICIT_LOD | Access::GATHER) && has_levels(image),
                FLOAT,
                None,
            ),
            Operands::Lod if is(Access::SAMPLE) => {
                (!is(Access::IMPLICIT_LOD) && has_levels(image), FLOAT, None)
            }
            Operands::Lod => (has_levels(image), INT, None),
            Operands::Grad => (is(Access::EXPLICIT_LOD), FLOATS, plane),
            Operands::ConstOffset | Operands::Offset => (image.dim != Dim::DimCube, INTS, plane),
            Operands::ConstOffsets | Operands::Offsets => (
                is(Access::GATHER) && image.dim != Dim::DimCube,
                Pattern::one(Class::ARRAY),
                Some(4),
            ),
            Operands::Sample => (!is(Access::SAMPLE), INT, None),
            Operands::MinLod => (
                (is(Access::IMPLICIT_LOD) || has(Operands::Grad)) && has_levels(image),
                FLOAT,
                None,
            ),
            Operands::MakeTexelAvailable => (
                is(Access::WRITE) && has(Operands::NonPrivateTexel),
                I32,
                None,
            ),
            Operands::MakeTexelVisible => (
                is(Access::READ) && has(Operands::NonPrivateTexel),
                I32,
                None,
            ),
            _ => continue,
        };
        ensure!(
            is_allowed,
            Spirv,
            "this access to this kind of image cannot take a `{}`",
            Kind::ImageOperands.spelling(entry.number)
        );
        for value in values.by_ref().take(entry.slots().len()) {
            ensure!(
                pattern.admits(context.facts(value))
                    && components
                        .is_none_or(|due| context.components(module.type_of(value)) == Some(due)),
                WellFormed,
                "the image operand `{}` has the wrong type",
                entry.name()
            );
        }
    }
    if has(Operands::MakeTexelAvailable | Operands::MakeTexelVisible) {
        scopes::check(context, id, restrict)?;
    }
    prohibit! {
        has(offsets) && image.storage
            => "Offset-04865", "a storage image cannot be accessed with an offset";
    }
    Ok(())
}

/// The instructions that access no texel.
fn other(context: &Context, id: Id, ty: Id, image: ImageType) -> Verdict {
    let module = context.module;
    let (op, result) = (module[id].op, module.type_of(id));
    let extents = match image.dim {
        Dim::DimCube => 2,
        _ => plane_size(image),
    } + u32::from(image.arrayed);
    let coordinates = || context.components(context.operand_type(id, 1));
    let (is_typed, suits) = match op {
        // Only whether it is a depth image may differ.
        Op::SampledImage => (module.image(result) == Some(image), !image.storage),
        Op::Image => (module.operand(ty, 0) == result, true),
        Op::ImageQuerySizeLod => (
            context.components(result) == Some(extents),
            has_levels(image),
        ),
        Op::ImageQuerySize => (
            context.components(result) == Some(extents),
            image.storage || !has_levels(image),
        ),
        Op::ImageQueryLod => (coordinates() >= Some(plane_size(image)), has_levels(image)),
        Op::ImageQueryLevels => (true, has_levels(image)),
        Op::ImageQuerySamples => (true, image.multisampled),
        Op::ImageTexelPointer => {
            let needed = if image.dim == Dim::DimCube {
                3
            } else {
                extents
            };
            let texel = module
                .pointer(result)
                .filter(|it| it.0 == StorageClass::Image);
            let is_texel =
                |(_, to): (_, Id)| to == image.texel || context.facts(to).is(Class::VECTOR);
            let is_addressed = ty != context.operand_type(id, 0);
            (
                texel.is_some_and(is_texel) && coordinates() == Some(needed) && is_addressed,
                image.dim != Dim::DimSubpassData,
            )
        }
        _ => (false, true),
    };
    ensure!(
        is_typed,
        WellFormed,
        "the types of `Op{}` do not fit its image",
        Kind::Op.spelling(op)
    );
    ensure!(
        suits,
        Spirv,
        "this kind of image cannot be used in this way"
    );
    prohibit! {
        image.storage
            && matches!(op, Op::ImageQuerySizeLod | Op::ImageQueryLod | Op::ImageQueryLevels)
            => "OpImageQuerySizeLod-04659", "a storage image has no levels of detail";
        (Op::ImageQuerySizeLod..=Op::ImageQuerySamples).contains(&op)
            && is_tile_attachment(context, module.operand(id, 0))
            => "TileAttachmentQCOM-10697", "a tile attachment cannot be measured";
    }
    Ok(())
}

fn is_tile_attachment(context: &Context, mut image: Id) -> bool {
    let module = context.module;
    while matches!(module[image].op, Op::Image | Op::SampledImage) {
        image = module.operand(image, 0);
    }
    module[image].op == Op::Load
        && context.facts(module.operand(image, 0)).storage == StorageClass::TileAttachmentQCOM
}

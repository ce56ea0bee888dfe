//! Which storage, qualifiers and types a variable or a block may have together.

use crate::{
    builtins::Extension,
    codes::{Dim, Op, StorageClass},
    glsl::{
        Feature, Sema, expr::conversions, expr::cooperative, expr::operators::is_storage_only,
        qualifiers::DeclSpec, qualifiers::placement, reject,
    },
    options::{Stage, Stages},
    source::Span,
    tree::{Flags, ImageUse, Qualifiers, Scalar, Storage, Type, TypeId},
};

const OF_STAGE_IO: Flags = Flags::INTERPOLATION
    .union(Flags::AUXILIARY)
    .union(Flags::PER_PRIMITIVE)
    .union(Flags::PER_VIEW);

/// The stages that have each storage that not all have.
const STAGES: [(Storage, Stages); 10] = {
    use Stage::*;
    [
        (Storage::Workgroup, Stages::WORKGROUP),
        (
            Storage::RayPayload,
            Stages::of(&[RayGeneration, ClosestHit, Miss]),
        ),
        (
            Storage::IncomingRayPayload,
            Stages::of(&[AnyHit, ClosestHit, Miss]),
        ),
        (
            Storage::HitAttribute,
            Stages::of(&[Intersection, AnyHit, ClosestHit]),
        ),
        (
            Storage::CallableData,
            Stages::of(&[RayGeneration, ClosestHit, Miss, Callable]),
        ),
        (Storage::IncomingCallableData, Stages::of(&[Callable])),
        (
            Storage::Class(StorageClass::HitObjectAttributeNV),
            Stages::of(&[RayGeneration, ClosestHit, Miss]),
        ),
        (
            Storage::Class(StorageClass::HitObjectAttributeEXT),
            Stages::of(&[RayGeneration, ClosestHit, Miss]),
        ),
        (
            Storage::Input,
            Stages::of(&[
                Vertex,
                TessControl,
                TessEvaluation,
                Geometry,
                Fragment,
                Mesh,
            ]),
        ),
        (
            Storage::Output,
            Stages::of(&[
                Vertex,
                TessControl,
                TessEvaluation,
                Geometry,
                Fragment,
                Mesh,
                Task,
            ]),
        ),
    ]
};

/// All the rules for a variable or a block.
pub fn check_object(sema: &mut Sema, ty: TypeId, specified: &DeclSpec, span: Span) {
    let (qualifiers, storage) = (&specified.qualifiers, specified.qualifiers.storage);
    if ty == TypeId::ERROR {
        return;
    }
    if !matches!(
        storage,
        Storage::Uniform
            | Storage::Buffer
            | Storage::PushConstant
            | Storage::Input
            | Storage::Output
            | Storage::ShaderRecord
    ) && !sema.types().is_block(ty)
    {
        conversions::require_arithmetic(sema, ty, span);
    }
    if storage == Storage::Local
        && ty.numeric().is_some()
        && qualifiers.flags.is_empty()
        && !specified.has_layout
    {
        return;
    }
    let _ = check_storage(sema, ty, qualifiers, span)
        && (!storage.is_stage_io() || check_stage_variable(sema, ty, specified, span));
    check_flags(sema, ty, qualifiers, span);
    if specified.has_layout {
        placement::check_layout(sema, ty, specified, span);
    }
    placement::check_placed(sema, ty, qualifiers, span);
    if let Some(image) = sema
        .types()
        .as_image(sema.types().innermost(ty))
        .filter(|image| image.usage == ImageUse::Storage)
    {
        placement::check_image(sema, image, qualifiers, span);
    }
}

fn check_storage(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) -> bool {
    let (storage, is_block, types) = (
        qualifiers.storage,
        sema.types().is_block(ty),
        &sema.b.unit.types,
    );
    let innermost = types.get(types.innermost(ty));
    let is_object = innermost.is_ray_state();
    let is_descriptor = matches!(storage, Storage::Uniform | Storage::Class(_));
    let dim = types.as_image(types.innermost(ty)).map(|image| image.dim);
    let is_cooperative = sema.holds(ty, |ty| {
        cooperative::is_cooperative(sema, ty) || cooperative::is_tensor_addressing(sema, ty)
    });
    let is_long = |ty| {
        types
            .definition(ty)
            .is_some_and(|it| it.op == Op::TypeVectorIdEXT)
    };
    let is_loose = storage.is_stage_io() || storage == Storage::Uniform && !is_block;
    reject! { sema, span;
        STAGES.iter().any(|row| row.0 == storage && !row.1.contains(sema.stage))
            => "this stage has no variables with this storage";
        storage.is_stage_io() && Stages::WORKGROUP.contains(sema.stage)
            && (storage == Storage::Input || sema.stage == Stage::Task)
            && !qualifiers.has(Flags::PER_TASK)
            => "this stage has no variables with this storage";
        (matches!(storage, Storage::Buffer | Storage::PushConstant | Storage::ShaderRecord)
            || storage.is_heap()) && !is_block
            => "only a block can have this storage";
        is_block && storage == Storage::Workgroup && types.as_array(ty).is_some()
            => "a shared block cannot be an array";
        is_block && sema.features.is_es()
            && types.lengths(ty).count() > 1 + usize::from(sema.is_arrayed(qualifiers))
            => "in ES, blocks cannot be in an array of arrays";
        is_object && !matches!(storage, Storage::Local | Storage::Private)
            => "a ray query or a hit object cannot have a storage qualifier";
        !is_object && !is_block && !is_descriptor && sema.holds_opaque(ty)
            => "a variable of an opaque type must be `uniform`";
        !storage.is_heap() && sema.holds(ty, |ty| matches!(ty, Type::Buffer(_)))
            => "a `buffer_type` can only be in a `resourceheap` block";
        storage.is_stage_io() && sema.holds_scalar(ty, is_storage_only)
            => "an input or output cannot hold this kind of float";
        storage == Storage::Workgroup && sema.holds_scalar(ty, |scalar| scalar.bits() < 8)
            => "a shared variable cannot hold a type of less than 8 bits";
        dim == Some(Dim::DimSubpassData) && sema.features.enables(Extension::EXT_shader_tile_image)
            => "a shader with tile images cannot have subpass inputs";
        is_cooperative && !matches!(storage, Storage::Local | Storage::Private | Storage::Constant)
            => "a cooperative type cannot have this storage";
        is_loose && sema.holds(ty, is_long)
            => "a long vector cannot be an input, an output or a loose uniform";
        sema.features.is_vulkan() && sema.holds(ty, Type::is_counter)
            => "Vulkan has no `atomic_uint`: use an atomic function on a buffer's member";
        sema.features.is_vulkan() && storage == Storage::Uniform && !is_block
            && sema.holds(ty, |ty| { matches!(ty, Type::Numeric(..) | Type::Reference(_)) })
            => "in Vulkan, a uniform that is not opaque must be in a block";
        (storage == Storage::Class(StorageClass::TileImageEXT)) != (dim == Some(Dim::DimTileImageDataEXT))
            => "`tileImageEXT` and `attachmentEXT` go together";
        storage.is_stage_io() && sema.holds(ty, |ty| matches!(ty, Type::Reference(_)))
            => "an input or output cannot be a buffer reference";
    }
}

fn check_flags(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) {
    let (storage, types) = (qualifiers.storage, &sema.b.unit.types);
    let has_memory = match types.get(types.innermost(ty)) {
        Type::Image(image) => image.usage == ImageUse::Storage && image.dim != Dim::DimSubpassData,
        Type::Reference(_) | Type::Parametric(_) => true,
        _ => {
            // Shaders ported from C make locals `volatile`, to no effect.
            matches!(
                storage,
                Storage::Buffer | Storage::ShaderRecord | Storage::Local
            ) || sema.types().is_block(ty) && storage == Storage::Uniform
                || storage == Storage::Workgroup
                    && !qualifiers.has(Flags::READ_ONLY | Flags::WRITE_ONLY)
        }
    };
    reject! { sema, span;
        qualifiers.has(Flags::MEMORY - Flags::NON_PRIVATE) && !has_memory
            => "a memory qualifier is for images, buffers and buffer references";
        qualifiers.has(Flags::INVARIANT) && !takes_invariant(sema, storage)
            => "only an output can be `invariant`";
        qualifiers.has(Flags::PATCH) && !takes_patch(sema, storage)
            => "`patch` is for the outputs of tessellation control and the inputs of \
                tessellation evaluation";
        qualifiers.has(OF_STAGE_IO) && !storage.is_stage_io()
            => "this qualifier is for inputs and outputs";
        qualifiers.has(Flags::NON_UNIFORM)
            && !matches!(storage, Storage::Local | Storage::Private | Storage::Input)
            => "`nonuniformEXT` is for inputs and plain variables";
        qualifiers.has(Flags::PER_TASK) && !sema.types().is_block(ty) => "`taskNV` is for blocks";
        qualifiers.has(Flags::PER_TASK) && !storage.is_stage_io()
            => "`taskNV` is for inputs and outputs";
        qualifiers.has(Flags::PER_PRIMITIVE) && sema.stage == Stage::Fragment
            && storage == Storage::Output
            => "the outputs of a fragment shader are not per primitive";
        qualifiers.has(Flags::LITERAL) => "`spirv_literal` is for parameters";
    };
}

fn check_stage_variable(sema: &mut Sema, ty: TypeId, specified: &DeclSpec, span: Span) -> bool {
    let (qualifiers, types, is_es) = (
        &specified.qualifiers,
        &sema.b.unit.types,
        sema.features.is_es(),
    );
    let (is_array, is_block) = (types.as_array(ty).is_some(), sema.types().is_block(ty));
    let structure = types.as_struct(types.innermost(ty)).filter(|_| !is_block);
    let is_nested = structure.is_some_and(|it| {
        is_array && !sema.is_arrayed(qualifiers)
            || it
                .members
                .iter()
                .any(|member| member.ty.numeric().is_none())
    });
    let is_struct = structure.is_some();
    let is_vertex_input = (sema.stage, qualifiers.storage) == (Stage::Vertex, Storage::Input);
    let is_colour = (sema.stage, qualifiers.storage) == (Stage::Fragment, Storage::Output);
    let is_deep = types
        .element(ty)
        .is_some_and(|element| types.as_array(element).is_some())
        && !sema.is_arrayed(qualifiers);
    let needs = [
        (
            Feature::IntegerStageVariables,
            sema.holds_scalar(ty, Scalar::is_integer),
        ),
        (
            Feature::StageStructs,
            is_struct && !is_vertex_input && !is_colour,
        ),
        (Feature::VertexInputArrays, is_vertex_input && is_array),
        (
            Feature::DoubleVertexInputs,
            is_vertex_input && sema.holds_scalar(ty, |scalar| scalar == Scalar::F64),
        ),
    ];
    needs
        .into_iter()
        .all(|(feature, is_needed)| !is_needed || sema.require(feature, span))
        && reject! { sema, span;
            sema.holds_scalar(ty, |scalar| scalar == Scalar::Bool)
                && !qualifiers.has(Flags::PER_TASK) && !(is_block && is_predeclared(sema, ty))
                => "an input or output cannot hold a `bool`";
            is_vertex_input && (is_struct || is_block)
                => "a vertex input cannot be a struct or a block";
            is_colour && (is_struct || is_block || sema.types().innermost(ty).is_matrix())
                => "a fragment output cannot be a struct, a block or a matrix";
            is_colour && sema.holds_scalar(ty, |scalar| scalar.bits() == 64)
                => "a fragment output cannot have 64 bits";
            (is_vertex_input || is_colour)
                && qualifiers.has(Flags::INTERPOLATION | Flags::AUXILIARY)
                => "a vertex input or a fragment output is not interpolated";
            qualifiers.has(Flags::PATCH) && qualifiers.has(Flags::INTERPOLATION)
                => "`patch` is not interpolated";
            is_es && (is_nested || is_deep) && matches!(sema.stage, Stage::Vertex | Stage::Fragment)
                => "in ES, an input or output cannot nest arrays and structs";
            sema.is_arrayed(qualifiers) && !is_array && !qualifiers.has(Flags::PASSTHROUGH)
                => "this has a value for each vertex or primitive, so it must be an array";
        }
        && (is_block || check_flat(sema, ty, qualifiers, span))
}

fn is_predeclared(sema: &Sema, ty: TypeId) -> bool {
    sema.types()
        .as_struct(sema.types().innermost(ty))
        .is_some_and(|it| sema.b.name(it.name).starts_with("gl_"))
}

pub fn check_flat(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) -> bool {
    let is_interpolated = match (sema.stage, qualifiers.storage) {
        (Stage::Fragment, Storage::Input) => true,
        (Stage::Vertex, Storage::Output) => sema.features.is_es() && sema.features.version == 300,
        _ => false,
    };
    let is_exempt = qualifiers.has(
        Flags::FLAT | Flags::EXPLICIT_INTERPOLATION | Flags::PER_VERTEX | Flags::PER_PRIMITIVE,
    );
    let is_whole = |scalar: Scalar| scalar.is_integer() || scalar == Scalar::F64;
    reject! { sema, span;
        is_interpolated && !is_exempt && sema.holds_scalar(ty, is_whole)
            => "integers and doubles cannot be interpolated, so this must be `flat`";
    }
}

pub fn takes_invariant(sema: &Sema, storage: Storage) -> bool {
    storage == Storage::Output
        || storage == Storage::Input
            && sema.stage != Stage::Vertex
            && !sema.features.is_from(420, 300)
}

pub fn takes_patch(sema: &Sema, storage: Storage) -> bool {
    matches!(
        (sema.stage, storage),
        (Stage::TessControl, Storage::Output) | (Stage::TessEvaluation, Storage::Input)
    )
}

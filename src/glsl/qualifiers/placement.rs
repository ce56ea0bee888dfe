//! Which layout qualifiers a variable or a block may have, and which it must.

use crate::{
    builtins::Extension,
    codes::{Decoration, Dim, ImageFormat, StorageClass},
    glsl::{Feature, Sema, qualifiers::DeclSpec, reject},
    options::{Limit, Stage},
    source::Span,
    tree::{
        Annotation, Class, Flags, Image, ImageUse, LayoutKey, Qualifiers, Scalar, Shape, Storage,
        Type, TypeId,
    },
};

pub fn check_layout(sema: &mut Sema, ty: TypeId, specified: &DeclSpec, span: Span) {
    let qualifiers = &specified.qualifiers;
    use LayoutKey::*;
    let (storage, types, is_block) = (
        qualifiers.storage,
        &sema.b.unit.types,
        sema.types().is_block(ty),
    );
    let (has, innermost) = (
        |key| qualifiers.get(key).is_some(),
        types.get(types.innermost(ty)),
    );
    let is_counter = innermost.is_counter();
    let is_descriptor = matches!(
        storage,
        Storage::Uniform | Storage::Buffer | Storage::Class(StorageClass::TileAttachmentQCOM)
    ) && (is_block || types.contains_resource(ty));
    let image = types.as_image(types.innermost(ty));
    let is_subpass = image.is_some_and(|image| image.dim == Dim::DimSubpassData);
    let is_edge = matches!(
        (sema.stage, storage),
        (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output)
    );
    let takes_location = match storage {
        Storage::Input | Storage::Output => {
            !has(Location) || is_edge || sema.require(Feature::VaryingLocations, span)
        }
        Storage::Uniform if !is_block && !is_counter => {
            !has(Location) || sema.require(Feature::UniformLocations, span)
        }
        _ => matches!(
            storage,
            Storage::RayPayload
                | Storage::IncomingRayPayload
                | Storage::CallableData
                | Storage::IncomingCallableData
                | Storage::Class(_)
        ),
    };
    let count = sema.types().element_count(ty);
    let last = |key| Some(qualifiers.get(key)?.saturating_add(count) - 1);
    let is_banking = |it: &Annotation| {
        matches!(
            it.decoration,
            Decoration::BankNV | Decoration::MemberOffsetNV
        )
    };
    let _ = reject! { sema, span;
        has(Location) && !takes_location && !storage.is_stage_io()
            => "this cannot have a `location`";
        (has(Component) || has(Index)) && !(has(Location) && storage.is_stage_io())
            => "`component` and `index` need a `location`, on an input or output";
        is_edge && storage == Storage::Output && sema.features.is_es()
            && last(Location) >= Some(sema.limit(Limit::MaxDrawBuffers))
            => "this location is over the limit for fragment outputs";
        has(Index) && storage != Storage::Output => "`index` is for fragment outputs";
        (has(Binding) || has(Set)) && !is_descriptor
            => "`binding` and `set` are for uniform and buffer blocks, and for opaque uniforms";
        matches!(innermost, Type::Image(_)) && !sema.features.is_vulkan()
            && last(Binding) >= Some(sema.limit(Limit::MaxCombinedTextureImageUnits))
            => "this binding is over the limit for samplers";
        is_counter && qualifiers.get(Binding) >= Some(sema.limit(Limit::MaxAtomicCounterBindings))
            => "this binding is over the limit for atomic counters";
        has(Offset) && !is_counter
            => "`offset` is for the members of blocks, and for atomic counters";
        (has(Align) || qualifiers.packing.is_some() || qualifiers.matrix_order.is_some())
            && !(is_block && (!storage.is_stage_io() || qualifiers.has(Flags::PER_TASK)))
            => "this layout is for uniform and buffer blocks";
        (has(Stream) || has(XfbBuffer) || has(XfbOffset) || has(XfbStride))
            && storage != Storage::Output
            => "streams and transform feedback are for outputs";
        has(InputAttachmentIndex) && !is_subpass
            => "`input_attachment_index` is for subpass inputs";
        qualifiers.format.is_some() && image.is_none_or(|image| image.usage != ImageUse::Storage)
            => "a format is for images";
        has(ConstantId) && !(storage == Storage::Constant && ty.is_scalar() && specified.is_global)
            => "`constant_id` is for global `const` scalars";
        (qualifiers.has(Flags::REFERENCE) || has(ReferenceAlign))
            && !(is_block && storage == Storage::Buffer)
            => "`buffer_reference` is for buffer blocks";
        storage == Storage::PushConstant && sema.types().as_array(ty).is_some()
            => "a block of push constants cannot be an array";
        storage != Storage::PushConstant && qualifiers.annotations.iter().any(is_banking)
            => "`bank` and `member_offset` are for push constants";
    } && check_component(sema, ty, qualifiers, span);
}

pub fn check_component(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) -> bool {
    let Some(first) = qualifiers.get(LayoutKey::Component) else {
        return true;
    };
    let vector = sema
        .types()
        .innermost(ty)
        .numeric()
        .filter(|(_, shape)| !shape.is_matrix());
    let (scalar, shape) = vector.unwrap_or((Scalar::F32, Shape::Scalar));
    let width = scalar.bits().div_ceil(32);
    reject! { sema, span;
        vector.is_none() => "`component` is for scalars, vectors and arrays of those";
        first + width * u32::from(shape.components()) > 4
            => "from this `component` on, the type does not fit in its location";
        first % width != 0 => "a 64-bit type must start at an even `component`";
    }
}

/// What a module needs stated, unless the options have it assigned.
pub fn check_placed(sema: &mut Sema, ty: TypeId, qualifiers: &Qualifiers, span: Span) {
    let (types, storage, bindings) = (
        &sema.b.unit.types,
        qualifiers.storage,
        &sema.options.bindings,
    );
    let (innermost, is_spirv) = (
        types.get(types.innermost(ty)),
        sema.features.target.is_some(),
    );
    let members = types
        .as_struct(types.innermost(ty))
        .map_or(&[][..], |it| &it.members);
    let is_located = |it: &Qualifiers| {
        it.get(LayoutKey::Location).is_some() || it.builtin.is_some() || !it.annotations.is_empty()
    };
    let lacks_location = is_spirv
        && !bindings.auto_locate
        && !is_located(qualifiers)
        && !members
            .first()
            .is_some_and(|first| is_located(&first.qualifiers));
    let lacks_binding = qualifiers.get(LayoutKey::Binding).is_none()
        && !sema.features.enables(Extension::EXT_descriptor_heap)
        && qualifiers.annotations.is_empty();
    let is_block = sema.types().is_block(ty);
    let is_descriptor = matches!(storage, Storage::Uniform | Storage::Buffer)
        && (is_block || types.contains_resource(ty))
        && !qualifiers.has(Flags::REFERENCE);
    let is_subpass = matches!(innermost, Type::Image(image) if image.dim == Dim::DimSubpassData)
        && !sema
            .features
            .enables(Extension::EXT_optional_input_attachment_index);
    reject! { sema, span;
        lacks_location && storage.is_stage_io() && !qualifiers.has(Flags::PER_TASK)
            => "SPIR-V needs a `layout(location = …)` on this input or output, unless a flag \
                maps locations";
        lacks_location && storage == Storage::Uniform && !is_descriptor
            && !sema.features.is_vulkan()
            => "SPIR-V needs a `layout(location = …)` on this uniform";
        lacks_binding && is_descriptor && is_spirv && !bindings.auto_bind
            && (sema.features.is_vulkan()
            && matches!(innermost, Type::Image(_) | Type::Sampler { .. }) || is_block)
            => "SPIR-V needs a `layout(binding = …)` on this resource";
        lacks_binding && innermost.is_counter() && !bindings.auto_bind
            => "an atomic counter needs a `layout(binding = …)`";
        is_subpass && qualifiers.get(LayoutKey::InputAttachmentIndex).is_none()
            => "a subpass input needs a `layout(input_attachment_index = …)`";
        innermost.is_counter() && qualifiers.precision.is_relaxed()
            => "an atomic counter is always `highp`";
        storage == Storage::Class(StorageClass::TileImageEXT) && !is_located(qualifiers)
            => "a tile image needs a `layout(location = …)`";
    };
}

pub fn check_image(sema: &mut Sema, image: Image, qualifiers: &Qualifiers, span: Span) {
    if matches!(image.dim, Dim::DimSubpassData | Dim::DimTileImageDataEXT)
        || qualifiers.storage == Storage::Class(StorageClass::TileAttachmentQCOM)
            && qualifiers.format.is_none()
    {
        return;
    }
    let Some(format) = qualifiers.format else {
        let _ = reject! { sema, span;
            sema.features.is_es() && !qualifiers.has(Flags::WRITE_ONLY)
                => "in ES, an image needs a format";
        } && (qualifiers.has(Flags::WRITE_ONLY)
            || sema.require(Feature::UnformattedLoads, span));
        return;
    };
    let class = match format {
        _ if (ImageFormat::Rgba32i..=ImageFormat::R8i).contains(&format)
            || format == ImageFormat::R64i =>
        {
            Class::Signed
        }
        _ if format >= ImageFormat::Rgba32ui => Class::Unsigned,
        _ => Class::Float,
    };
    let is_single = matches!(
        format,
        ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui
    );
    reject! { sema, span;
        image.texel.scalar().is_some_and(|scalar| { scalar.class() != class
            || (scalar.bits() == 64) != (format >= ImageFormat::R64ui) })
            => "the format does not go with the image's type";
        sema.features.is_es() && qualifiers.storage == Storage::Uniform && !is_single
            && !qualifiers.has(Flags::READ_ONLY | Flags::WRITE_ONLY)
            => "in ES, an image of this format must be `readonly` or `writeonly`";
    };
}

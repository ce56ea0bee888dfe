//! Constructors (GLSL 4.60, 5.4).

use smallvec::SmallVec;

use crate::{
    glsl::{
        Feature, Sema,
        declare::initialisers,
        declare::parametric,
        expr::conversions,
        expr::references,
        expr::{conversions::convert, operators::is_storage_only},
        precision,
    },
    source::Span,
    tree::{ExprFlags, ExprId, ExprKind, Image, ImageUse, Opaque, Scalar, Type, TypeId},
};

type Arguments = SmallVec<[ExprId; 4]>;

pub fn construct(sema: &mut Sema, ty: TypeId, arguments: &[ExprId], span: Span) -> ExprId {
    if ty == TypeId::ERROR || arguments.iter().any(|&argument| sema.b.is_error(argument)) {
        return sema.b.poison(span);
    }
    let types = &sema.b.unit.types;
    let is_address =
        |ty: TypeId| ty == TypeId::of(Scalar::U64) || ty == TypeId::vector(Scalar::U32, 2);
    let is_reference = |ty| types.is_reference(ty);
    match (types.get(ty), arguments) {
        (_, []) => sema.b.fail(span, "a constructor needs an argument"),
        (Type::Opaque(Opaque::AccelerationStructure), &[only]) if is_address(sema.b.ty(only)) => {
            sema.b.convert(only, ty)
        }
        (_, &[only])
            if [(ty, sema.b.ty(only)), (sema.b.ty(only), ty)]
                .iter()
                .any(|&(one, other)| {
                    is_reference(one) && (is_reference(other) || is_address(other))
                }) =>
        {
            if ty
                .numeric()
                .or(sema.b.ty(only).numeric())
                .is_some_and(|(scalar, _)| scalar == Scalar::U32)
            {
                sema.require(Feature::ReferenceFromVector, span);
            }
            references::constant_address(sema, only)
                .filter(|&address| sema.b.ty(address) == ty)
                .unwrap_or_else(|| sema.b.node(ExprKind::Convert(only), ty, span))
        }
        (Type::Image(_), &[only]) | (Type::Numeric(..), &[only])
            if is_bindless_handle(sema, ty, sema.b.ty(only)) =>
        {
            sema.b.convert(only, ty)
        }
        (Type::Numeric(scalar, shape), _) => {
            construct_numeric(sema, ty, scalar, shape.components().into(), arguments, span)
        }
        (Type::Parametric(_), _) if let Some(scalar) = types.component(ty) => {
            parametric::construct_parametric(sema, ty, scalar, arguments, span)
        }
        (Type::Array(..) | Type::Struct(_), _) if !sema.holds_opaque(ty) => {
            construct_aggregate(sema, ty, arguments, span)
        }
        (Type::Image(image), _)
            if image.usage == ImageUse::Combined && sema.features.is_vulkan() =>
        {
            combine(sema, ty, image, arguments, span)
        }
        (Type::Image(image), [_, _, ..]) if image.usage != ImageUse::Combined => sema.b.fail(
            span,
            format!(
                "in Vulkan `{}` is a type; to sample, call `texture(…)`",
                sema.b.type_name(ty)
            ),
        ),
        _ => sema.b.fail(
            span,
            format!(
                "`{}` cannot be constructed from {}",
                sema.b.type_name(ty),
                sema.b
                    .type_list(arguments.iter().map(|&argument| sema.b.ty(argument)))
            ),
        ),
    }
}

/// GL_ARB_bindless_texture converts between an image and a pair of integers.
fn is_bindless_handle(sema: &Sema, to: TypeId, from: TypeId) -> bool {
    let is_pair = |ty: TypeId| {
        [Scalar::U32, Scalar::I32]
            .iter()
            .any(|&scalar| ty == TypeId::vector(scalar, 2))
    };
    let is_image = |ty| sema.types().as_image(ty).is_some();
    sema.features.has_bindless() && (is_image(to) && is_pair(from) || is_pair(to) && is_image(from))
}

/// Takes `due` components from the arguments, in order.
pub fn construct_numeric(
    sema: &mut Sema,
    ty: TypeId,
    scalar: Scalar,
    due: u32,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    let (mut given, first) = (0, sema.b.ty(arguments[0]));
    for &argument in arguments {
        let (held, at) = (sema.b.ty(argument), sema.b.span(argument));
        let size = held
            .shape()
            .map(|shape| shape.components().into())
            .or_else(|| {
                sema.types()
                    .parametric(held)?
                    .vector_length()
                    .map(|length| length.value)
            });
        given += match size {
            None => {
                return sema.b.fail(
                    at,
                    format!(
                        "`{}` cannot be constructed from `{}`",
                        sema.b.type_name(ty),
                        sema.b.type_name(held)
                    ),
                );
            }
            Some(_)
                if held.scalar().is_some_and(|from| {
                    from == Scalar::Bool && is_storage_only(scalar) && scalar != Scalar::BF16
                        || scalar == Scalar::Bool && is_storage_only(from)
                }) =>
            {
                return sema
                    .b
                    .fail(at, "a `bool` and this kind of float do not convert");
            }
            Some(_)
                if scalar >= Scalar::E3M2
                    && scalar <= Scalar::MxInt8
                    && held.scalar() != Some(scalar)
                    && sema.b.unit.constant(argument).is_none() =>
            {
                return sema.b.fail(
                    at,
                    "a microscaling float can only be converted from a constant",
                );
            }
            Some(_) if given >= due => {
                return sema.b.fail(
                    at,
                    format!("`{}` is full before this argument", sema.b.type_name(ty)),
                );
            }
            Some(_) if ty.is_matrix() && held.is_matrix() && arguments.len() > 1 => {
                return sema.b.fail(
                    at,
                    "a matrix that is made from a matrix takes no other argument",
                );
            }
            Some(size) => size,
        };
    }
    if ty.is_matrix() && first.is_matrix() {
        sema.require(Feature::MatrixFromMatrix, span);
    } else if given < due && !(arguments.len() == 1 && first.is_scalar()) {
        return sema.b.fail(
            span,
            format!(
                "`{}` needs {due} components, and this gives {given}",
                sema.b.type_name(ty)
            ),
        );
    }
    if !matches!(arguments, &[_] if first.shape() == ty.shape()) {
        conversions::require_arithmetic(sema, ty, span);
    }
    let converted: Arguments = arguments
        .iter()
        .map(|&argument| explicit(sema, argument, scalar))
        .collect();
    match converted[..] {
        // A conversion is all that there is to do.
        [only] if sema.b.ty(only) == ty && only != arguments[0] => only,
        _ => {
            let whole = sema.b.construct(ty, &converted, span);
            precision::with_precision(sema, whole)
        }
    }
}

/// A type that can only be stored converts to and from its 32-bit kin alone.
pub fn explicit(sema: &mut Sema, value: ExprId, to: Scalar) -> ExprId {
    let Some(from) = sema.types().component(sema.b.ty(value)) else {
        return value;
    };
    if from == to {
        return value;
    }
    let conversions = sema.features.conversions;
    let kin = |scalar: Scalar| {
        Some(scalar.choose([Scalar::F32, Scalar::I32, Scalar::U32, Scalar::Bool]))
            .filter(|_| !conversions.computes(scalar))
    };
    let is_direct = from.is_float() == to.is_float() && ![from, to].contains(&Scalar::Bool);
    let steps = if is_direct {
        [None, None]
    } else {
        [kin(from), kin(to)]
    };
    steps
        .into_iter()
        .flatten()
        .chain([to])
        .fold(value, |value, scalar| {
            let ty = sema
                .b
                .unit
                .types
                .with_component(sema.b.unit[value].ty, scalar);
            // Nor can there be a constant of it.
            let is_folded = conversions.computes(scalar) || ty == sema.b.ty(value);
            if is_folded {
                let converted = convert(&mut sema.b, value, ty);
                if converted == value {
                    value
                } else {
                    precision::with_precision(sema, converted)
                }
            } else {
                sema.b
                    .leaf(ExprKind::Convert(value), ty, sema.b.span(value))
            }
        })
}

fn construct_aggregate(
    sema: &mut Sema,
    mut ty: TypeId,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    if sema.types().as_array(ty).is_some() {
        let model = sema
            .b
            .unit
            .types
            .array(sema.b.unit[arguments[0]].ty, arguments.len() as u32);
        ty = initialisers::sized_like(sema, ty, model);
    }
    let is_specialised = sema
        .types()
        .array_extent(ty)
        .is_some_and(|extent| extent.specialised.is_some());
    let due = sema.types().part_count(ty).unwrap_or(0);
    if is_specialised || sema.is_unsized(ty) {
        return sema.b.fail(
            span,
            "the size of an array that is constructed must be a plain constant",
        );
    }
    if due as usize != arguments.len() {
        return sema.b.fail(
            span,
            format!(
                "`{}` needs {due} arguments, and this has {}",
                sema.b.type_name(ty),
                arguments.len()
            ),
        );
    }
    conversions::require_arithmetic(sema, ty, span);
    let parts: Arguments = arguments
        .iter()
        .zip(0..)
        .map(|(&argument, index)| {
            conversions::implicit(sema, argument, sema.types().part(ty, index), "initialise")
        })
        .collect();
    sema.b.construct(ty, &parts, span)
}

/// `sampler2D(texture, sampler)`
fn combine(
    sema: &mut Sema,
    ty: TypeId,
    combined: Image,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    let due = Type::Image(Image {
        usage: ImageUse::Texture,
        depth: 0,
        ..combined
    });
    match *arguments
        .iter()
        .map(|&argument| sema.types().get(sema.b.ty(argument)))
        .collect::<SmallVec<[_; 2]>>()
    {
        [texture, Type::Sampler { .. }] if texture == due => sema.b.construct(ty, arguments, span),
        _ => {
            let due = sema.b.unit.types.intern(due);
            sema.b.fail(
                span,
                format!(
                    "`{}` is made from `{}` and a `sampler`",
                    sema.b.type_name(ty),
                    sema.b.type_name(due)
                ),
            )
        }
    }
}

/// `nonuniformEXT(value)`
pub fn non_uniform(sema: &mut Sema, arguments: &[ExprId], span: Span) -> ExprId {
    let &[value] = arguments else {
        return sema.b.fail(span, "`nonuniformEXT` takes one argument");
    };
    // It is a copy, since the value's other uses may be uniform.
    let copied = sema.b.list(arguments);
    let marked = match sema.types().get(sema.b.ty(value)) {
        Type::Numeric(..) | Type::Reference(_) => {
            sema.b
                .leaf(ExprKind::Construct(copied), sema.b.ty(value), span)
        }
        _ => value,
    };
    sema.b.unit[marked].flags |= ExprFlags::NON_UNIFORM;
    sema.b.unit[marked].precision = sema.b.unit[value].precision;
    marked
}

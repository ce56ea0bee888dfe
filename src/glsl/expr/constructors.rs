//! Constructors (GLSL 4.60, 5.4).

use smallvec::SmallVec;

use crate::{
    glsl::{
        Checker, Feature,
        expr::{conversions::convert, operators::is_storage_only},
    },
    source::Span,
    tree::{ExprFlags, ExprId, ExprKind, Image, ImageUse, Opaque, Scalar, Type, TypeId},
};

type Arguments = SmallVec<[ExprId; 4]>;

impl Checker<'_, '_> {
    pub fn construct(&mut self, ty: TypeId, arguments: &[ExprId], span: Span) -> ExprId {
        if ty == TypeId::ERROR || arguments.iter().any(|&argument| self.b.is_error(argument)) {
            return self.b.poison(span);
        }
        let types = &self.b.unit.types;
        let is_address =
            |ty: TypeId| ty == TypeId::of(Scalar::U64) || ty == TypeId::vector(Scalar::U32, 2);
        let is_reference = |ty| types.is_reference(ty);
        match (types.get(ty), arguments) {
            (_, []) => self.b.fail(span, "a constructor needs an argument"),
            (Type::Opaque(Opaque::AccelerationStructure), &[only])
                if is_address(self.b.ty(only)) =>
            {
                self.b.convert(only, ty)
            }
            (_, &[only])
                if [(ty, self.b.ty(only)), (self.b.ty(only), ty)].iter().any(
                    |&(one, other)| is_reference(one) && (is_reference(other) || is_address(other)),
                ) =>
            {
                if ty
                    .numeric()
                    .or(self.b.ty(only).numeric())
                    .is_some_and(|(scalar, _)| scalar == Scalar::U32)
                {
                    self.require(Feature::ReferenceFromVector, span);
                }
                self.constant_address(only)
                    .filter(|&address| self.b.ty(address) == ty)
                    .unwrap_or_else(|| self.b.node(ExprKind::Convert(only), ty, span))
            }
            (Type::Image(_), &[only]) | (Type::Numeric(..), &[only])
                if self.is_bindless_handle(ty, self.b.ty(only)) =>
            {
                self.b.convert(only, ty)
            }
            (Type::Numeric(scalar, shape), _) => {
                self.construct_numeric(ty, scalar, shape.components().into(), arguments, span)
            }
            (Type::Parametric(_), _) if let Some(scalar) = types.component(ty) => {
                self.construct_parametric(ty, scalar, arguments, span)
            }
            (Type::Array(..) | Type::Struct(_), _) if !self.holds_opaque(ty) => {
                self.construct_aggregate(ty, arguments, span)
            }
            (Type::Image(image), _)
                if image.usage == ImageUse::Combined && self.features.is_vulkan() =>
            {
                self.combine(ty, image, arguments, span)
            }
            (Type::Image(image), [_, _, ..]) if image.usage != ImageUse::Combined => self.b.fail(
                span,
                format!(
                    "in Vulkan `{}` is a type; to sample, call `texture(…)`",
                    self.b.type_name(ty)
                ),
            ),
            _ => self.b.fail(
                span,
                format!(
                    "`{}` cannot be constructed from {}",
                    self.b.type_name(ty),
                    self.b
                        .type_list(arguments.iter().map(|&argument| self.b.ty(argument)))
                ),
            ),
        }
    }

    /// GL_ARB_bindless_texture converts between an image and a pair of integers.
    fn is_bindless_handle(&self, to: TypeId, from: TypeId) -> bool {
        let is_pair = |ty: TypeId| {
            [Scalar::U32, Scalar::I32]
                .iter()
                .any(|&scalar| ty == TypeId::vector(scalar, 2))
        };
        let is_image = |ty| self.b.unit.types.as_image(ty).is_some();
        self.features.has_bindless()
            && (is_image(to) && is_pair(from) || is_pair(to) && is_image(from))
    }

    /// Takes `due` components from the arguments, in order.
    pub fn construct_numeric(
        &mut self,
        ty: TypeId,
        scalar: Scalar,
        due: u32,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let (mut given, first) = (0, self.b.ty(arguments[0]));
        for &argument in arguments {
            let (held, at) = (self.b.ty(argument), self.b.span(argument));
            let size = held
                .shape()
                .map(|shape| shape.components().into())
                .or_else(|| {
                    self.b
                        .unit
                        .types
                        .parametric(held)?
                        .vector_length()
                        .map(|length| length.value)
                });
            given += match size {
                None => {
                    return self.b.fail(
                        at,
                        format!(
                            "`{}` cannot be constructed from `{}`",
                            self.b.type_name(ty),
                            self.b.type_name(held)
                        ),
                    );
                }
                Some(_)
                    if held.scalar().is_some_and(|from| {
                        [[from, scalar], [scalar, from]]
                            .iter()
                            .any(|&[one, other]| {
                                one == Scalar::Bool
                                    && is_storage_only(other)
                                    && other != Scalar::BF16
                            })
                    }) =>
                {
                    return self
                        .b
                        .fail(at, "a `bool` and a float of 8 bits or less do not convert");
                }
                Some(_)
                    if scalar >= Scalar::E3M2
                        && scalar <= Scalar::MxInt8
                        && held.scalar() != Some(scalar)
                        && self.b.unit.constant(argument).is_none() =>
                {
                    return self.b.fail(
                        at,
                        "a microscaling float can only be converted from a constant",
                    );
                }
                Some(_) if given >= due => {
                    return self.b.fail(
                        at,
                        format!("`{}` is full before this argument", self.b.type_name(ty)),
                    );
                }
                Some(_) if ty.is_matrix() && held.is_matrix() && arguments.len() > 1 => {
                    return self.b.fail(
                        at,
                        "a matrix that is made from a matrix takes no other argument",
                    );
                }
                Some(size) => size,
            };
        }
        if ty.is_matrix() && first.is_matrix() {
            self.require(Feature::MatrixFromMatrix, span);
        } else if given < due && !(arguments.len() == 1 && first.is_scalar()) {
            return self.b.fail(
                span,
                format!(
                    "`{}` needs {due} components, and this gives {given}",
                    self.b.type_name(ty)
                ),
            );
        }
        if !matches!(arguments, &[_] if first.shape() == ty.shape()) {
            self.require_arithmetic(ty, span);
        }
        let converted: Arguments = arguments
            .iter()
            .map(|&argument| self.explicit(argument, scalar))
            .collect();
        match converted[..] {
            // A conversion is all that there is to do.
            [only] if self.b.ty(only) == ty && only != arguments[0] => only,
            _ => {
                let whole = self.b.construct(ty, &converted, span);
                self.with_precision(whole)
            }
        }
    }

    /// A type that can only be stored converts to and from its 32-bit kin alone.
    pub fn explicit(&mut self, value: ExprId, to: Scalar) -> ExprId {
        let Some(from) = self.b.unit.types.component(self.b.ty(value)) else {
            return value;
        };
        if from == to {
            return value;
        }
        let conversions = self.features.conversions;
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
                let ty = self
                    .b
                    .unit
                    .types
                    .with_component(self.b.unit[value].ty, scalar);
                // Nor can there be a constant of it.
                let is_folded = conversions.computes(scalar) || ty == self.b.ty(value);
                if is_folded {
                    let converted = convert(&mut self.b, value, ty);
                    if converted == value {
                        value
                    } else {
                        self.with_precision(converted)
                    }
                } else {
                    self.b
                        .leaf(ExprKind::Convert(value), ty, self.b.span(value))
                }
            })
    }

    fn construct_aggregate(&mut self, mut ty: TypeId, arguments: &[ExprId], span: Span) -> ExprId {
        if self.b.unit.types.as_array(ty).is_some() {
            let model = self
                .b
                .unit
                .types
                .array(self.b.unit[arguments[0]].ty, arguments.len() as u32);
            ty = self.sized_like(ty, model);
        }
        let is_specialised = self
            .b
            .unit
            .types
            .array_extent(ty)
            .is_some_and(|extent| extent.specialised.is_some());
        let due = self.b.unit.types.part_count(ty).unwrap_or(0);
        if is_specialised || self.is_unsized(ty) {
            return self.b.fail(
                span,
                "the size of an array that is constructed must be a plain constant",
            );
        }
        if due as usize != arguments.len() {
            return self.b.fail(
                span,
                format!(
                    "`{}` needs {due} arguments, and this has {}",
                    self.b.type_name(ty),
                    arguments.len()
                ),
            );
        }
        self.require_arithmetic(ty, span);
        let parts: Arguments = arguments
            .iter()
            .zip(0..)
            .map(|(&argument, index)| {
                self.implicit(argument, self.b.unit.types.part(ty, index), "initialise")
            })
            .collect();
        self.b.construct(ty, &parts, span)
    }

    /// `sampler2D(texture, sampler)`
    fn combine(&mut self, ty: TypeId, combined: Image, arguments: &[ExprId], span: Span) -> ExprId {
        let due = Type::Image(Image {
            usage: ImageUse::Texture,
            depth: 0,
            ..combined
        });
        match *arguments
            .iter()
            .map(|&argument| self.b.unit.types.get(self.b.ty(argument)))
            .collect::<SmallVec<[_; 2]>>()
        {
            [texture, Type::Sampler { .. }] if texture == due => {
                self.b.construct(ty, arguments, span)
            }
            _ => {
                let due = self.b.unit.types.intern(due);
                self.b.fail(
                    span,
                    format!(
                        "`{}` is made from `{}` and a `sampler`",
                        self.b.type_name(ty),
                        self.b.type_name(due)
                    ),
                )
            }
        }
    }

    /// `nonuniformEXT(value)`
    pub fn non_uniform(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        let &[value] = arguments else {
            return self.b.fail(span, "`nonuniformEXT` takes one argument");
        };
        // It is a copy, since the value's other uses may be uniform.
        let copied = self.b.list(arguments);
        let marked = match self.b.unit.types.get(self.b.ty(value)) {
            Type::Numeric(..) | Type::Reference(_) => {
                self.b
                    .leaf(ExprKind::Construct(copied), self.b.ty(value), span)
            }
            _ => value,
        };
        self.b.unit[marked].flags |= ExprFlags::NON_UNIFORM;
        self.b.unit[marked].precision = self.b.unit[value].precision;
        marked
    }
}

//! Matches the generic rows of built-in functions against a call.

use smallvec::SmallVec;

use super::{Builder, Conversions, Direction, OverloadResolution};
use crate::{
    builtins::{Mode, Parameter, Pattern, Row, ScalarPattern, ShapePattern},
    codes::Op,
    source::Span,
    tree::{
        ExprId, ExprKind, Instance, Parametric, RowId, Scalar, Shape, Type, TypeArgument, TypeId,
        Unit,
    },
};

/// A row, with what its type variables stand for.
#[derive(Clone, Copy, Debug)]
pub struct Resolved {
    pub row: RowId,
    pub instance: Instance,
}

type Signature = SmallVec<[(TypeId, Direction); 6]>;

impl From<Mode> for Direction {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::In | Mode::Const | Mode::Literal => Self::In,
            Mode::Out => Self::Out,
            Mode::Inout => Self::InOut,
            Mode::Ref => Self::Reference,
        }
    }
}

impl Builder<'_> {
    /// Enters the instances of `rows` that could take the resolution's arguments, each under the
    /// key that `key` gives it.
    pub fn enter_builtins<K: Copy>(
        &mut self,
        resolution: &mut OverloadResolution<K, impl Conversions>,
        rows: impl Iterator<Item = RowId> + Clone,
        key: impl Fn(Resolved) -> K,
    ) {
        let (arguments, conversions) = (resolution.arguments, resolution.conversions);
        let guesses = |builder: &Self, row: RowId| {
            builder
                .guess(row.get(), arguments)
                .map(|instance| Resolved { row, instance })
        };
        // Most calls need no conversion, and are done with after one instance a row.
        for exact_only in [true, false] {
            for row in rows.clone() {
                let Some(guess) = guesses(self, row) else {
                    continue;
                };
                let [firsts, seconds] = [0, 1].map(|variable| {
                    let guessed = guess.instance.scalars[variable];
                    let is_free = !exact_only
                        && row.get().constrains(variable)
                        && !(variable == 0 && row.get().has_image());
                    let choices = if is_free {
                        Scalar::ALL
                    } else {
                        std::slice::from_ref(&Scalar::ALL[guessed as usize])
                    };
                    choices
                        .iter()
                        .filter(move |&&scalar| row.get().admits(variable, scalar))
                        .filter(move |&&scalar| scalar == guessed || conversions.has_scalar(scalar))
                });
                for scalars in
                    firsts.flat_map(|&first| seconds.clone().map(move |&second| [first, second]))
                {
                    let resolved = Resolved {
                        row,
                        instance: Instance {
                            scalars,
                            ..guess.instance
                        },
                    };
                    if (exact_only || scalars != guess.instance.scalars)
                        && let Some(signature) = self.signature(resolved, arguments)
                    {
                        resolution.enter(&self.unit, key(resolved), signature);
                    }
                }
                if resolution.exact().is_some() {
                    return;
                }
            }
        }
    }

    /// The instance that the arguments suggest, unless their number or their shapes rule the row
    /// out.
    pub fn guess(&self, row: &Row, arguments: &[ExprId]) -> Option<Instance> {
        if !row.takes(arguments.len()) {
            return None;
        }
        let (mut scalars, mut shape) = ([None; 2], None::<TypeId>);
        let (mut columns, mut rows) = (None, None);
        let size = |ty: TypeId| ty.shape().map_or(u8::MAX, Shape::components);
        for (&argument, parameter) in arguments.iter().zip(row.parameter_sequence()) {
            let given = self.ty(argument);
            let (scalar, pattern, ty) = match parameter.ty {
                Pattern::Image(set) => {
                    let image = self
                        .unit
                        .types
                        .as_image(given)
                        .filter(|&image| set.admits(image))?;
                    (ScalarPattern::Variable(0), ShapePattern::Any, image.texel)
                }
                Pattern::Numeric(scalar, pattern) => (scalar, pattern, given),
                Pattern::Array(scalar, pattern, _) => {
                    (scalar, pattern, self.unit.types.as_array(given)?.0)
                }
                _ => continue,
            };
            if let ScalarPattern::Variable(index) = scalar {
                scalars[usize::from(index)].get_or_insert(self.unit.types.component(ty)?);
            }
            match (pattern, ty.shape()) {
                (
                    ShapePattern::ScalarOrVector | ShapePattern::Vector,
                    Some(Shape::Matrix { .. }),
                ) => return None,
                (ShapePattern::ScalarOrVector | ShapePattern::Vector | ShapePattern::Any, None)
                    if self.unit.types.component(ty).is_none() =>
                {
                    return None;
                }
                (ShapePattern::ScalarOrVector | ShapePattern::Vector, None)
                    if self.unit.types.part_count(ty).is_none() =>
                {
                    return None;
                }
                // HLSL widens a scalar and truncates the larger of two vectors. In GLSL the shapes
                // must agree anyway.
                (ShapePattern::ScalarOrVector | ShapePattern::Vector | ShapePattern::Any, _) => {
                    let yields = |held: TypeId| {
                        !row.has_image()
                            && size(ty) > 1
                            && (size(held) == 1 || size(ty) < size(held))
                    };
                    shape = shape.filter(|&held| !yields(held)).or(Some(ty));
                }
                (
                    ShapePattern::Matrix | ShapePattern::Square,
                    Some(Shape::Matrix {
                        columns: c,
                        rows: r,
                    }),
                ) => (columns, rows) = (columns.or(Some(c)), rows.or(Some(r))),
                (ShapePattern::Columns, Some(Shape::Vector(size))) => {
                    columns = columns.or(Some(size))
                }
                (ShapePattern::Rows, Some(Shape::Vector(size))) => rows = rows.or(Some(size)),
                _ => {}
            }
        }
        let matrix = columns
            .zip(rows)
            .map(|(columns, rows)| TypeId::new(Scalar::F32, Shape::Matrix { columns, rows }));
        // A row without `T` picks its opcodes by its first argument.
        let first = arguments
            .first()
            .and_then(|&first| self.unit.types.component(self.ty(first)));
        let scalars = scalars.map(|scalar| scalar.or(first).unwrap_or(Scalar::F32));
        Some(Instance {
            scalars,
            shape: matrix.or(shape).unwrap_or(TypeId::FLOAT),
        })
    }

    /// The type that a pattern stands for in a call; none where that is whatever the argument is.
    pub fn instantiate(
        &mut self,
        pattern: Pattern,
        instance: Instance,
        arguments: &[ExprId],
    ) -> Option<TypeId> {
        let Unit { types, exprs, .. } = &mut self.unit;
        let image = || {
            arguments
                .iter()
                .find_map(|&argument| types.as_image(exprs[argument].ty))
        };
        match pattern {
            Pattern::Void => Some(TypeId::VOID),
            Pattern::String => Some(TypeId::STRING),
            Pattern::Numeric(_, ShapePattern::Vector) if instance.shape.is_scalar() => None,
            Pattern::Numeric(_, ShapePattern::Matrix | ShapePattern::Square)
                if !instance.shape.is_matrix() =>
            {
                None
            }
            Pattern::Numeric(scalar, shape) => Some(match shape.bound(instance, image) {
                // HLSL's matrix of one component is a scalar in SPIR-V.
                Some(Shape::Matrix { columns: 1, .. }) if shape == ShapePattern::Square => {
                    return None;
                }
                Some(shape) => TypeId::new(scalar.bound(instance), shape),
                None => types.with_component(instance.shape, scalar.bound(instance)),
            }),
            Pattern::Array(scalar, shape, length @ 1..) => {
                let element =
                    self.instantiate(Pattern::Numeric(scalar, shape), instance, arguments)?;
                Some(self.unit.types.array(element, u32::from(length)))
            }
            Pattern::Long(scalar, length) => {
                let arguments = vec![
                    TypeArgument::Type(TypeId::of(scalar)),
                    TypeArgument::Constant(Scalar::U32, u32::from(length).into()),
                ];
                Some(types.add_parametric(Parametric {
                    op: Op::TypeVectorIdEXT,
                    name: self.session.names.intern("vector"),
                    arguments,
                    footprint: None,
                }))
            }
            Pattern::Opaque(opaque) => Some(types.intern(Type::Opaque(opaque))),
            Pattern::SameAs(index) => arguments
                .get(usize::from(index))
                .map(|&argument| self.ty(argument)),
            _ => None,
        }
    }

    pub(super) fn parameter_type(
        &mut self,
        parameter: &Parameter,
        argument: ExprId,
        instance: Instance,
        arguments: &[ExprId],
    ) -> Option<TypeId> {
        let given = self.ty(argument);
        let fits = match parameter.ty {
            Pattern::Any => given != TypeId::VOID,
            Pattern::Footprint => self
                .unit
                .types
                .as_image(self.ty(arguments[0]))
                .zip(self.unit.types.as_struct(given))
                .is_some_and(|(image, footprint)| {
                    self.name(footprint.name)
                        == format!("gl_TextureFootprint{}DNV", image.spatial_size())
                }),
            Pattern::Function => matches!(self.unit[argument].kind, ExprKind::Function(_)),
            Pattern::Image(set) => self
                .unit
                .types
                .as_image(given)
                .is_some_and(|image| set.admits(image)),
            // GLSL lets either kind of sampler stand for the other; a language that does not,
            // checks.
            Pattern::Sampler { .. } => matches!(self.unit.types.get(given), Type::Sampler { .. }),
            Pattern::Parametric(op) => self
                .unit
                .types
                .parametric(given)
                .is_some_and(|ty| ty.op == op),
            Pattern::Array(scalar, shape, 0) => {
                let element =
                    self.instantiate(Pattern::Numeric(scalar, shape), instance, arguments);
                self.unit
                    .types
                    .as_array(given)
                    .is_some_and(|(held, _)| Some(held) == element)
            }
            pattern => return self.instantiate(pattern, instance, arguments),
        };
        fits.then_some(given)
    }

    /// The parameters that the arguments go to, unless one is of a kind that its argument is not.
    pub fn signature(
        &mut self,
        Resolved { row, instance }: Resolved,
        arguments: &[ExprId],
    ) -> Option<Signature> {
        let pairs = arguments.iter().zip(row.get().parameter_sequence());
        let typed = pairs.map(|(&argument, parameter)| {
            Some((
                self.parameter_type(parameter, argument, instance, arguments)?,
                parameter.mode.into(),
            ))
        });
        typed.collect()
    }

    /// The call. `convert` is the language's implicit conversion, which is known to be allowed.
    pub fn call_builtin(
        &mut self,
        resolved: Resolved,
        arguments: &[ExprId],
        span: Span,
        mut convert: impl FnMut(&mut Self, ExprId, TypeId) -> ExprId,
    ) -> ExprId {
        let Resolved { row, instance } = resolved;
        let signature = self.signature(resolved, arguments).unwrap_or_default();
        let mut converted = SmallVec::<[ExprId; 6]>::new();
        for ((&argument, (ty, direction)), parameter) in arguments
            .iter()
            .zip(signature)
            .zip(row.get().parameter_sequence())
        {
            let argument = if direction == Direction::In {
                convert(self, argument, ty)
            } else {
                argument
            };
            let is_fit = match parameter.mode {
                Mode::Const => self.unit.is_constant(argument),
                Mode::Literal => self.unit.constant(argument).is_some() || ty == TypeId::STRING,
                Mode::Out | Mode::Inout if !self.require_writable(argument) => {
                    return self.poison(span);
                }
                _ => true,
            };
            if !is_fit {
                let message = format!(
                    "argument {} of `{}` must be a constant",
                    converted.len() + 1,
                    row.get().name()
                );
                return self.fail(self.span(argument), message);
            }
            converted.push(argument);
        }
        let ty = self
            .instantiate(row.get().result, instance, arguments)
            .unwrap_or(TypeId::VOID);
        let arguments = self.list(&converted);
        self.node(
            ExprKind::Builtin {
                row,
                instance,
                arguments,
            },
            ty,
            span,
        )
    }
}

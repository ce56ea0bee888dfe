//! The types that take arguments in angle brackets: cooperative matrices and vectors, long vectors
//! and tensors.

use crate::{
    codes::{Capability, Op, Scope},
    glsl::{Checker, Feature, Sema, expr::constructors, reject},
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::{
        Class, ExprId, ExprKind, Extent, Parametric, Scalar, TypeArgument, TypeId,
        matrix_argument::{COLUMNS, ROWS, SCOPE, USE},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Matrix,
    /// Its first argument is the bits of a scalar of this class.
    MatrixNv(Class),
    CooperativeVector,
    LongVector,
    Tensor,
    TensorLayout,
    TensorView,
}

impl Family {
    /// The instruction, whether the first argument is a type, the least and the most arguments, and
    /// their names.
    fn signature(self) -> (Op, bool, usize, usize, &'static str) {
        match self {
            Self::Matrix => (
                Op::TypeCooperativeMatrixKHR,
                true,
                5,
                5,
                "type, scope, rows, columns, use",
            ),
            Self::MatrixNv(_) => (
                Op::TypeCooperativeMatrixNV,
                false,
                4,
                4,
                "bits, scope, rows, columns",
            ),
            Self::CooperativeVector | Self::LongVector => {
                (Op::TypeVectorIdEXT, true, 2, 2, "type, length")
            }
            Self::Tensor => (Op::TypeTensorARM, true, 2, 2, "type, rank"),
            Self::TensorLayout => (
                Op::TypeTensorLayoutNV,
                false,
                1,
                2,
                "dimensions, clamp mode",
            ),
            Self::TensorView => (
                Op::TypeTensorViewNV,
                false,
                1,
                7,
                "dimensions, has dimensions, permutation…",
            ),
        }
    }
}

impl Checker<'_, '_> {
    pub fn parametric(
        &mut self,
        family: Family,
        name: Name,
        given: Option<List<ast::ExprId>>,
    ) -> TypeId {
        let (op, is_typed, least, most, names) = family.signature();
        self.sema.b.note_side_effect(name.span);
        // Cooperative vectors need the `StorageBuffer` class, and cannot use a `BufferBlock`.
        self.sema.b.unit.storage_buffer_class |= op == Op::TypeVectorIdEXT;
        let given = &self.ast[given.unwrap_or_default()];
        if !(least..=most).contains(&given.len()) {
            self.sema.b.error(
                name.span,
                format!(
                    "this type is written `{}<{names}>`",
                    self.sema.b.name(name.symbol)
                ),
            );
            return TypeId::ERROR;
        }
        let arguments = given.iter().enumerate().map(|(index, &argument)| {
            if index == 0 && is_typed {
                self.component_argument(argument)
            } else {
                let value = self.operand(argument);
                constant_argument(&mut self.sema, value)
            }
        });
        let arguments: Option<Vec<_>> = arguments.collect();
        arguments.map_or(TypeId::ERROR, |arguments| {
            instance_of(&mut self.sema, family, name, arguments)
        })
    }

    fn component_argument(&mut self, argument: ast::ExprId) -> Option<TypeArgument> {
        let ty = if let ast::ExprKind::Type(ty) = self.ast[argument].kind {
            self.ty(ty)
        } else {
            TypeId::VOID
        };
        let is_fit = reject! { self.sema, self.ast[argument].span;
            !ty.is_scalar() && ty != TypeId::ERROR => "expected a scalar type";
        };
        (is_fit && ty != TypeId::ERROR).then_some(TypeArgument::Type(ty))
    }
}

/// The type that `createTensorLayoutNV` or `createTensorViewNV` makes, whose arguments are the
/// call's.
pub fn tensor_type(sema: &mut Sema, op: Op, given: &[ExprId], span: Span) -> TypeId {
    let (family, name) = if op == Op::CreateTensorLayoutNV {
        (Family::TensorLayout, "tensorLayoutNV")
    } else {
        (Family::TensorView, "tensorViewNV")
    };
    let name = Name {
        symbol: sema.b.session.names.intern(name),
        span,
    };
    let arguments: Option<Vec<_>> = given
        .iter()
        .map(|&value| constant_argument(sema, value))
        .collect();
    arguments.map_or(TypeId::ERROR, |arguments| {
        instance_of(sema, family, name, arguments)
    })
}

fn instance_of(
    sema: &mut Sema,
    family: Family,
    name: Name,
    mut arguments: Vec<TypeArgument>,
) -> TypeId {
    let (op, ..) = family.signature();
    let value = |index: usize| {
        if let Some(TypeArgument::Constant(_, extent)) = arguments.get(index) {
            extent.value
        } else {
            0
        }
    };
    let (first, constant) = (value(0), |value: u32| {
        TypeArgument::Constant(Scalar::U32, value.into())
    });
    match (family, arguments[0], arguments.get(1)) {
        (Family::MatrixNv(class), ..) => {
            let scalars = [
                Scalar::F16,
                Scalar::F32,
                Scalar::F64,
                Scalar::I8,
                Scalar::I16,
                Scalar::I32,
                Scalar::U8,
                Scalar::U16,
                Scalar::U32,
            ];
            let Some(scalar) = scalars
                .into_iter()
                .find(|scalar| scalar.class() == class && scalar.bits() == first)
            else {
                sema.b.error(
                    name.span,
                    format!("no component of this kind has {first} bits"),
                );
                return TypeId::ERROR;
            };
            arguments[0] = TypeArgument::Type(TypeId::of(scalar));
        }
        (
            Family::LongVector,
            TypeArgument::Type(component),
            Some(&TypeArgument::Constant(
                _,
                Extent {
                    value: size @ 2..=4,
                    specialised: None,
                },
            )),
        ) => {
            return component
                .scalar()
                .map_or(TypeId::ERROR, |scalar| TypeId::vector(scalar, size as u8));
        }
        (Family::TensorLayout, _, None) => arguments.push(constant(0)),
        (Family::TensorView, ..) => {
            arguments.resize(
                arguments.len().max(2),
                TypeArgument::Constant(Scalar::Bool, 0.into()),
            );
            arguments.extend((arguments.len() as u32 - 2..first.min(5)).map(constant));
        }
        _ => {}
    }

    check_arguments(sema, family, name, &arguments, first);
    note_family(sema, family);
    sema.b.unit.types.add_parametric(Parametric {
        op,
        name: name.symbol,
        arguments,
        footprint: None,
    })
}

fn note_family(sema: &mut Sema, family: Family) {
    let unit = &mut sema.b.unit;
    let capability = match family {
        Family::LongVector => Some(Capability::LongVectorEXT),
        Family::CooperativeVector => Some(Capability::CooperativeVectorNV),
        _ => None,
    };
    unit.capabilities
        .extend(capability.filter(|capability| !unit.capabilities.contains(capability)));
    unit.vulkan_memory_model |= matches!(
        family,
        Family::Matrix | Family::MatrixNv(_) | Family::CooperativeVector
    );
}

fn constant_argument(sema: &mut Sema, value: ExprId) -> Option<TypeArgument> {
    if let Some(truth) = sema
        .b
        .unit
        .number(value)
        .filter(|_| sema.b.ty(value) == TypeId::BOOL)
    {
        return Some(TypeArgument::Constant(
            Scalar::Bool,
            u32::from(truth.is_true()).into(),
        ));
    }
    let extent = sema.b.extent(value);
    reject! { sema, sema.b.span(value);
        extent.is_none() && !sema.b.is_error(value)
            => "expected an integer constant that is not negative";
    };
    extent.map(|extent| TypeArgument::Constant(Scalar::U32, extent))
}

pub fn construct_parametric(
    sema: &mut Sema,
    ty: TypeId,
    scalar: Scalar,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    let types = &sema.b.unit.types;
    let (own, given) = (
        types.parametric(ty),
        types.parametric(sema.b.ty(arguments[0])),
    );
    // A matrix may change its use, and a size that is specialised is assumed to match.
    let is_alike = |own: &Parametric, given: &Parametric| {
        own.op == given.op
            && (SCOPE..=COLUMNS).all(|at| {
                own.extent(at)
                    .zip(given.extent(at))
                    .is_none_or(|(a, b)| a == b || a.specialised.or(b.specialised).is_some())
            })
    };
    match (arguments, own.and_then(|own| own.vector_length())) {
        (&[only], _)
            if own
                .zip(given)
                .is_some_and(|(own, given)| is_alike(own, given)) =>
        {
            if own
                .zip(given)
                .is_some_and(|(own, given)| own.extent(USE) != given.extent(USE))
            {
                sema.require(Feature::MatrixUseChanges, span);
            }
            sema.b.node(ExprKind::Convert(only), ty, span)
        }
        (&[only], _) if sema.b.ty(only).is_scalar() => {
            let only = constructors::explicit(sema, only, scalar);
            sema.b.construct(ty, &[only], span)
        }
        (_, Some(length)) => {
            constructors::construct_numeric(sema, ty, scalar, length.value, arguments, span)
        }
        _ => sema.b.fail(
            span,
            "a cooperative matrix is made from a scalar, or from a matrix of its size",
        ),
    }
}

/// `first` is the value of the first argument as it was written, if that is a number.
fn check_arguments(
    sema: &mut Sema,
    family: Family,
    name: Name,
    arguments: &[TypeArgument],
    first: u32,
) {
    let (op, is_typed, ..) = family.signature();
    let stated = |index: usize| match arguments.get(index) {
        Some(&TypeArgument::Constant(
            _,
            Extent {
                value,
                specialised: None,
            },
        )) => Some(value),
        _ => None,
    };
    let is_group = |scope| matches!(Scope(scope), Scope::Workgroup | Scope::Subgroup);
    let is_matrix = matches!(family, Family::Matrix | Family::MatrixNv(_));
    reject! { sema, name.span;
        (is_matrix || family == Family::CooperativeVector)
            && arguments[0] == TypeArgument::Type(TypeId::BOOL)
            => "the components must be numbers";
        is_matrix && !stated(SCOPE).is_none_or(is_group)
            => "a matrix's scope is `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`";
        is_matrix && [ROWS, COLUMNS].into_iter().any(|side| stated(side) == Some(0))
            => "a matrix needs a row and a column";
        is_matrix && stated(USE).is_some_and(|usage| usage > 2)
            => "a matrix's use is one of `gl_MatrixUse…`";
        is_typed && !is_matrix && stated(1) == Some(0) => "this must be at least 1";
        !is_typed && op != Op::TypeCooperativeMatrixNV && !(1..=5).contains(&first)
            => "a tensor has from 1 to 5 dimensions";
    };
    if let (Family::Tensor, TypeArgument::Type(element)) = (family, arguments[0]) {
        let needs = [
            (Scalar::BF16, Feature::Bfloat16Tensors),
            (Scalar::E5M2, Feature::E5m2Tensors),
            (Scalar::E4M3, Feature::E4m3Tensors),
        ];
        needs
            .into_iter()
            .find(|row| TypeId::of(row.0) == element)
            .map(|row| sema.require(row.1, name.span));
    }
}

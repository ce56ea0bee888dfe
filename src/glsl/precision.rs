//! Precision qualifiers: the defaults in each scope, and how an operation gets its own (ES 3.20,
//! 4.7.3).

use smallvec::SmallVec;

use super::{Checker, Feature, Sema, reject};
use crate::{
    codes::Dim,
    options::Stage,
    source::Span,
    syntax::ast::{self, Declaration},
    tree::{
        BinaryOp, ExprId, ExprKind, ImageUse, Opaque, Precision, Qualifiers, Scalar, Type, TypeId,
        Types,
    },
};

#[derive(Default)]
pub struct Defaults {
    /// Innermost last.
    stated: Vec<(TypeId, Precision)>,
    scopes: Vec<usize>,
}

impl Defaults {
    pub fn enter(&mut self) {
        self.scopes.push(self.stated.len());
    }

    pub fn leave(&mut self) {
        self.stated
            .truncate(self.scopes.pop().unwrap_or(self.stated.len()));
    }
}

pub fn has_precision(types: &Types, ty: TypeId) -> bool {
    matches!(
        types.component(types.innermost(ty)),
        Some(Scalar::F16 | Scalar::F32 | Scalar::I32 | Scalar::U32)
    )
}

impl Defaults {
    fn default_precision(&self, sema: &Sema, key: TypeId) -> Precision {
        let is_fragment = sema.stage == Stage::Fragment;
        match sema.types().get(key) {
            _ if let Some(stated) = self.stated.iter().rfind(|stated| stated.0 == key) => stated.1,
            _ if !sema.features.is_es() => Precision::High,
            Type::Numeric(Scalar::F32, _) if is_fragment => Precision::None,
            Type::Numeric(..) if is_fragment => Precision::Medium,
            Type::Image(image) => {
                let is_plain = image.usage != ImageUse::Storage
                    && !image.arrayed
                    && !image.multisampled
                    && !image.is_shadow();
                if is_plain
                    && matches!(image.dim, Dim::Dim2D | Dim::DimCube)
                    && image.texel.scalar() == Some(Scalar::F32)
                {
                    Precision::Low
                } else {
                    Precision::None
                }
            }
            _ => Precision::High,
        }
    }

    /// Gives a declaration the default precision if it states none.
    pub(super) fn resolve_precision(
        &mut self,
        sema: &mut Sema,
        ty: TypeId,
        qualifiers: &mut Qualifiers,
        span: Span,
    ) {
        if !sema.features.has_precisions() || ty == TypeId::ERROR {
            return;
        }
        let Some(key) = precision_key(sema, ty) else {
            let is_stated = std::mem::take(&mut qualifiers.precision) != Precision::None;
            reject! { sema, span;
                is_stated && sema.types().parametric(ty).is_none() => "this type has no precision";
            };
            return;
        };
        if qualifiers.precision == Precision::None {
            qualifiers.precision = self.default_precision(sema, key);
        }
        if qualifiers.precision == Precision::None {
            let name = sema.b.type_name(key);
            sema.b
                .error(span, format!("`{name}` has no default precision here"))
                .help(format!("add `precision mediump {name};`"));
            // One statement mends every number, but each sampler may want a precision of its own.
            self.stated
                .extend(key.scalar().map(|_| (key, Precision::Medium)));
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn precision_statement(&mut self, declaration: &Declaration, ty: ast::TypeId) {
        let span = declaration.span;
        self.sema.require(Feature::PrecisionStatement, span);
        let (precision, ty) = (
            self.decl_spec(declaration.qualifiers).qualifiers.precision,
            self.ty(ty),
        );
        let is_counter = self.types().get(ty).is_counter();
        let is_legal = reject! { self.sema, span;
            ty != TypeId::ERROR && precision_key(&self.sema, ty) != Some(ty)
                => "a default precision is for `float`, `int` or an opaque type";
            is_counter && precision.is_relaxed() => "an atomic counter is always `highp`";
        };
        if is_legal {
            self.precisions.stated.push((ty, precision));
        }
    }
}

/// The type whose default precision a type has, if it has one.
#[inline]
fn precision_key(sema: &Sema, ty: TypeId) -> Option<TypeId> {
    let ty = sema.types().innermost(ty);
    match sema.types().get(ty) {
        Type::Numeric(Scalar::F32, _) => Some(TypeId::FLOAT),
        Type::Numeric(Scalar::I32 | Scalar::U32, _) => Some(TypeId::INT),
        Type::Image(_) | Type::Sampler { .. } | Type::Opaque(Opaque::AtomicCounter) => Some(ty),
        _ => None,
    }
}

/// Gives a new node the precision that follows from its operands, and that to the operands that
/// have none.
pub(super) fn with_precision(sema: &mut Sema, expr: ExprId) -> ExprId {
    let (unit, node) = (&sema.b.unit, &sema.b.unit[expr]);
    let ty = unit.types.component(node.ty).map_or(node.ty, TypeId::of);
    if !sema.features.has_precisions() || precision_key(sema, ty).is_none() {
        return expr;
    }
    let of = |operand: ExprId| unit[operand].precision;
    let (precision, shared) = match node.kind {
        ExprKind::Member { .. } => (
            unit.qualifiers(expr)
                .map_or(Precision::None, |it| it.precision),
            None,
        ),
        ExprKind::Index { base: only, .. }
        | ExprKind::Swizzle { base: only, .. }
        | ExprKind::Unary(_, only)
        | ExprKind::Convert(only)
        | ExprKind::Binary(BinaryOp::Comma, _, only) => (of(only), None),
        ExprKind::Binary(op, left, _)
        | ExprKind::Assign {
            op: Some(op),
            target: left,
            ..
        } if op.is_shift() => (of(left), None),
        ExprKind::Binary(_, left, right)
        | ExprKind::Assign {
            target: left,
            value: right,
            ..
        } => (of(left).max(of(right)), Some([left, right])),
        ExprKind::Select {
            then, otherwise, ..
        } => (of(then).max(of(otherwise)), None),
        ExprKind::Construct(arguments) if arguments.len() > 1 && !node.ty.is_matrix() => {
            let precision = unit[arguments]
                .iter()
                .map(|&argument| of(argument))
                .max()
                .unwrap_or_default();
            propagate(sema, expr, precision);
            return expr;
        }
        _ => return expr,
    };
    sema.b.unit[expr].precision = precision;
    shared
        .into_iter()
        .flatten()
        .for_each(|operand| propagate(sema, operand, precision));
    if let Some(operands) = shared {
        sema.b.unit[expr].precision = sema.b.unit[operands[0]]
            .precision
            .max(sema.b.unit[operands[1]].precision)
            .max(precision);
    }
    expr
}

/// Literals, conversions and constructors have the precision of what uses them, but never less
/// than their own operands'.
#[inline]
pub(super) fn propagate(sema: &mut Sema, expr: ExprId, precision: Precision) {
    if precision != Precision::None && sema.b.unit[expr].precision == Precision::None {
        spread(sema, expr, precision);
    }
}

fn spread(sema: &mut Sema, expr: ExprId, mut precision: Precision) {
    let unit = &mut sema.b.unit;
    let (mut open, mut next) = (SmallVec::<[ExprId; 8]>::from_slice(&[expr]), 0);
    while let Some(&node) = open.get(next) {
        if unit[node].precision == Precision::None && has_precision(&unit.types, unit[node].ty) {
            unit.for_each_operand(unit[node].kind, |operand| open.push(operand));
            next += 1;
        } else {
            precision = precision.max(unit[node].precision);
            open.swap_remove(next);
        }
    }
    open.into_iter()
        .for_each(|node| unit[node].precision = precision);
}

//! Which operands each operator takes (GLSL 4.60, 5.8 and 5.9).

use crate::{
    codes::Op,
    glsl::{
        Checker, Feature, Sema, declare::types, expr, expr::assignments, expr::conversions,
        expr::conversions::convert, expr::cooperative, expr::references, precision, reject,
    },
    preprocess::Punct,
    source::Span,
    syntax::ast,
    tree::{BinaryOp, ExprId, ExprKind, Scalar, Type, TypeId, UnaryOp},
};

/// The narrow floats are for storage, conversion and cooperative matrices.
pub fn is_storage_only(scalar: Scalar) -> bool {
    scalar.is_float() && !matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
}

impl Checker<'_, '_> {
    pub fn unary(
        &mut self,
        operator: Punct,
        is_prefix: bool,
        operand: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operand = self.operand(operand);
        let (ty, op) = (self.sema.b.ty(operand), UnaryOp::of(operator, is_prefix));
        let fits = self.types().component(ty).is_some_and(|scalar| match op {
            Some(UnaryOp::Not) => ty == TypeId::BOOL,
            Some(UnaryOp::Complement) => {
                scalar.is_integer() && !cooperative::is_matrix(&self.sema, ty)
            }
            _ => scalar != Scalar::Bool && !is_storage_only(scalar),
        });
        if ty == TypeId::ERROR
            || fits
                && op.is_some_and(UnaryOp::writes)
                && !assignments::check_lvalue(&mut self.sema, operand)
        {
            return self.sema.b.poison(span);
        }
        if !fits {
            let help = (op == Some(UnaryOp::Not) && ty.scalar() == Some(Scalar::Bool))
                .then(|| "for a vector, use `not(…)`".to_owned());
            self.sema
                .b
                .error(
                    span,
                    format!(
                        "`{}` cannot take `{}`",
                        operator.text(),
                        self.sema.b.type_name(ty)
                    ),
                )
                .helps
                .extend(help);
            return self.sema.b.poison(span);
        }
        conversions::require_arithmetic(&mut self.sema, ty, span);
        if op == Some(UnaryOp::Complement) {
            self.sema.require(Feature::IntegerOperators, span);
        }
        let result = op.map_or(operand, |op| self.sema.b.unary(op, operand, span));
        self.sema.b.unit[result].precision = self.sema.b.unit[operand].precision;
        result
    }

    /// A binary operator, and all those down its left side.
    pub fn chain(&mut self, last: ast::ExprId) -> ExprId {
        let (first, links) = self.ast.chain(last);
        let first = self.operand(first);
        links.fold(first, |left, (operator, right, span)| {
            let right = self.operand(right);
            let result = binary(&mut self.sema, operator, left, right, span);
            // Folding drops the operands, but not their precision.
            if self.sema.b.unit.constant(result).is_some()
                && self.sema.b.ty(result).scalar() != Some(Scalar::Bool)
            {
                self.sema.b.unit[result].precision = self.sema.b.unit[left]
                    .precision
                    .max(self.sema.b.unit[right].precision);
            }
            if self.sema.b.unit.constant(result).is_some() {
                self.sema.b.unit[result].span = self.sema.b.span(left);
            }
            precision::with_precision(&mut self.sema, result)
        })
    }

    pub fn conditional(
        &mut self,
        condition: ast::ExprId,
        sides: [ast::ExprId; 2],
        span: Span,
    ) -> ExprId {
        let condition = self.expr(condition);
        let condition = boolean(&mut self.sema, condition);
        self.current.branches += 1;
        let sides = sides.map(|side| self.operand(side));
        self.current.branches -= 1;
        let ([first, second], conversions) = (
            sides.map(|side| self.sema.b.ty(side)),
            self.sema.features.conversions,
        );
        let converts = |&(from, to): &(TypeId, TypeId)| {
            from == to
                || crate::check::Conversions::rank(&conversions, &self.sema.b.unit, None, from, to)
                    .is_some()
        };
        let Some((_, ty)) = [(first, second), (second, first)]
            .into_iter()
            .find(converts)
        else {
            return self.sema.b.fail(
                span,
                format!(
                    "the two sides of `?:` differ: {}",
                    self.sema.b.type_list([first, second])
                ),
            );
        };
        reject! { self.sema, span;
            self.sema.holds_opaque(ty) => "`?:` cannot choose an opaque value";
        };
        check_operands(&mut self.sema, BinaryOp::Equal, [ty; 2], span);
        let [then, otherwise] = sides.map(|side| convert(&mut self.sema.b, side, ty));
        let chosen = self.sema.b.select(condition, then, otherwise, false, span);
        precision::with_precision(&mut self.sema, chosen)
    }
}

fn binary(sema: &mut Sema, operator: Punct, left: ExprId, right: ExprId, span: Span) -> ExprId {
    let types = [sema.b.ty(left), sema.b.ty(right)];
    let Some(op) = BinaryOp::of(operator).filter(|_| !types.contains(&TypeId::ERROR)) else {
        return sema.b.poison(span);
    };
    let is_reference = types.map(|ty| sema.types().is_reference(ty));
    match (op, is_reference) {
        (BinaryOp::Comma, _)
            if types
                .iter()
                .any(|&ty| sema.b.unit.types.holds_runtime_array(ty)) =>
        {
            return sema
                .b
                .fail(span, "an array without a size cannot be an operand of `,`");
        }
        (BinaryOp::Comma, _) if types.iter().any(|&ty| sema.holds_opaque(ty)) => {
            return sema
                .b
                .fail(span, "an opaque value cannot be an operand of `,`");
        }
        (BinaryOp::Comma, _) => return sema.b.binary(op, left, right, span),
        (BinaryOp::Add | BinaryOp::Subtract, [true, _]) => {
            return references::offset_reference(sema, op, left, right, span);
        }
        (BinaryOp::Add, [_, true]) => {
            return references::offset_reference(sema, op, right, left, span);
        }
        _ => {}
    }
    if types.iter().any(|&ty| sema.types().is_block(ty)) {
        return sema.b.fail(span, "a block cannot be an operand");
    }
    let Some((op, left, right)) = balance(sema, operator, op, left, right) else {
        return mismatched_operands(sema, operator, types, span);
    };
    check_operands(sema, op, types, span);
    match op {
        BinaryOp::Equal | BinaryOp::NotEqual => {
            sema.b
                .node(ExprKind::Binary(op, left, right), TypeId::BOOL, span)
        }
        _ => sema.b.binary(op, left, right, span),
    }
}

/// What the operator does to these operands, and them converted for it; none if it cannot take
/// them.
pub fn balance(
    sema: &mut Sema,
    operator: Punct,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
) -> Option<(BinaryOp, ExprId, ExprId)> {
    let (a, b, types) = (sema.b.ty(left), sema.b.ty(right), &sema.b.unit.types);
    let Some((first, second)) = types.component(a).zip(types.component(b)) else {
        let is_comparable = a == b
            && a != TypeId::VOID
            && !sema.is_unsized(a)
            && !sema.holds(a, |ty| {
                matches!(ty, Type::Reference(_) | Type::Parametric(_))
            })
            && !sema.holds_scalar(a, is_storage_only)
            && !sema.holds_opaque(a);
        return (matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && is_comparable)
            .then_some((op, left, right));
    };
    let scalar = if op.is_shift() {
        Some(first).filter(|_| second.is_integer())
    } else if first == second {
        Some(first)
    } else {
        sema.features.conversions.common(first, second)
    }?;
    let op = match op {
        BinaryOp::Multiply
            if (a.is_matrix() || b.is_matrix()) && !a.is_scalar() && !b.is_scalar() =>
        {
            BinaryOp::MatrixProduct
        }
        // GLSL leaves the sign open. glslang folds as C does, and computes with `OpSMod`.
        BinaryOp::Remainder
            if ![left, right]
                .iter()
                .all(|&it| sema.b.unit.constant(it).is_some()) =>
        {
            BinaryOp::Modulo
        }
        other => other,
    };
    let fits = accepts(sema, operator, op, [a, b], scalar);
    let [left, right] = [left, right].map(|side| {
        let ty = sema
            .b
            .unit
            .types
            .with_component(sema.b.unit[side].ty, scalar);
        if fits && !op.is_shift() && ty != sema.b.ty(side) {
            convert(&mut sema.b, side, ty)
        } else {
            side
        }
    });
    sema.b
        .binary_type(op, sema.b.ty(left), sema.b.ty(right))
        .filter(|_| fits)
        .map(|_| (op, left, right))
}

pub fn check_operands(sema: &mut Sema, op: BinaryOp, types: [TypeId; 2], span: Span) {
    let _ = types
        .iter()
        .all(|&ty| conversions::require_arithmetic(sema, ty, span));
    if op.is_shift()
        || matches!(
            op,
            BinaryOp::Modulo | BinaryOp::Remainder | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor
        ) && types[0] != TypeId::BOOL
    {
        sema.require(Feature::IntegerOperators, span);
    }
    types::require_array_values(sema, types[0], span);
}

pub fn mismatched_operands(
    sema: &mut Sema,
    operator: Punct,
    types: [TypeId; 2],
    span: Span,
) -> ExprId {
    let [left, right] = types.map(|ty| sema.b.type_name(ty));
    let (is_vector, is_float) = (
        !types[0].is_scalar() && types[0].numeric().is_some(),
        types[0].scalar().is_some_and(Scalar::is_float),
    );
    let help = match operator {
        Punct::Percent | Punct::PercentEqual if is_float => Some("for floats, use `mod(…)`"),
        Punct::Less | Punct::Greater | Punct::LessEqual | Punct::GreaterEqual if is_vector => {
            Some("for vectors, use `lessThan(…)` and its kin")
        }
        Punct::Star | Punct::StarEqual if types.iter().any(|ty| ty.is_matrix()) => Some(
            "the left side must have as many columns as the right has \
                 rows; widen a vector as in `vec4(v, 1.0)`",
        ),
        _ if types[0].shape() == types[1].shape() && types[0].scalar() != types[1].scalar() => {
            Some("convert one side with a constructor")
        }
        _ => None,
    };
    sema.b
        .error(
            span,
            format!("`{}` cannot take `{left}` and `{right}`", operator.text()),
        )
        .helps
        .extend(help.map(String::from));
    sema.b.poison(span)
}

/// A condition is one `bool`, and nothing converts to that.
pub fn boolean(sema: &mut Sema, value: ExprId) -> ExprId {
    match sema.b.ty(value) {
        TypeId::BOOL | TypeId::ERROR => expr::readable(sema, value),
        ty => {
            let (span, is_vector) = (sema.b.span(value), ty.scalar() == Some(Scalar::Bool));
            let help = if is_vector {
                "use `any(…)` or `all(…)`"
            } else if matches!(sema.b.unit[value].kind, ExprKind::Assign { op: None, .. }) {
                "did you mean `==`?"
            } else {
                "compare it, as in `x != 0`"
            };
            sema.b
                .error(
                    span,
                    format!(
                        "a condition must be a `bool`, not `{}`",
                        sema.b.type_name(ty)
                    ),
                )
                .help(help);
            sema.b.poison(span)
        }
    }
}

/// Whether an operator applies to these types, once their components are `scalar`s.
fn accepts(
    sema: &Sema,
    operator: Punct,
    op: BinaryOp,
    [a, b]: [TypeId; 2],
    scalar: Scalar,
) -> bool {
    let [first, second] = [a, b].map(|ty| sema.types().component(ty));
    let is_logical = matches!(
        operator,
        Punct::AmpAmp | Punct::PipePipe | Punct::CaretCaret
    );
    let is_cooperative = [a, b]
        .iter()
        .any(|&ty| cooperative::is_cooperative(sema, sema.types().get(ty)));
    let is_matrix = [a, b].iter().any(|&ty| cooperative::is_matrix(sema, ty));
    match op {
        _ if is_storage_only(scalar) => false,
        // NV's matrices are multiplied only by a scalar.
        BinaryOp::Multiply
            if a == b
                && sema
                    .types()
                    .parametric(a)
                    .is_some_and(|it| it.op == Op::TypeCooperativeMatrixNV) =>
        {
            false
        }
        _ if is_matrix
            && !matches!(
                op,
                BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide
            ) =>
        {
            false
        }
        _ if is_logical => a == TypeId::BOOL && b == TypeId::BOOL,
        BinaryOp::Equal | BinaryOp::NotEqual => a.shape() == b.shape() && !is_cooperative,
        _ if op.is_comparison() => a.is_scalar() && b.is_scalar() && scalar != Scalar::Bool,
        _ if is_cooperative
            && first != second
            && !a.is_scalar()
            && !b.is_scalar()
            && !op.is_shift()
            || is_cooperative && a != b && op != BinaryOp::Multiply && !op.is_shift() =>
        {
            false
        }
        _ if op.is_shift() => scalar.is_integer() && (b.is_scalar() || !a.is_scalar()),
        BinaryOp::Modulo | BinaryOp::Remainder | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            scalar.is_integer()
        }
        _ => scalar != Scalar::Bool,
    }
}

//! What operators, constructors and intrinsics are given.

use super::Restrictions;
use crate::{
    source::Span,
    tree::{BinaryOp, ExprId, Image, Scalar, Shape, TypeId},
};

impl Restrictions<'_, '_> {
    /// An operand of `&&`, `||` or `?:` that short-circuits.
    pub fn condition(&mut self, value: ExprId) {
        if self
            .b
            .ty(value)
            .shape()
            .is_some_and(|shape| shape != Shape::Scalar)
        {
            self.b
                .error(self.b.span(value), "this operand must be a scalar")
                .help("cast it to `bool`");
        }
    }

    pub fn vector(&mut self, value: ExprId, subject: &str) {
        if self.b.ty(value).is_matrix() {
            self.b
                .error(self.b.span(value), format!("{subject} cannot be a matrix"));
        }
    }

    /// What `TraceRay` or `CallShader` hands on.
    pub fn payload(&mut self, value: ExprId) {
        if self.b.ty(value).numeric().is_some() {
            self.b
                .error(self.b.span(value), "a payload must be a struct");
        }
    }

    /// A size, a count or a label, which `subject` names.
    pub fn integer(&mut self, value: ExprId, subject: &str) {
        if self.b.ty(value).scalar().is_some_and(Scalar::is_float) {
            let (span, ty) = (self.b.span(value), self.b.type_name(self.b.ty(value)));
            self.b.error(
                span,
                format!("{subject} must be an integer, and this is a `{ty}`"),
            );
        }
    }

    /// An operand that is neither widened nor cut, such as an index.
    pub fn components(&mut self, value: ExprId, wanted: u8, subject: &str) {
        if self
            .b
            .ty(value)
            .shape()
            .is_some_and(|shape| shape.components() != wanted)
        {
            let (span, ty) = (self.b.span(value), self.b.type_name(self.b.ty(value)));
            let count = match wanted {
                1 => "one component".to_owned(),
                _ => format!("{wanted} components"),
            };
            self.b.error(
                span,
                format!("{subject} must have {count}, and this is a `{ty}`"),
            );
        }
    }

    /// `float3(x)` takes three components, where a cast takes any number.
    pub fn constructor(&mut self, ty: TypeId, only: ExprId, span: Span) {
        if ty == TypeId::VOID {
            self.b
                .error(span, "`void` has no constructor")
                .help("a cast can discard a value: `(void)…`");
        }
        let [wanted, given] = [ty, self.b.ty(only)].map(|ty| ty.shape().map(Shape::components));
        if let Some((wanted, given)) = wanted.zip(given).filter(|(wanted, given)| wanted != given) {
            let name = self.b.type_name(ty);
            self.b
                .error(
                    span,
                    format!("`{name}` takes {wanted} components, and {given} are given"),
                )
                .help(format!("a cast can do it: `({name})…`"));
        }
    }

    /// An operator that works in `scalar`. With a target, it is a compound assignment.
    pub fn operator(&mut self, op: BinaryOp, scalar: Scalar, target: Option<TypeId>, span: Span) {
        let is_logical = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        if op == BinaryOp::Remainder && scalar == Scalar::F64 {
            self.b
                .error(span, "`%` cannot take a `double`")
                .help("cast it to `float`");
        } else if target.and_then(TypeId::scalar) == Some(Scalar::Bool) && !is_logical {
            self.b.error(
                span,
                "of the compound assignments, a `bool` takes only `&=`, `|=` and `^=`",
            );
        }
    }

    /// An argument that an intrinsic takes as a `parameter`. Only a true scalar is splatted.
    pub fn argument(&mut self, argument: ExprId, parameter: TypeId, is_of_texture: bool) {
        let is_unit = match self.b.ty(argument).shape() {
            Some(Shape::Vector(1)) => is_of_texture,
            shape => shape.is_some_and(|it| it.is_matrix() && it.components() == 1),
        };
        if is_unit && let Some(due) = parameter.shape() {
            self.components(argument, due.components(), "this argument");
        }
    }

    /// Where a texture's method reports whether the texels are resident.
    pub fn status(&mut self, target: ExprId) {
        if self.b.ty(target) != TypeId::UINT {
            self.b
                .error(self.b.span(target), "a status must be a `uint`");
        }
    }

    /// What `CheckAccessFullyMapped` or `WaveActiveBitOr` takes, which is not converted.
    pub fn unsigned(&mut self, value: ExprId) {
        let is_unsigned = |it: Scalar| it.is_integer() && !it.is_signed();
        if !self.b.ty(value).scalar().is_none_or(is_unsigned) && !self.b.unit.is_constant(value) {
            self.b
                .error(self.b.span(value), "this must be an unsigned integer")
                .help("use `asuint(…)`, or a cast");
        }
    }

    /// From Shader Model 6.7 on, integers can be sampled, though not compared.
    pub fn sampled(&mut self, image: Image, allows_integers: bool, span: Span) {
        if !allows_integers && !image.texel.scalar().is_some_and(Scalar::is_float) {
            self.b
                .error(
                    span,
                    "this texture holds integers, which cannot be filtered",
                )
                .help("use `Load` or `Gather`, or without a comparison, Shader Model 6.7");
        }
    }
}

//! What HLSL forbids, though glslang lets it pass and it could be given a meaning.
//!
//! A shader that breaks one of these would not build for Direct3D. They are only checks: nothing
//! here changes what is built.

use super::{
    modifiers::{Keywords, Places},
    sema::Sema,
    suffixes::Suffixes,
};
use crate::{
    check::Builder,
    codes::Dim,
    options::Stage,
    source::Span,
    syntax::ast::{self, Ast, DeclarationKind, Name},
    tree::{BinaryOp, ExprId, ImageUse, RegisterClass, Scalar, Shape, Type, TypeId},
};

/// Words that the grammar can read as names, and that the language reserves.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "auto", "catch", "char", "column_major", "const_cast", "delete", "dynamic_cast", "explicit",
    "export", "extern", "friend", "goto", "groupshared", "in", "inline", "inout", "line", "lineadj",
    "linear", "long", "mutable", "new", "nointerpolation", "noperspective", "out", "packoffset",
    "point", "private", "protected", "public", "register", "reinterpret_cast", "row_major",
    "shared", "short", "signed", "snorm", "static", "static_cast", "technique", "this", "throw",
    "triangle", "triangleadj", "try", "uniform", "union", "unorm", "unsigned", "virtual", "void",
    "volatile",
];

/// The qualifiers that cannot stand everywhere, and where they can.
const PLACES: [(Keywords, Places); 5] = [
    (Keywords::IN.union(Keywords::OUT), Places::PARAMETER),
    (Keywords::UNIFORM, Places::GLOBAL.union(Places::PARAMETER)),
    (Keywords::INTERPOLATION, Places::VARYING),
    (Keywords::STATIC, Places::PARAMETER.complement()),
    (Keywords::PRIMITIVE, Places::PARAMETER),
];

/// Qualifiers of which the first rules out any of the second.
const EXCLUSIVE: [(Keywords, Keywords); 4] = [
    (Keywords::PRIMITIVE, Keywords::INTERPOLATION),
    (Keywords::ROW_MAJOR, Keywords::COLUMN_MAJOR),
    (Keywords::STATIC, Keywords::UNIFORM),
    (
        Keywords::NO_INTERPOLATION,
        Keywords::INTERPOLATION.difference(Keywords::NO_INTERPOLATION),
    ),
];

/// The most threads along each axis of a group, and in all of it.
const THREADS: [(Stage, [u32; 3], u32); 3] = [
    (Stage::Compute, [1024, 1024, 64], 1024),
    (Stage::Task, [128; 3], 128),
    (Stage::Mesh, [128; 3], 128),
];

pub struct Restrictions<'c, 'a> {
    b: &'c mut Builder<'a>,
}

impl<'a> Sema<'a> {
    /// Runs some of the checks, in a dialect that has them.
    pub fn restrict(&mut self, check: impl FnOnce(&mut Restrictions<'_, 'a>)) {
        if self.conventions.enforces_restrictions {
            check(&mut Restrictions { b: &mut self.b });
        }
    }
}

impl Restrictions<'_, '_> {
    /// The names and qualifiers of a declaration.
    pub fn declaration(&mut self, ast: &Ast, declaration: &ast::Declaration, place: Places) {
        match declaration.kind {
            DeclarationKind::Variables { declarators, .. } => {
                ast[declarators]
                    .iter()
                    .for_each(|it| self.declarator(ast, it, place));
            }
            DeclarationKind::Function {
                name,
                body: Some(_),
                ..
            } => self.name(name),
            _ => {}
        }
        let mut earlier = Keywords::empty();
        for &ast::Qualifier { name, .. } in &ast[declaration.qualifiers] {
            let keywords = Keywords::named(self.b.name(name.symbol));
            let is_misplaced =
                |row: &(Keywords, Places)| row.0.intersects(keywords) && !row.1.intersects(place);
            let clashes = |&(one, others): &(Keywords, Keywords)| {
                keywords.intersects(one) && earlier.intersects(others)
                    || earlier.intersects(one) && keywords.intersects(others)
            };
            if PLACES.iter().any(is_misplaced) {
                self.report(name, &format!("does not apply to {}", place.nouns()));
            } else if EXCLUSIVE.iter().any(clashes) {
                self.report(name, "contradicts a qualifier before it");
            }
            earlier |= keywords;
        }
    }

    /// Only C's qualifiers may follow a type, which ends at `end`.
    pub fn late_qualifiers(&mut self, qualifiers: &[ast::Qualifier], end: u32) {
        let of_c = Keywords::OF_TYPE | Keywords::STATIC | Keywords::UNSIGNED;
        for &ast::Qualifier { name, .. } in qualifiers {
            if name.span.start >= end && !of_c.contains(Keywords::named(self.b.name(name.symbol))) {
                self.report(name, "is a qualifier, and must stand before the type");
            }
        }
    }

    fn declarator(&mut self, ast: &Ast, declarator: &ast::Declarator, place: Places) {
        self.name(declarator.name);
        if place == Places::LOCAL
            && let Some(suffix) = ast[declarator.semantics]
                .iter()
                .find(|it| it.arguments.is_empty())
        {
            self.report(suffix.name, "is a semantic, which a local cannot have");
        }
    }

    pub fn name(&mut self, name: Name) {
        if RESERVED.binary_search(&self.b.name(name.symbol)).is_ok() {
            self.report(name, "is reserved, and cannot be a name");
        }
    }

    pub fn entry_parameter(&mut self, name: Name, keywords: Keywords, is_stream: bool) {
        let is_output = keywords.contains(Keywords::OUT);
        if keywords.contains(Keywords::GROUPSHARED) {
            self.report(
                name,
                "is a parameter of the entry point, and cannot be `groupshared`",
            );
        } else if is_stream && !is_output {
            self.report(name, "is a stream, and must be `inout`");
        } else if is_output && keywords.intersects(Keywords::INPUT_PATCH | Keywords::OUTPUT_PATCH) {
            self.report(name, "is a patch, which can only be read");
        }
    }

    pub fn second_register(&mut self, span: Span) {
        self.b.error(
            span,
            "only a space can follow a register, as in `register(t0, space1)`",
        );
    }

    /// An operand of `&&` or `||` that short-circuits.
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

    fn report(&mut self, name: Name, problem: &str) {
        let message = format!("`{}` {problem}", self.b.name(name.symbol));
        self.b.error(name.span, message);
    }

    /// Something like `: regster(t0)`.
    pub fn unknown_suffix(&mut self, suffix: Name) {
        self.report(
            suffix,
            "takes no arguments: only `register` and `packoffset` do",
        );
    }

    /// The register and the offset of a global that is no resource.
    pub fn uniform(&mut self, name: Name, suffixes: Suffixes, is_in_block: bool) {
        use RegisterClass::{Constant, ConstantBuffer};
        if suffixes.offset.is_some() && !is_in_block {
            self.report(
                name,
                "has a `packoffset`, which only a member of a `cbuffer` can",
            );
        }
        self.register(name, suffixes.register.slot, &[Constant, ConstantBuffer]);
    }

    /// The register of a resource, or of an array of them.
    pub fn resource(
        &mut self,
        name: Name,
        ty: TypeId,
        slot: Option<(RegisterClass, u32)>,
        is_read_only: bool,
    ) {
        use RegisterClass::*;
        let types = &self.b.unit.types;
        let allowed: &[_] = match types.get(types.innermost(ty)) {
            Type::Image(image) if image.dim == Dim::DimSubpassData => return,
            Type::Image(image) if image.usage == ImageUse::Storage => &[UnorderedAccess],
            Type::Image(_) => &[ShaderResource, Sampler],
            Type::Sampler { .. } => &[Sampler, ShaderResource],
            Type::Buffer(buffer) if !buffer.storage => &[ConstantBuffer],
            Type::Buffer(_) if is_read_only => &[ShaderResource],
            Type::Buffer(_) => &[UnorderedAccess],
            _ => return,
        };
        self.register(name, slot, allowed);
    }

    pub fn register(
        &mut self,
        name: Name,
        slot: Option<(RegisterClass, u32)>,
        allowed: &[RegisterClass],
    ) {
        if slot.is_some_and(|(class, _)| !allowed.contains(&class)) {
            self.report(name, &format!("needs a `{}` register", allowed[0].letter()));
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

    pub fn thread_counts(&mut self, stage: Stage, sizes: [u32; 3], span: Span) {
        let Some(&(_, axes, most)) = THREADS.iter().find(|row| row.0 == stage) else {
            return;
        };
        if sizes.iter().zip(axes).any(|(&size, most)| size > most)
            || sizes.iter().product::<u32>() > most
        {
            let [x, y, z] = axes;
            self.b.error(
                span,
                format!(
                    "this stage can have {most} threads in a group, and at most ({x}, {y}, {z})"
                ),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reserved_words_can_be_searched() {
        assert!(super::RESERVED.is_sorted());
    }
}

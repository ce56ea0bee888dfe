//! Names, qualifiers and the types that they qualify.

use super::Restrictions;
use crate::{
    hlsl::modifiers::{Keywords, Places},
    source::Span,
    syntax::ast::{self, Ast, DeclarationKind, Name},
    tree::{ExprId, Scalar, TypeId},
};

/// Words that the grammar can read as names, and that the language reserves.
#[rustfmt::skip]
fn is_reserved(name: &str) -> bool {
    matches!(name,
    "auto" | "catch" | "char" | "column_major" | "const_cast" | "delete" | "dynamic_cast" | "explicit" |
    "export" | "extern" | "friend" | "goto" | "groupshared" | "in" | "inline" | "inout" | "line" | "lineadj" |
    "linear" | "long" | "mutable" | "new" | "nointerpolation" | "noperspective" | "out" | "packoffset" |
    "point" | "private" | "protected" | "public" | "register" | "reinterpret_cast" | "row_major" |
    "shared" | "short" | "signed" | "snorm" | "static" | "static_cast" | "technique" | "this" | "throw" |
    "triangle" | "triangleadj" | "try" | "uniform" | "union" | "unorm" | "unsigned" | "virtual" | "void" |
    "volatile")
}

/// The qualifiers that cannot stand everywhere, and where they can.
const PLACES: [(Keywords, Places); 5] = [
    (Keywords::IN.union(Keywords::OUT), Places::PARAMETER),
    (Keywords::UNIFORM, Places::GLOBAL.union(Places::PARAMETER)),
    (Keywords::INTERPOLATION, Places::VARYING),
    (Keywords::STATIC, Places::PARAMETER.complement()),
    (Keywords::PRIMITIVE, Places::PARAMETER),
];

/// The qualifiers of a variable, which are no part of a type.
const OF_VARIABLES: Keywords = Keywords::STATIC
    .union(Keywords::UNIFORM)
    .union(Keywords::GROUPSHARED)
    .union(Keywords::IN)
    .union(Keywords::OUT)
    .union(Keywords::INTERPOLATION);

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
            DeclarationKind::Alias { ty, .. }
                if let ast::TypeKind::Qualified(qualifiers, _) = ast[ty].kind =>
            {
                for &ast::Qualifier { name, .. } in &ast[qualifiers] {
                    if Keywords::named(self.b.name(name.symbol)).intersects(OF_VARIABLES) {
                        self.report(name, "does not apply to a `typedef`");
                    }
                }
            }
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

    pub fn qualified_type(&mut self, keywords: Keywords, ty: TypeId, span: Span) {
        let element = self.b.unit.types.innermost(ty);
        let (qualifier, due) = match element.scalar() {
            _ if element == TypeId::ERROR => return,
            _ if keywords.intersects(Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR)
                && !element.is_matrix() =>
            {
                ("an order of rows and columns", "a matrix")
            }
            scalar
                if keywords.contains(Keywords::UNSIGNED)
                    && !scalar.is_some_and(Scalar::is_integer) =>
            {
                ("`unsigned`", "an integer")
            }
            Some(scalar) if keywords.contains(Keywords::NORMALISED) && !scalar.is_float() => {
                ("`snorm` or `unorm`", "a float")
            }
            _ => return,
        };
        let name = self.b.type_name(ty);
        self.b.error(
            span,
            format!("{qualifier} is for {due}, and this is a `{name}`"),
        );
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
        if is_reserved(self.b.name(name.symbol)) {
            self.report(name, "is reserved, and cannot be a name");
        }
    }

    /// A global variable that has the name of a built-in type or namespace.
    pub fn predeclared_name(&mut self, name: Name) {
        self.report(name, "is built in, and cannot be the name of a global");
    }

    /// A texture that is written or has samples, and is named without arguments.
    pub fn missing_texel(&mut self, texture: Name) {
        self.report(texture, "needs the type of its texels, as in `<float4>`");
    }

    /// A call, in the initialiser of a local, of a function that has the local's name.
    pub fn hidden_function(&mut self, name: Name) {
        self.report(
            name,
            "is the local that is being declared, which hides the function",
        );
    }

    /// The definition of a static member, which has been `declared` with a type.
    pub fn definition(&mut self, name: Name, ty: TypeId, declared: TypeId) {
        if ty != declared && ty != TypeId::ERROR && declared != TypeId::ERROR {
            let declared = self.b.type_name(declared);
            self.report(
                name,
                &format!("has been declared with the type `{declared}`"),
            );
        }
    }

    pub fn array_size(&mut self, size: ExprId) {
        self.integer(size, "an array's size");
        if self.b.unit.integer(size) >= Some(1 << 30) {
            self.b
                .error(self.b.span(size), "an array must be smaller than 4 GB");
        }
    }
}

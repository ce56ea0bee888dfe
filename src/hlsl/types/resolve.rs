//! Resolves types as the source writes them.

use super::{Argument, Object, Typed};
use crate::{
    hlsl::{
        Checker,
        modifiers::{Keywords, Modifiers},
        names::{Found, Meaning},
        templates::Arguments,
    },
    preprocess::Punct,
    source::{List, Span, limits},
    syntax::ast::{self, Name},
    tree::{ExprId, ExprKind, Flags, Length, MatrixOrder, Scalar, Storage, TypeId},
};

impl Checker<'_, '_> {
    /// A type for a value to have.
    pub(in crate::hlsl) fn resolve_type(&mut self, id: ast::TypeId) -> Typed {
        let typed = self.named_type(id);
        self.instantiate_if_needed(typed.ty, self.ast[id].span);
        typed
    }

    /// A type that is only named, so that a template's instance may not have its members yet.
    pub(in crate::hlsl) fn named_type(&mut self, id: ast::TypeId) -> Typed {
        let written = self.ast[id];
        let mut typed = match written.kind {
            ast::TypeKind::Named(symbol) | ast::TypeKind::Scoped(_, symbol) => {
                let found = self.find_written(
                    id,
                    Name {
                        symbol,
                        span: written.span,
                    },
                );
                self.as_named_type(found).unwrap_or_else(|| {
                    self.sema.b.error(
                        written.span,
                        format!("`{}` is not a type", self.sema.b.name(symbol)),
                    );
                    TypeId::ERROR.into()
                })
            }
            ast::TypeKind::Qualified(qualifiers, plain) => {
                let (typed, keywords) = (self.named_type(plain), self.keywords(qualifiers));
                let (ast, end) = (self.ast, self.ast[plain].span.end);
                self.sema.restrict(|it| {
                    it.late_qualifiers(&ast[qualifiers], end);
                    it.qualified_type(keywords, typed.ty, written.span);
                });
                with_keywords(typed, keywords)
            }
            ast::TypeKind::Class { .. } => self.declare_record(id).into(),
            ast::TypeKind::Enum {
                name,
                is_scoped,
                underlying,
                values,
            } => self.declare_enum(name, is_scoped, underlying, values),
            _ => {
                self.sema.b.error(written.span, "expected a type");
                TypeId::ERROR.into()
            }
        };
        typed.ty = self.dimensioned(typed.ty, written.dimensions);
        typed
    }

    /// The type of a declaration, whose own keywords and the type's become one set.
    pub(in crate::hlsl) fn declared_type(
        &mut self,
        id: ast::TypeId,
        modifiers: &mut Modifiers,
    ) -> Typed {
        let typed = self.declared_type_lazily(id, modifiers);
        self.instantiate_if_needed(typed.ty, self.ast[id].span);
        typed
    }

    /// The same for an alias or a signature, which only names its types.
    pub(in crate::hlsl) fn declared_type_lazily(
        &mut self,
        id: ast::TypeId,
        modifiers: &mut Modifiers,
    ) -> Typed {
        let typed = with_keywords(self.named_type(id), modifiers.keywords);
        let span = self.ast[id].span;
        self.sema
            .restrict(|it| it.qualified_type(modifiers.keywords, typed.ty, span));
        modifiers.keywords = typed.keywords;
        typed
    }

    /// None if what was found is not a type.
    pub(in crate::hlsl) fn as_type(&mut self, found: Found) -> Option<Typed> {
        let typed = self.as_named_type(found)?;
        self.instantiate_if_needed(typed.ty, found.name.span);
        Some(typed)
    }

    fn as_named_type(&mut self, found: Found) -> Option<Typed> {
        match found.meaning {
            Meaning::Type(typed) => Some(typed),
            Meaning::Generic(generic) => Some(self.generic_type(generic, List::EMPTY, found.name)),
            Meaning::Template(template) => {
                let meaning = self.template_id(template, List::EMPTY, found.name);
                self.as_named_type(Found { meaning, ..found })
            }
            Meaning::Error => Some(TypeId::ERROR.into()),
            _ => None,
        }
    }

    /// The type of a name as it is declared; of any other lvalue, a reference.
    pub(in crate::hlsl) fn decltype(&mut self, operand: ast::ExprId) -> Typed {
        let found = self.unevaluated(|this| this.find(operand));
        let value = self.unevaluated(|this| match found {
            Some(found) => this.value_of(found),
            None => this.expression(operand),
        });
        let root = self.sema.b.unit.root_variable(value);
        let is_reference = match self.ast[operand].kind {
            ast::ExprKind::Index(..) => {
                !matches!(self.sema.b.unit[value].kind, ExprKind::Call { .. })
            }
            ast::ExprKind::Assign(operator, ..) => operator != Punct::Equal,
            ast::ExprKind::Prefix(Punct::PlusPlus | Punct::MinusMinus, _) => true,
            ast::ExprKind::Member(..) => match self.sema.b.unit[value].kind {
                ExprKind::Swizzle { swizzle, .. } => root.is_some() && !swizzle.repeats(),
                ExprKind::Index { .. } => root.is_some(),
                _ => false,
            },
            _ => false,
        };
        let declared = (found.map(|found| found.meaning))
            .or(root.filter(|_| is_reference).map(Meaning::Variable));
        let mut typed = Typed::from(self.sema.b.ty(value));
        typed.keywords.set(Keywords::REFERENCE, is_reference);
        (typed.keywords).set(
            Keywords::CONST,
            declared.is_some_and(|it| self.is_const_variable(it)),
        );
        typed
    }

    fn is_const_variable(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Variable(variable) => {
                let qualifiers = &self.sema.b.unit[variable].qualifiers;
                qualifiers.storage == Storage::Constant || qualifiers.has(Flags::IMMUTABLE)
            }
            Meaning::BlockMember(..) => true,
            _ => false,
        }
    }

    pub(in crate::hlsl) fn dimensioned(
        &mut self,
        element: TypeId,
        dimensions: List<ast::ExprId>,
    ) -> TypeId {
        let ast = self.ast;
        ast[dimensions]
            .iter()
            .rfold(element, |element, &dimension| {
                self.array_of(element, dimension)
            })
    }

    fn array_of(&mut self, element: TypeId, dimension: ast::ExprId) -> TypeId {
        let (span, types) = (self.ast[dimension].span, &self.sema.b.unit.types);
        let mut inner = std::iter::successors(types.as_array(element), |&(element, _)| {
            types.as_array(element)
        });
        let problem = match inner.next() {
            _ if element == TypeId::VOID => "an array cannot hold `void`".to_owned(),
            Some((_, Length::Implicit)) => {
                "only the first size of an array can be left out".to_owned()
            }
            _ if inner.count() >= limits::NESTING.into() => {
                format!("an array can have {} dimensions", limits::NESTING)
            }
            _ if matches!(self.ast[dimension].kind, ast::ExprKind::Absent) => {
                return self.sema.b.unit.types.array(element, Length::Implicit);
            }
            _ => {
                let size = self.expression(dimension);
                self.sema.restrict(|it| it.array_size(size));
                let size = if self.sema.b.unit.constant(size).is_some()
                    && self.sema.b.ty(size).is_scalar()
                {
                    self.sema.b.convert(size, TypeId::of(Scalar::I64))
                } else {
                    size
                };
                match self.sema.b.extent(size) {
                    Some(extent) if extent.value > 0 => {
                        return self.sema.b.unit.types.array(element, Length::Known(extent));
                    }
                    _ if self.sema.b.is_error(size) => return TypeId::ERROR,
                    _ => "an array's size must be a constant integer above 0".to_owned(),
                }
            }
        };
        self.sema.b.error(span, problem);
        TypeId::ERROR
    }

    /// The operand of `sizeof`: a type, or else a value.
    pub(in crate::hlsl) fn type_or_value(&mut self, expr: ast::ExprId) -> Result<Typed, ExprId> {
        let found = self.find(expr);
        let typed = self.named_type_or_value(expr, found)?;
        self.instantiate_if_needed(typed.ty, self.ast[expr].span);
        match self
            .sema
            .facts
            .record(self.sema.b.unit.types.innermost(typed.ty))
        {
            Some(record) if record.depth.is_none() => {
                let message = format!("`{}` is not yet defined", self.sema.b.type_name(record.ty));
                Err(self.sema.b.fail(self.ast[expr].span, message))
            }
            _ => Ok(typed),
        }
    }

    /// `found` is the meaning of the expression, if it is a path.
    fn named_type_or_value(
        &mut self,
        expr: ast::ExprId,
        found: Option<Found>,
    ) -> Result<Typed, ExprId> {
        if let Some(found) = found {
            return self
                .as_named_type(found)
                .ok_or_else(|| self.value_of(found));
        }
        let (element, lengths) = self.ast.subscripts(expr);
        let typed = match self.ast.as_path(element) {
            Some(ty) if matches!(self.ast[ty].kind, ast::TypeKind::Qualified(..)) => {
                Some(self.named_type(ty))
            }
            _ => self
                .find(element)
                .and_then(|found| self.as_named_type(found)),
        };
        let typed = typed.ok_or_else(|| self.expression(expr))?;
        if typed.keywords.contains(Keywords::REFERENCE) && !lengths.is_empty() {
            return Err(self
                .sema
                .b
                .fail(self.ast[expr].span, "an array cannot hold references"));
        }
        let ty =
            (lengths.iter()).rfold(typed.ty, |element, &length| self.array_of(element, length));
        Ok(Typed { ty, ..typed })
    }

    /// An argument as it is written. None after an error.
    fn written_argument(&mut self, expr: ast::ExprId) -> Option<Argument> {
        let found = self.find(expr);
        if let Some(Meaning::Template(template)) = found.map(|found| found.meaning) {
            return Some(Argument::Template(template));
        }
        let value = match self.named_type_or_value(expr, found) {
            Ok(typed) => return (typed.ty != TypeId::ERROR).then_some(Argument::Type(typed)),
            Err(value) => value,
        };
        let number = self.sema.b.unit.number(value);
        if number.is_none() && !self.sema.b.is_error(value) {
            let message = "a template's argument must be a type or a constant";
            self.sema.b.error(self.sema.b.span(value), message);
        }
        self.sema
            .restrict(|it| it.integer(value, "a template's argument"));
        Some(Argument::Value(number?.to_int()))
    }

    /// An argument of one of the source's templates. None after an error.
    pub(in crate::hlsl) fn template_argument(&mut self, expr: ast::ExprId) -> Option<Argument> {
        Some(match self.written_argument(expr)? {
            Argument::Type(typed) => typed.as_argument(),
            other => other,
        })
    }

    pub(in crate::hlsl) fn template_arguments(
        &mut self,
        written: List<ast::ExprId>,
    ) -> Option<Arguments> {
        let written = self.ast[written].iter();
        written.map(|&it| self.template_argument(it)).collect()
    }

    /// The arguments of a predeclared type or function, which need their members.
    pub(in crate::hlsl) fn arguments(&mut self, written: List<ast::ExprId>) -> Option<Arguments> {
        let written = self.ast[written].iter();
        let complete = |&expr: &ast::ExprId| {
            let argument = self.written_argument(expr)?;
            if let Argument::Type(typed) = argument {
                self.instantiate_if_needed(typed.ty, self.ast[expr].span);
            }
            Some(argument)
        };
        written.map(complete).collect()
    }

    /// The type, if a value can have it; else an error about `subject`.
    pub(in crate::hlsl) fn complete(&mut self, ty: TypeId, subject: Name) -> TypeId {
        let innermost = self.sema.b.unit.types.innermost(ty);
        let problem = match self.sema.facts.object(innermost) {
            _ if innermost == TypeId::VOID => "cannot be `void`".to_owned(),
            _ if innermost == TypeId::STRING => {
                "cannot hold a string; only a plain variable can".to_owned()
            }
            Some(Object::Record(id)) if self.sema.facts.records[id].depth.is_none() => format!(
                "is a `{}`, which is not yet defined",
                self.sema.b.type_name(innermost)
            ),
            _ => return ty,
        };
        self.sema.b.error(
            subject.span,
            format!("`{}` {problem}", self.sema.b.name(subject.symbol)),
        );
        TypeId::ERROR
    }

    /// The order that a member must state, if it holds a matrix.
    pub(in crate::hlsl) fn matrix_order(
        &mut self,
        ty: TypeId,
        keywords: Keywords,
        span: Span,
    ) -> Option<MatrixOrder> {
        self.sema
            .b
            .unit
            .types
            .innermost(ty)
            .is_matrix()
            .then(|| match keywords {
                _ if keywords.contains(Keywords::ROW_MAJOR) => MatrixOrder::Column,
                _ if keywords.contains(Keywords::COLUMN_MAJOR) => MatrixOrder::Row,
                _ => self.default_matrix_order(span),
            })
    }

    /// What `#pragma pack_matrix` says at `span`, or where the template around it is written.
    pub(in crate::hlsl) fn default_matrix_order(&mut self, span: Span) -> MatrixOrder {
        let of_template = self.names.contexts[self.here.context].template_matrix_order;
        of_template.unwrap_or_else(|| self.orders.at(span))
    }
}

fn with_keywords(mut typed: Typed, keywords: Keywords) -> Typed {
    if let Some((scalar, shape)) = typed
        .ty
        .numeric()
        .filter(|(scalar, _)| keywords.contains(Keywords::UNSIGNED) && scalar.is_integer())
    {
        let unsigned = if scalar.is_relaxed() {
            Scalar::Min16Uint
        } else {
            Scalar::integer(scalar.bits(), false)
        };
        typed.ty = TypeId::new(unsigned, shape);
    }
    if keywords.intersects(Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR) {
        typed.keywords -= Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR;
    }
    typed.keywords |= keywords - Keywords::UNSIGNED;
    typed
}

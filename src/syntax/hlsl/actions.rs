//! What the actions of HLSL's grammar need beyond those of GLSL's.

use std::cell::{Cell, RefCell};

use crate::{
    source::{List, Span, Symbol, SymbolMap},
    syntax::{
        ast::{
            Attribute, DeclarationId, DeclarationKind, Declarator, ExprId, ExprKind, Item, Name,
            Qualifier, StmtId, StmtKind, TypeId, TypeKind,
        },
        batches::{Stop, add_item},
        build::{Builder, Feedback, Open},
    },
};

/// What has been declared under a name anywhere, which is all that is known of `scope::name`.
#[derive(Clone, Copy, Default)]
pub struct Declared {
    pub as_type: bool,
    pub as_template: bool,
}

/// What the actions share with the token stream.
pub struct Context {
    pub feedback: Feedback,
    /// The parser stops after the first item that ends beyond this token.
    pub horizon: usize,
    pub declared: RefCell<SymbolMap<Declared>>,
    pub nameless: Symbol,
    /// Whether the next name to be declared is a template's.
    in_template: Cell<bool>,
}

impl Context {
    pub fn new(nameless: Symbol) -> Self {
        let (declared, in_template) = Default::default();
        Self {
            feedback: Feedback::default(),
            horizon: usize::MAX,
            declared,
            nameless,
            in_template,
        }
    }

    pub fn item(&self, builder: &mut Builder, declaration: DeclarationId) -> Result<(), Stop> {
        let end = self.feedback.position.get();
        add_item(builder.ast, Item { declaration, end }, self.horizon)
    }

    pub fn expect_template(&self) {
        self.in_template.set(true);
    }

    pub fn end_template(&self) {
        self.in_template.set(false);
    }

    pub fn declare(&self, builder: &Builder, name: Name, is_type: bool) -> Name {
        let is_template = self.in_template.take();
        if is_type || is_template {
            let mut declared = self.declared.borrow_mut();
            let known = declared.slot(name.symbol);
            known.as_type |= is_type;
            known.as_template |= is_template;
        }
        builder.declare(name.symbol, is_type);
        name
    }

    pub fn declare_path(&self, builder: &Builder, path: ExprId, is_type: bool) -> ExprId {
        match builder.ast[path].kind {
            ExprKind::Name(_) => {
                _ = self.declare(builder, builder.last_name(path, self.nameless), is_type)
            }
            _ => self.end_template(),
        }
        path
    }
}

/// The attributes and qualifiers that have been read before a declaration or a statement.
#[derive(Clone, Copy)]
pub struct Specifiers {
    pub attributes: Open,
    pub qualifiers: Open,
}

impl Builder<'_> {
    pub(super) fn specifiers(&mut self) -> Specifiers {
        Specifiers {
            attributes: self.open::<Attribute>(),
            qualifiers: self.open::<Qualifier>(),
        }
    }

    /// The declaration that templates and paths are wrapped around.
    fn innermost(&self, mut id: DeclarationId) -> DeclarationId {
        while let DeclarationKind::Template { declaration, .. }
        | DeclarationKind::Elsewhere { declaration, .. } = self.ast[id].kind
        {
            id = declaration;
        }
        id
    }

    pub(super) fn specified(&mut self, specifiers: Specifiers, id: DeclarationId) -> DeclarationId {
        let inner = self.innermost(id);
        let own = self.ast[inner];
        for index in 0..own.attributes.len() {
            self.push(specifiers.attributes, self.ast[own.attributes][index]);
        }
        for index in 0..own.qualifiers.len() {
            self.push(specifiers.qualifiers, self.ast[own.qualifiers][index]);
        }
        self.ast.declarations[inner].attributes = self.close(specifiers.attributes);
        self.ast.declarations[inner].qualifiers = self.close(specifiers.qualifiers);
        id
    }

    pub(super) fn specified_stmt(&mut self, specifiers: Specifiers, stmt: StmtId) -> StmtId {
        if let StmtKind::Declaration(declaration) = self.ast[stmt].kind {
            self.specified(specifiers, declaration);
            return stmt;
        }
        let qualifiers = self.close::<Qualifier>(specifiers.qualifiers);
        if let Some(first) = self.ast[qualifiers].first() {
            self.diagnostics.error(
                first.name.span,
                "expected a type and a name after this qualifier",
            );
        }
        let attributes = self.close(specifiers.attributes);
        self.attributed(stmt, attributes)
    }

    /// Enters the scope of a declaration that holds others.
    pub(super) fn enter_bounded(&mut self, span: Span) {
        self.enter_scope();
        let depth = self.feedback.type_names.borrow().depth();
        self.admits(depth.try_into().unwrap_or(u16::MAX), span);
    }

    /// Leaves a scope whose types may be named after it.
    pub(super) fn leave_namespace(&self) {
        self.feedback.type_names.borrow_mut().leave_keeping_types();
    }

    /// `end` is that of the whole statement.
    pub(super) fn scoped_stmt(&mut self, kind: StmtKind, span: Span, end: u32) -> StmtId {
        self.extent(Span::NONE, Span { end, ..span });
        self.leave_scope();
        self.stmt(kind, span)
    }

    pub(super) fn with_body(
        &mut self,
        function: DeclarationId,
        stmts: List<StmtId>,
        whole: Span,
    ) -> DeclarationId {
        self.leave_scope();
        let inner = self.innermost(function);
        if let DeclarationKind::Function {
            name, ref mut body, ..
        } = self.ast.declarations[inner].kind
        {
            *body = Some(stmts);
            self.extent(name.span, whole);
        }
        function
    }

    pub(super) fn bare(&mut self, kind: DeclarationKind, start: u32, end: u32) -> DeclarationId {
        self.declaration(List::EMPTY, kind, Span { start, end })
    }

    pub(super) fn namespace(
        &mut self,
        name: Name,
        members: List<DeclarationId>,
        end: u32,
    ) -> DeclarationId {
        self.extent(name.span, Span { end, ..name.span });
        let kind = DeclarationKind::Namespace {
            name: Some(name),
            members,
        };
        self.declaration(List::EMPTY, kind, name.span)
    }

    pub(super) fn variable(&mut self, ty: TypeId, declarator: Declarator) -> DeclarationId {
        let declarators = self.one(declarator);
        self.declaration(
            List::EMPTY,
            DeclarationKind::Variables { ty, declarators },
            declarator.name.span,
        )
    }

    /// A declaration of what `path` names.
    pub(super) fn declared_at(&mut self, path: ExprId, kind: DeclarationKind) -> DeclarationId {
        let span = self.span(path);
        let declaration = self.declaration(List::EMPTY, kind, span);
        match self.ast[path].kind {
            ExprKind::Type(path) => self.declaration(
                List::EMPTY,
                DeclarationKind::Elsewhere { path, declaration },
                span,
            ),
            _ => declaration,
        }
    }

    pub(super) fn path(
        &mut self,
        kind: TypeKind,
        arguments: Option<List<ExprId>>,
        start: u32,
        end: u32,
    ) -> ExprId {
        let span = Span { start, end };
        let ty = self.ty(kind, arguments, span);
        self.expr(ExprKind::Type(ty), span)
    }

    pub(super) fn path_type(&mut self, path: ExprId) -> TypeId {
        match self.ast[path].kind {
            ExprKind::Type(ty) => ty,
            ExprKind::Name(name) => self.ty(TypeKind::Named(name), None, self.span(path)),
            _ => self.ty(TypeKind::Any, None, self.span(path)),
        }
    }

    pub(super) fn last_name(&self, path: ExprId, nameless: Symbol) -> Name {
        self.ast.last_name(path).unwrap_or(Name {
            symbol: nameless,
            span: self.span(path),
        })
    }

    pub(super) fn dimensioned(&mut self, ty: TypeId, dimensions: List<ExprId>) -> TypeId {
        self.ast.types[ty].dimensions = dimensions;
        ty
    }

    /// A type where an expression could stand.
    pub(super) fn type_operand(&mut self, ty: TypeId, dimensions: List<ExprId>) -> ExprId {
        let ty = self.dimensioned(ty, dimensions);
        self.expr(ExprKind::Type(ty), self.ast[ty].span)
    }
}

//! Declarations.

mod bit_fields;
mod blocks;
mod bodies;
mod functions;
mod orders;
mod records;
mod resources;

mod splitting;
mod variables;

pub use blocks::Globals;
pub use functions::{Demand, Functions, Parameter, QuadUse};
pub use orders::MatrixOrders;
pub use variables::Declared;

use super::{
    Checker, Site,
    modifiers::{Keywords, Places},
    names::{ContextKind, DeclContextId, Meaning, OverloadSet, ROOT},
    types::Typed,
};
use crate::{
    source::{Lint, List, Span},
    syntax::ast::{self, DeclarationKind, Name, Node},
    tree::{ExprKind, MatrixOrder, StmtKind, TypeId},
};

impl Checker<'_, '_> {
    /// Declares what stands in a namespace, and checks the bodies in it that are not templates'.
    pub(super) fn declare_outside_functions(&mut self, id: ast::DeclarationId) {
        if !self.sema.b.session.diagnostics.is_full() {
            self.names.advance();
            self.declare(id);
            self.check_bodies_after(0);
        }
    }

    /// None if it leaves nothing to run where it stands.
    pub(super) fn declare_local(&mut self, id: ast::DeclarationId) -> Option<StmtKind> {
        let scheduled = self.functions.scheduled_count();
        let stmt = self.declare(id);
        self.mark_dependent_names(id);
        // The methods of a local struct can use the local types and constants around it.
        self.check_bodies_after(scheduled);
        stmt
    }

    /// Notes whether the types of the locals that a declaration has made are dependent.
    fn mark_dependent_names(&mut self, id: ast::DeclarationId) {
        let ast = self.ast;
        if let DeclarationKind::Variables { ty, declarators }
        | DeclarationKind::Alias { ty, declarators } = ast[id].kind
            && self.is_in_template()
        {
            let is_auto = (ast.unqualified_name(Node::Type(ty)))
                .is_some_and(|name| self.sema.b.name(name) == "auto");
            if is_auto || self.view().is_dependent(ast, Node::Type(ty)) {
                let names = ast[declarators].iter().map(|it| it.name.symbol);
                names.for_each(|name| self.names.mark_dependent(name));
            }
        }
    }

    pub(super) fn declare(&mut self, id: ast::DeclarationId) -> Option<StmtKind> {
        let declaration = &self.ast[id];
        match declaration.kind {
            DeclarationKind::Variables { ty, declarators } => {
                return self.declare_variables(declaration, ty, declarators, None);
            }
            DeclarationKind::Function { name, .. } if self.is_local() => {
                self.declare_local_prototype(id, name)
            }
            DeclarationKind::Function { .. } => self.declare_function(id, self.here.context),
            DeclarationKind::Block {
                name,
                members,
                semantics,
                ..
            } => {
                self.declare_block(declaration, name, members, semantics);
                self.expose_block_members(members);
            }
            DeclarationKind::Alias { ty, declarators } => {
                self.declare_aliases(declaration, ty, declarators)
            }
            DeclarationKind::Using { path, is_namespace } => self.declare_using(path, is_namespace),
            DeclarationKind::Namespace { name, members } => {
                self.declare_namespace(declaration, name, members)
            }
            DeclarationKind::Template {
                parameters,
                declaration,
            } => self.declare_template(parameters, declaration),
            DeclarationKind::Elsewhere { path, declaration } => {
                let owner = self.owner_of(path)?;
                let context = self.names.add_out_of_line_context(self.here.context, owner);
                self.within(Site::at(context), |this| {
                    this.define_member(declaration, owner)
                });
            }
            DeclarationKind::Conversion => {
                let message = "a conversion operator is never called: a cast converts the members";
                (self.sema.b.session.diagnostics).warn(Lint::Ignored, declaration.span, message);
            }
            DeclarationKind::Assertion(arguments) => self.assert(arguments, declaration.span),
            _ => {}
        }
        None
    }

    fn declare_namespace(
        &mut self,
        declaration: &ast::Declaration,
        name: Option<Name>,
        members: List<ast::DeclarationId>,
    ) {
        let (ast, context) = (self.ast, self.namespace(name));
        if self
            .keywords(declaration.qualifiers)
            .contains(Keywords::INLINE)
        {
            self.names.add_directive(self.here.context, context);
        }
        self.within(Site::at(context), |this| {
            (ast[members].iter()).for_each(|&member| this.declare_outside_functions(member))
        });
    }

    /// Up to HLSL 2021, the members of a `cbuffer` in a namespace can be named without it.
    fn expose_block_members(&mut self, members: List<ast::DeclarationId>) {
        if self.here.context == ROOT || self.sema.dialect.year > 2021 {
            return;
        }
        for &member in &self.ast[members] {
            if let DeclarationKind::Variables { declarators, .. } = self.ast[member].kind {
                for name in self.ast[declarators].iter().map(|it| it.name.symbol) {
                    if let Some((meaning, _)) = self.declared_here(name) {
                        self.names.set_fallback(name, meaning);
                    }
                }
            }
        }
    }

    /// The `a::b` of `a::b::c`, where `c` is being defined.
    fn owner_of(&mut self, path: ast::TypeId) -> Option<DeclContextId> {
        match self.ast[path].kind {
            ast::TypeKind::Scoped(scope, _) => self.find_context(scope),
            _ => {
                self.sema.b.error(
                    self.ast[path].span,
                    "a specialisation needs `template <>` before it",
                );
                None
            }
        }
    }

    /// Defines what `owner` has declared.
    pub(super) fn define_member(&mut self, id: ast::DeclarationId, owner: DeclContextId) {
        let (ast, declaration) = (self.ast, &self.ast[id]);
        match declaration.kind {
            DeclarationKind::Variables { ty, declarators } => ast[declarators]
                .iter()
                .for_each(|declarator| self.define_static(declaration, ty, declarator, owner)),
            _ => self.declare_function(id, owner),
        }
    }

    fn declare_aliases(
        &mut self,
        declaration: &ast::Declaration,
        ty: ast::TypeId,
        declarators: List<ast::Declarator>,
    ) {
        let (ast, mut modifiers) = (self.ast, self.modifiers(declaration, Places::all()));
        let mut typed = self.declared_type_lazily(ty, &mut modifiers);
        if self.sema.conventions.aliases_keep_pragma_order
            && self.sema.b.unit.types.innermost(typed.ty).is_matrix()
            && !typed
                .keywords
                .intersects(Keywords::ROW_MAJOR | Keywords::COLUMN_MAJOR)
            && !self.is_in_template()
        {
            typed.keywords |= match self.orders.stated_at(declaration.span) {
                Some(MatrixOrder::Column) => Keywords::ROW_MAJOR,
                Some(MatrixOrder::Row) => Keywords::COLUMN_MAJOR,
                None => Keywords::empty(),
            };
        }
        for declarator in &ast[declarators] {
            let ty = self.dimensioned(typed.ty, declarator.dimensions);
            let settings = self.attributes(declarator.semantics, Places::all());
            let settings = self.sema.settings.add(settings);
            self.bind(declarator.name, Meaning::Type(Typed { ty, ..typed }));
            if !settings.is_empty() {
                self.sema.b.note_side_effect(declarator.name.span);
                self.sema.facts.type_settings.insert(ty, settings);
            }
        }
    }

    fn declare_using(&mut self, path: ast::ExprId, is_namespace: bool) {
        if is_namespace {
            match self.find_context(Some(path)) {
                Some(used) if self.names.contexts[used].kind == ContextKind::Namespace => {
                    self.names.add_directive(self.here.context, used)
                }
                Some(_) => {
                    _ = self
                        .sema
                        .b
                        .error(self.ast[path].span, "this is not a namespace")
                }
                None => {}
            }
        } else if let Some(found) = self.find(path) {
            match (self.declared_here(found.name.symbol), found.meaning) {
                (_, Meaning::Functions(used)) => {
                    if self.sema.b.is_indexing() {
                        self.note_overloads(found.name, &[OverloadSet::whole(used)]);
                    }
                    let own = self.overload_key(self.here.context, found.name);

                    self.adopt_overloads(own, used);
                }
                (Some((earlier, _)), meaning) if earlier == meaning => {}
                (_, meaning) => self.bind(found.name, meaning),
            }
        }
    }

    fn assert(&mut self, arguments: List<ast::ExprId>, span: Span) {
        let ast = self.ast;
        let values: Vec<_> = ast[arguments]
            .iter()
            .map(|&argument| self.expression(argument))
            .collect();
        let Some(condition) = values
            .first()
            .map(|&condition| self.sema.implicit(condition, TypeId::BOOL))
        else {
            self.sema.b.error(span, "`static_assert` needs a condition");
            return;
        };
        let message = match (
            self.sema.b.unit.number(condition),
            values.get(1).map(|&text| self.sema.b.unit[text].kind),
        ) {
            _ if self.sema.b.is_error(condition) => return,
            (Some(holds), _) if holds.is_true() => return,
            (Some(_), Some(ExprKind::String(text))) => {
                format!("static assertion failed: {}", self.sema.b.name(text))
            }
            (Some(_), _) => "static assertion failed".to_owned(),
            (None, _) => "the condition of `static_assert` must be a constant".to_owned(),
        };
        self.sema.b.error(span, message);
    }
}

//! Declarations.

mod bit_fields;
mod blocks;
mod functions;
mod offsets;
mod orders;
mod records;
mod resources;
mod splitting;
mod variables;

pub use blocks::Globals;
pub use functions::{Demand, Functions, QuadUse};
pub use orders::MatrixOrders;
pub use variables::Declared;

use super::{
    Checker, Site,
    modifiers::{Keywords, Places},
    names::{DeclContextId, Meaning},
    types::Typed,
};
use crate::{
    source::{List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{ExprKind, StmtKind, TypeId},
};

impl Checker<'_> {
    /// Declares what stands in a namespace, and checks the bodies in it.
    pub(super) fn declare_outside_functions(&mut self, id: ast::DeclarationId) {
        if !self.b.session.diagnostics.is_full() {
            self.declare(id);
            self.check_bodies();
        }
    }

    /// None if it leaves nothing to run where it stands.
    pub(super) fn declare(&mut self, id: ast::DeclarationId) -> Option<StmtKind> {
        let (ast, declaration) = (self.ast, &self.ast[id]);
        match declaration.kind {
            DeclarationKind::Variables { ty, declarators } => {
                return self.declare_variables(declaration, ty, declarators, None);
            }
            DeclarationKind::Function { .. } => self.declare_function(id, self.here.context),
            DeclarationKind::Block {
                name,
                members,
                semantics,
                ..
            } => self.declare_block(declaration, name, members, semantics),
            DeclarationKind::Alias { ty, declarators } => {
                self.declare_aliases(declaration, ty, declarators)
            }
            DeclarationKind::Using { path, is_namespace } => self.declare_using(path, is_namespace),
            DeclarationKind::Namespace { name, members } => {
                let context = self.namespace(name);
                if self
                    .keywords(declaration.qualifiers)
                    .contains(Keywords::INLINE)
                    && context != self.here.context
                {
                    self.names.contexts[self.here.context]
                        .inherited
                        .push(context);
                }
                self.within(Site::at(context), |this| {
                    ast[members]
                        .iter()
                        .for_each(|&member| this.declare_outside_functions(member))
                });
            }
            DeclarationKind::Template {
                parameters,
                declaration,
            } => self.declare_template(parameters, declaration),
            DeclarationKind::Elsewhere { path, declaration } => {
                let owner = self.owner_of(path)?;
                self.within(Site::at(owner), |this| {
                    this.define_member(declaration, owner)
                });
            }
            DeclarationKind::Assertion(arguments) => self.assert(arguments, declaration.span),
            _ => {}
        }
        None
    }

    /// The `a::b` of `a::b::c`, where `c` is being defined.
    pub(super) fn owner_of(&mut self, path: ast::TypeId) -> Option<DeclContextId> {
        match self.ast[path].kind {
            ast::TypeKind::Scoped(scope, _) => self.find_space(scope),
            _ => {
                self.b.error(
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
            DeclarationKind::Template {
                parameters,
                declaration,
            } => self.define_member_template(parameters, declaration, owner),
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
        let typed = self.declared_type(ty, &mut modifiers);
        for declarator in &ast[declarators] {
            let ty = self.dimensioned(typed.ty, declarator.dimensions);
            let settings = self.attributes(declarator.semantics, Places::all());
            let settings = self.settings.add(settings);
            self.bind(declarator.name, Meaning::Type(Typed { ty, ..typed }));
            if !settings.is_empty() {
                self.facts.type_settings.insert(ty, settings);
            }
        }
    }

    fn declare_using(&mut self, path: ast::ExprId, is_namespace: bool) {
        if is_namespace {
            let used = self.find_space(Some(path));
            self.names.contexts[self.here.context]
                .inherited
                .extend(used);
        } else if let Some(found) = self.find(path) {
            match (self.declared_here(found.name.symbol), found.meaning) {
                (Some((Meaning::Functions(own), _)), Meaning::Functions(used)) => {
                    self.adopt_overloads(own, used)
                }
                (_, Meaning::Functions(used)) if !self.is_local() => {
                    let own = self.overload_key(self.here.context, found.name);
                    self.adopt_overloads(own, used);
                }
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
            .map(|&condition| self.implicit(condition, TypeId::BOOL))
        else {
            self.b.error(span, "`static_assert` needs a condition");
            return;
        };
        let message = match (
            self.b.unit.number(condition),
            values.get(1).map(|&text| self.b.unit[text].kind),
        ) {
            _ if self.b.is_error(condition) => return,
            (Some(holds), _) if holds.is_true() => return,
            (Some(_), Some(ExprKind::String(text))) => {
                format!("static assertion failed: {}", self.b.name(text))
            }
            (Some(_), _) => "static assertion failed".to_owned(),
            (None, _) => "the condition of `static_assert` must be a constant".to_owned(),
        };
        self.b.error(span, message);
    }

    /// A name that the source does not spell.
    pub(super) fn made_name(&mut self, text: &str, span: Span) -> Name {
        Name {
            symbol: self.intern(text),
            span,
        }
    }
}

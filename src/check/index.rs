//! Adds to the unit's [`NameIndex`]. A checker first asks [`Builder::is_indexing`], so that a compile
//! pays one branch.

use super::Builder;
use crate::{
    source::Span,
    syntax::ast::Name,
    tree::{
        ExprId, FunctionId,
        index::{Access, ContextId, Entity, NameIndex, Occurrence, Role},
    },
};

impl Builder<'_> {
    #[inline(always)]
    pub fn is_indexing(&self) -> bool {
        self.session.index.is_some()
    }

    pub fn index_mut(&mut self) -> &mut NameIndex {
        self.unit.index.get_or_insert_default()
    }

    /// `origin` is where it is first declared.
    pub fn note(&mut self, name: Name, role: Role, entity: Entity, origin: Span) {
        if !name.span.is_none() {
            self.index_mut().occurrences.push(Occurrence {
                name: name.symbol,
                span: name.span,
                origin: origin.start,
                entity,
                role,
            });
        }
    }

    /// A function is always declared before it is used.
    pub fn note_function(&mut self, name: Name, role: Role, function: FunctionId) {
        let known = self.index_mut().functions.entry(function);
        let origin = *known.or_insert(name.span);
        self.note(name, role, Entity::Function(function), origin);
    }

    pub fn note_intrinsic(&mut self, name: Name, arguments: &[ExprId], result: ExprId) {
        let call = (!self.is_error(result)).then(|| (self.list(arguments), result));
        self.note(name, Role::Use, Entity::Intrinsic(call), Span::NONE);
    }

    pub fn note_access(&mut self, object: ExprId, name: Name, context: Option<ContextId>) {
        let access = Access {
            at: name.span.start,
            object: self.ty(object),
            context,
        };
        self.index_mut().accesses.push(access);
    }
}

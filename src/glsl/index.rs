//! Records for an editor what GLSL's names refer to.

use super::{Binding, Checker, expr::calls::Callee};
use crate::{
    source::Span,
    syntax::ast::Name,
    tree::{
        ExprId, Type,
        index::{DeclContext, Entity, Role},
    },
};

impl Checker<'_, '_> {
    /// That of a declaration in the current scope.
    pub fn declaring_role(&self) -> Role {
        match self.scopes.is_global() {
            true => Role::Member(DeclContext::GLOBAL),
            false => Role::Local,
        }
    }

    #[cold]
    pub fn note_binding(&mut self, name: Name, role: Role, binding: Binding) {
        let (unit, types) = (&self.sema.b.unit, self.types());
        let (entity, origin) = match binding {
            Binding::Variable(variable) => (Entity::Variable(variable), unit[variable].span),
            Binding::Member(block, index) => {
                let Some(definition) = types.as_struct(unit[block].ty) else {
                    return;
                };
                let member = &definition.members[index as usize];
                (Entity::Field(member.ty, Some(block)), member.span)
            }
            Binding::Type(ty) => match types.get(ty) {
                Type::Struct(id) | Type::Reference(id) => (Entity::Type(ty), types[id].span),
                _ => return,
            },
            Binding::Function | Binding::Unknown => return,
        };
        self.sema.b.note(name, role, entity, origin);
    }

    /// With no callee, the call is of any of the overloads.
    #[cold]
    pub fn note_call(&mut self, name: Name, callee: Option<Callee>, call: (&[ExprId], ExprId)) {
        let own = self.overloads.named(name.symbol);
        match callee {
            Some(Callee::Function(function)) => {
                self.sema.b.note_function(name, Role::Use, function)
            }
            Some(Callee::Builtin(_)) => self.sema.b.note_intrinsic(name, call.0, call.1),
            None if own.is_empty() && !self.sema.function_rows(name).is_empty() => {
                (self.sema.b).note(name, Role::Use, Entity::Intrinsic(None), Span::NONE)
            }
            None => (own.iter()).for_each(|&it| self.sema.b.note_function(name, Role::Use, it)),
        }
    }
}

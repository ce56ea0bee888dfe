//! Records for an editor what HLSL's names refer to.

use super::{ContextKind, DeclContextId, Meaning, OverloadSet, lookup::Resolution};
use crate::{
    hlsl::{Checker, intrinsics, types::Generic},
    source::{Handle, Span},
    syntax::ast::Name,
    tree::{
        ExprId, FunctionId,
        index::{ContextId, DeclContext, Entity, Role},
    },
};

fn indexed(context: DeclContextId) -> ContextId {
    Handle::from_index(context.index())
}

impl Checker<'_, '_> {
    /// That of a declaration in `context`.
    pub(in crate::hlsl) fn role_in(&self, context: DeclContextId) -> Role {
        match self.names.contexts[context].kind {
            ContextKind::Function | ContextKind::TemplateParameters => Role::Local,
            _ => Role::Member(indexed(context)),
        }
    }

    #[cold]
    pub(in crate::hlsl) fn note_declaration(
        &mut self,
        context: DeclContextId,
        name: Name,
        meaning: Meaning,
    ) {
        self.note_meaning(name, self.role_in(context), meaning, name.span);
    }

    /// With nothing `found`, the name is predeclared or has been reported.
    #[cold]
    pub(super) fn note_use(&mut self, name: Name, meaning: Meaning, found: Option<&Resolution>) {
        let bound_at = found.and_then(|found| match self.names.contexts[found.context].kind {
            ContextKind::Function => Some(self.names.locals.get(name.symbol)?.span),
            _ => Some(self.names.own(found.context, name.symbol)?.1),
        });
        if found.is_some() || meaning != Meaning::Error {
            self.note_meaning(name, Role::Use, meaning, bound_at.unwrap_or(Span::NONE));
        }
    }

    /// `bound_at` may be a `using`, so what knows its own place is asked for that.
    pub(super) fn note_meaning(
        &mut self,
        name: Name,
        role: Role,
        meaning: Meaning,
        bound_at: Span,
    ) {
        let (unit, facts) = (&self.sema.b.unit, &self.sema.facts);
        let (entity, origin) = match meaning {
            Meaning::Variable(variable) => (Entity::Variable(variable), unit[variable].span),
            Meaning::BlockMember(block, index) => {
                let Some(definition) = unit.types.as_struct(unit[block].ty) else {
                    return;
                };
                let member = &definition.members[index as usize];
                (Entity::Field(member.ty, Some(block)), member.span)
            }
            Meaning::Field(record, index) => {
                let ty = facts.records[record].fields[index as usize].ty;
                (Entity::Field(ty, None), bound_at)
            }
            Meaning::Value(value) => (Entity::Value(value), bound_at),
            Meaning::Type(typed) => {
                // Inside an instance, the template's name is that of the struct.
                let own = (facts.instance(typed.ty).map(|it| it.template))
                    .filter(|&template| self.templates.name(template).symbol == name.symbol)
                    .map(|template| self.template_origin(template));
                let declared = (unit.types.as_struct(typed.ty))
                    .filter(|definition| definition.name == name.symbol)
                    .map(|definition| definition.span);
                (Entity::Type(typed.ty), own.or(declared).unwrap_or(bound_at))
            }
            Meaning::Namespace(context) => (Entity::Namespace(indexed(context)), bound_at),
            Meaning::Template(template) if self.templates.name(template).symbol == name.symbol => {
                (Entity::Template, self.template_origin(template))
            }
            Meaning::Generic(Generic::TypeOf) | Meaning::Unsupported(_) => return,
            Meaning::Template(_) | Meaning::Generic(_) => (Entity::Template, bound_at),
            Meaning::Intrinsic(..) => (Entity::Intrinsic(None), bound_at),
            // A method's call is noted when its overload is chosen.
            Meaning::Functions(_) => return,
            Meaning::Error | Meaning::Heap(_) => (Entity::Unknown, bound_at),
        };
        self.sema.b.note(name, role, entity, origin);
    }

    #[cold]
    pub(in crate::hlsl) fn note_function(&mut self, name: Name, role: Role, function: FunctionId) {
        match &self.functions[function].instance {
            Some(instance) => {
                let origin = self.template_origin(instance.template);
                (self.sema.b).note(name, role, Entity::Function(function), origin)
            }
            None => self.sema.b.note_function(name, role, function),
        }
    }

    /// A name that may mean any of these functions.
    #[cold]
    pub(in crate::hlsl) fn note_overloads(&mut self, name: Name, sets: &[OverloadSet]) {
        for &set in sets {
            for function in self.functions.overloads.named(set.key).to_vec() {
                self.note_function(name, Role::Use, function);
            }
            for template in self.templates.in_set(set) {
                let origin = self.template_origin(template);
                (self.sema.b).note(name, Role::Use, Entity::FunctionTemplate, origin);
            }
        }
    }

    #[cold]
    pub(in crate::hlsl) fn note_access(&mut self, object: ExprId, name: Name) {
        let (b, facts) = (&mut self.sema.b, &self.sema.facts);
        let ty = b.ty(object);
        let record = ty.numeric().is_none().then(|| facts.record(ty)).flatten();
        b.note_access(object, name, record.map(|it| indexed(it.context)));
        if record.is_none() && ty.numeric().is_none() && !b.index_mut().methods.contains_key(&ty) {
            let methods = intrinsics::methods_of(&self.sema, ty);
            self.sema.b.index_mut().methods.insert(ty, methods);
        }
    }

    /// With an error in its arguments, no overload will be chosen.
    #[cold]
    pub(in crate::hlsl) fn note_method_call(
        &mut self,
        object: ExprId,
        name: Name,
        has_error: bool,
    ) {
        self.note_access(object, name);
        if has_error
            && let Some(record) = self.sema.facts.record(self.sema.b.ty(object))
            && let Some(Meaning::Functions(key)) = self.names.member(record.context, name.symbol)
        {
            self.note_overloads(name, &[OverloadSet::whole(key)]);
        }
    }

    #[cold]
    pub(in crate::hlsl) fn note_contexts(&mut self) {
        let describe = |(id, context): (DeclContextId, &super::DeclContext)| {
            let bases = context.bases.iter().map(|base| base.context);
            let own = (context.record.map(|it| &self.sema.facts.records[it]))
                .filter(|record| record.context == id);
            DeclContext {
                parent: context.parent.map(indexed),
                imports: (bases.chain(context.directives.keys().copied()).map(indexed)).collect(),
                ty: own.map(|record| record.ty),
            }
        };
        let contexts = self.names.contexts.iter().map(describe).collect();
        self.sema.b.index_mut().contexts = contexts;
    }
}

//! Finds what a call is of: a function, a method, an operator, an intrinsic or a type.

use smallvec::SmallVec;

use super::overloads::Callee;
use crate::{
    hlsl::{
        Checker,
        intrinsics::Call,
        names::{Found, Meaning, OverloadSet, ROOT},
    },
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::{ExprId, TypeId},
};

pub(super) type Values = SmallVec<[ExprId; 6]>;

impl Checker<'_> {
    fn values(&mut self, written: List<ast::ExprId>) -> Values {
        let ast = self.ast;
        ast[written]
            .iter()
            .map(|&argument| self.expression(argument))
            .collect()
    }

    pub(super) fn call(
        &mut self,
        callee: ast::ExprId,
        written: List<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        let method = match self.ast[callee].kind {
            ast::ExprKind::Member(object, name) => Some((object, name, None)),
            ast::ExprKind::Type(ty)
                if let ast::TypeKind::Method(object, name) = self.ast[ty].kind =>
            {
                Some((object, name, self.ast[ty].arguments))
            }
            _ => None,
        };
        if let Some((object, name, template)) = method {
            let (object, arguments) = (self.expression(object), self.values(written));
            return self.call_method(
                object,
                &Call {
                    name,
                    template,
                    arguments: &arguments,
                    span,
                },
            );
        }
        let Some(name) = self.ast.last_name(callee) else {
            let (object, arguments) = (self.expression(callee), self.values(written));
            return self.call_object(object, &arguments, span);
        };
        if self.b.name(name.symbol) == "sizeof" {
            return self.size_of(written, span);
        }
        if self.defines_numbered_type(name) {
            return self.b.int(0, span);
        }
        self.call_path(callee, name, written, span)
    }

    /// A call of what a name or a path stands for.
    fn call_path(
        &mut self,
        path: ast::ExprId,
        name: Name,
        written: List<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        let arguments = self.values(written);
        let (kind, template) = match self.ast.as_path(path) {
            Some(path) => (self.ast[path].kind, self.ast[path].arguments),
            None => (ast::TypeKind::Named(name.symbol), None),
        };
        let Some((qualifier, resolutions)) = self.look_up_path(kind, name.symbol) else {
            return self.b.poison(span);
        };
        let call = Call {
            name,
            template,
            arguments: &arguments,
            span,
        };
        if let Some(mut sets) = self.overload_sets(&resolutions) {
            if qualifier.is_none() {
                self.add_associated_sets(&mut sets, &resolutions, name.symbol, written, &arguments);
            }
            if !sets.is_empty() {
                let callee = match qualifier {
                    Some(context) if context != ROOT => Callee::Qualified,
                    _ => Callee::Unqualified,
                };
                return self.call_overloads(&sets, callee, &call);
            }
        }
        let meaning = self.resolved(qualifier, name, &resolutions);
        let found = self.with_arguments(Found {
            meaning,
            name,
            arguments: template,
        });
        match found.meaning {
            _ if self.has_error(&arguments) => self.b.poison(span),
            Meaning::Intrinsic(intrinsic, symbol, needs) => self.call_intrinsic(
                intrinsic,
                needs,
                &Call {
                    name: Name {
                        symbol,
                        ..call.name
                    },
                    ..call
                },
            ),
            _ => match self.as_type(found) {
                Some(typed) => self.constructor(typed.ty, &arguments, span),
                None => self.call_variable(found, &call),
            },
        }
    }

    fn call_variable(&mut self, found: Found, call: &Call) -> ExprId {
        let object = self.value_of(found);
        match self
            .predeclared(found.name)
            .filter(|_| self.conventions.intrinsics_show_through_variables)
            .filter(|_| self.facts.record(self.b.ty(object)).is_none())
        {
            Some(Meaning::Intrinsic(intrinsic, _, needs)) => {
                self.call_intrinsic(intrinsic, needs, call)
            }
            _ => self.call_object(object, call.arguments, call.span),
        }
    }

    fn call_object(&mut self, object: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        self.overloaded("()", object, arguments, span)
            .unwrap_or_else(|| match self.b.ty(object) {
                TypeId::ERROR => object,
                ty => self.b.fail(
                    self.b.span(object),
                    format!(
                        "this is a `{}`, which cannot be called",
                        self.b.type_name(ty)
                    ),
                ),
            })
    }

    fn call_method(&mut self, object: ExprId, call: &Call) -> ExprId {
        if self.b.is_error(object) || self.has_error(call.arguments) {
            return self.b.poison(call.span);
        }
        let Some(record) = self.facts.record(self.b.ty(object)) else {
            return self.call_object_method(object, call);
        };
        match self.find_in(record.context, call.name) {
            Meaning::Functions(key) => {
                self.call_overloads(&[OverloadSet::whole(key)], Callee::Method(object), call)
            }
            Meaning::Error => self.b.poison(call.span),
            _ => {
                let member = self.member(object, call.name);
                self.call_object(member, call.arguments, call.span)
            }
        }
    }

    /// The call of `operator…`, if `object` is of a struct that has one.
    pub(super) fn overloaded(
        &mut self,
        operator: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let ty = Some(self.b.ty(object)).filter(|ty| ty.numeric().is_none())?;
        let context = self.facts.record(ty)?.context;
        let symbol = self.b.session.names.find(&format!("operator{operator}"))?;
        let (callee, arguments, meaning) = match self.names.member(context, symbol) {
            Some(method) => (Callee::Method(object), Values::from(arguments), method),
            None => (
                Callee::Qualified,
                [object].iter().chain(arguments).copied().collect(),
                self.lookup(symbol)?,
            ),
        };
        let Meaning::Functions(key) = meaning else {
            return None;
        };
        Some(self.call_overloads(
            &[OverloadSet::whole(key)],
            callee,
            &Call {
                name: Name { symbol, span },
                template: None,
                arguments: &arguments,
                span,
            },
        ))
    }
}

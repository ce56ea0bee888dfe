//! Finds what a call is of: a function, a method, an operator, an intrinsic or a type.

use smallvec::SmallVec;

use super::overloads::Callee;
use crate::{
    builtins::NeedsId,
    hlsl::{
        Checker,
        intrinsics::{Call, Intrinsic, Intrinsics},
        names::{Found, Meaning, OverloadSet, ROOT},
    },
    source::{List, Span},
    syntax::ast::{self, Name},
    tree::{
        ExprId, MatrixOrder, Opaque, Packing, Shape, Type, TypeId,
        layout::{Layout, Measurer},
    },
};

pub(super) type Values = SmallVec<[ExprId; 6]>;

impl Checker<'_, '_> {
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
        if self.sema.b.name(name.symbol) == "sizeof" {
            return self.size_of(written, span);
        }
        if self.defines_numbered_type(name) {
            return self.sema.b.int(0, span);
        }
        if matches!(self.ast[callee].kind, ast::ExprKind::Name(_))
            && self
                .names
                .being_initialised
                .is_some_and(|it| it.0 == name.symbol)
        {
            self.sema.restrict(|it| it.hidden_function(name));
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
            return self.sema.b.poison(span);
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
            _ if self.sema.has_error(&arguments) => self.sema.b.poison(span),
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
                Some(typed) => self.sema.constructor(typed.ty, &arguments, span),
                None => self.call_variable(found, &call),
            },
        }
    }

    pub(super) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        needs: NeedsId,
        call: &Call,
    ) -> ExprId {
        self.expand(call, intrinsic == Intrinsic::TraceRay, |it| {
            it.call(intrinsic, needs, call)
        })
    }

    /// An expansion looks nothing up, so the types that it needs are resolved for it.
    fn expand(
        &mut self,
        call: &Call,
        takes_ray: bool,
        expansion: impl FnOnce(&mut Intrinsics) -> ExprId,
    ) -> ExprId {
        if takes_ray {
            self.declare_ray_desc();
        }
        let template_arguments = match call.template.map(|written| self.arguments(written)) {
            Some(None) => return self.sema.b.poison(call.span),
            arguments => arguments.flatten(),
        };
        let result = expansion(&mut Intrinsics {
            template_arguments,
            ..self.intrinsics()
        });
        if self.sema.b.is_indexing() && !self.sema.b.is_error(result) {
            (self.sema.b).note_intrinsic(call.name, call.arguments, result);
        }
        result
    }

    fn call_variable(&mut self, found: Found, call: &Call) -> ExprId {
        let object = self.value_of(found);
        match self
            .predeclared(found.name)
            .filter(|_| self.sema.conventions.intrinsics_show_through_variables)
            .filter(|_| self.sema.facts.record(self.sema.b.ty(object)).is_none())
        {
            Some(Meaning::Intrinsic(intrinsic, _, needs)) => {
                self.call_intrinsic(intrinsic, needs, call)
            }
            _ => self.call_object(object, call.arguments, call.span),
        }
    }

    fn call_object(&mut self, object: ExprId, arguments: &[ExprId], span: Span) -> ExprId {
        self.overloaded("()", object, arguments, span)
            .unwrap_or_else(|| match self.sema.b.ty(object) {
                TypeId::ERROR => object,
                ty => self.sema.b.fail(
                    self.sema.b.span(object),
                    format!(
                        "this is a `{}`, which cannot be called",
                        self.sema.b.type_name(ty)
                    ),
                ),
            })
    }

    fn call_method(&mut self, object: ExprId, call: &Call) -> ExprId {
        let has_error = self.sema.b.is_error(object) || self.sema.has_error(call.arguments);
        if self.sema.b.is_indexing() {
            self.note_method_call(object, call.name, has_error);
        }
        if has_error {
            return self.sema.b.poison(call.span);
        }
        let Some(record) = self.sema.facts.record(self.sema.b.ty(object)) else {
            let ty = self.sema.b.unit.types.get(self.sema.b.ty(object));
            let takes_ray = matches!(ty, Type::Opaque(Opaque::FlaggedRayQuery(_)));
            return self.expand(call, takes_ray, |it| it.call_method(object, call));
        };
        match self.find_in(record.context, call.name) {
            Meaning::Functions(key) => {
                self.call_overloads(&[OverloadSet::whole(key)], Callee::Method(object), call)
            }
            Meaning::Error => self.sema.b.poison(call.span),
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
        let ty = Some(self.sema.b.ty(object)).filter(|ty| ty.numeric().is_none())?;
        let context = self.sema.facts.record(ty)?.context;
        let symbol = self
            .sema
            .b
            .session
            .names
            .find(&format!("operator{operator}"))?;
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

    fn size_of(&mut self, written: List<ast::ExprId>, span: Span) -> ExprId {
        let &[operand] = &self.ast[written] else {
            return self.sema.b.fail(span, "`sizeof` takes one type or value");
        };
        let ty = self
            .unevaluated(|this| this.type_or_value(operand))
            .map_or_else(|value| self.sema.b.ty(value), |typed| typed.ty);
        let ty = self.sema.facts.contents(ty).unwrap_or(ty);
        let is_unsized = |part| {
            matches!(
                part,
                Type::Void
                    | Type::String
                    | Type::Opaque(_)
                    | Type::Array(_, crate::tree::Length::Implicit)
            )
        };
        match ty {
            TypeId::ERROR => self.sema.b.poison(span),
            _ if self.sema.b.unit.types.contains_resource(ty)
                || self.sema.b.unit.types.contains(ty, is_unsized) =>
            {
                self.sema
                    .b
                    .fail(span, format!("`{}` has no size", self.sema.b.type_name(ty)))
            }
            _ => {
                let types = &self.sema.b.unit.types;
                let (packing, order) = (Packing::SizeOf, MatrixOrder::Row);
                let size = Measurer::new(types)
                    .footprint(ty, Layout { packing, order })
                    .size;
                let is_short = self.sema.conventions.lone_minimum_precision_is_short
                    && matches!(types.innermost(ty).numeric(), Some((scalar, Shape::Scalar)) if scalar.is_relaxed());
                self.sema.b.uint(size as u32 >> u32::from(is_short), span)
            }
        }
    }
}

//! Checks the bodies of functions, each when its turn comes.
//!
//! A plain function's turn is at the end of the declaration that holds it, so that a method sees
//! the whole of its struct. A template's is at the end of the source, as in DXC, and only if
//! something calls it.

use super::Functions;
use crate::{
    check::statements,
    hlsl::{
        Checker, Site, flow,
        names::{ContextKind, Meaning},
        templates::Subject,
    },
    source::{Lint, List, Span},
    syntax::ast::{self, DeclarationKind, Name},
    tree::{Body, ExprId, Flags, FunctionId, Item, StmtId, TypeId},
};

impl Functions {
    pub(super) fn scheduled_count(&self) -> usize {
        self.scheduled.len()
    }
}

impl Checker<'_, '_> {
    /// Hears of a definition of the function.
    pub(in crate::hlsl) fn schedule_body(&mut self, function: FunctionId) {
        let is_in_local_struct = self.here.function.is_some();
        if !self.is_in_template() || is_in_local_struct {
            self.functions.scheduled.push(function);
        }
    }

    /// Hears of a call of the function.
    pub(in crate::hlsl) fn mark_used(&mut self, function: FunctionId, span: Span) {
        if self.functions[function].has_auto_result() {
            return self.check_body_for_result(function, span);
        }
        self.instantiate_signature_types(function, span);
        let facts = &mut self.functions[function];
        if self.here.is_evaluated
            && self.names.contexts[facts.context].is_in_template()
            && !std::mem::replace(&mut facts.is_requested, true)
        {
            let frame = self.add_frame(Subject::Body(function), span);
            self.functions.requested.push_back((function, frame));
        }
    }

    /// The body of a function with an `auto` result cannot wait, since it gives a call its type.
    fn check_body_for_result(&mut self, function: FunctionId, span: Span) {
        if self.functions[function].pending.is_some() {
            let frame = self.add_frame(Subject::Body(function), span);
            self.outside_sfinae(|this| {
                this.in_frame(frame, |this| this.check_pending_body(function))
            });
        }
        if !self.functions[function].is_defined || self.functions[function].is_deducing {
            let name = self.sema.b.name(self.sema.b.unit[function].name);
            let message = format!("`{name}` is called before its `auto` result is known");
            self.sema.b.error(span, message);
        }
    }

    /// The first `return` gives an `auto` result its type, and the others must agree.
    pub(in crate::hlsl) fn deduce_result(&mut self, function: FunctionId, value: ExprId) -> ExprId {
        let value = self.sema.typed(value);
        let (earlier, ty) = (self.sema.b.unit[function].result, self.sema.b.ty(value));
        if std::mem::take(&mut self.functions[function].is_deducing) {
            self.sema.b.unit[function].result = ty;
        } else if ty != earlier && ![ty, earlier].contains(&TypeId::ERROR) {
            let [ty, earlier] = [ty, earlier].map(|ty| self.sema.b.type_name(ty));
            let message = format!("this is a `{ty}`, and an earlier `return` gives a `{earlier}`");
            return self.sema.b.fail(self.sema.b.span(value), message);
        }
        value
    }

    /// A signature only names its structs; a call and a body need their members.
    fn instantiate_signature_types(&mut self, function: FunctionId, span: Span) {
        self.instantiate_if_needed(self.sema.b.unit[function].result, span);
        for index in 0..self.sema.b.unit[function].parameters.len() {
            let parameter = self.sema.b.unit[function].parameters[index];
            let ty = self.sema.b.unit[parameter].ty;
            self.instantiate_if_needed(ty, span);
            // `const` does not keep a shader from writing through a resource.
            if self.sema.b.unit[parameter].qualifiers.has(Flags::IMMUTABLE)
                && self.sema.b.unit.types.contains_resource(ty)
            {
                self.sema.b.unit[parameter].qualifiers.flags -= Flags::IMMUTABLE;
            }
        }
    }

    /// Checks the scheduled bodies but for the first `count`.
    pub(super) fn check_bodies_after(&mut self, count: usize) {
        let end = self.functions.scheduled.len();
        for index in count..end {
            self.check_pending_body(self.functions.scheduled[index]);
        }
        self.functions.scheduled.truncate(count);
    }

    pub(in crate::hlsl) fn instantiate_requested_bodies(&mut self) {
        while let Some((function, frame)) = self.functions.requested.pop_front()
            && !self.sema.b.session.diagnostics.is_full()
        {
            // An explicit specialisation may have taken its place.
            if self.names.contexts[self.functions[function].context].is_in_template() {
                self.in_frame(frame, |this| {
                    this.adopt_definition(function);
                    this.check_pending_body(function);
                });
            }
        }
    }

    fn check_pending_body(&mut self, function: FunctionId) {
        let facts = &mut self.functions[function];
        let Some(DeclarationKind::Function {
            parameters,
            body: Some(body),
            ..
        }) = facts.pending.take().map(|it| self.ast[it].kind)
        else {
            return;
        };
        let context = (self.names).add_context(ContextKind::Function, facts.context, None);
        let site = Site {
            function: Some(function),
            this: facts
                .has_this
                .then(|| self.sema.b.unit[function].parameters[0]),
            ..Site::at(context)
        };
        self.instantiate_signature_types(function, self.sema.b.unit[function].span);
        self.within(site, |this| {
            this.names.enter_block(context);
            this.bind_function_parameters(function, parameters);
            let has_own_scope = this.sema.conventions.locals_hide_their_heads;
            if has_own_scope {
                this.names.enter_block(context);
            }
            let is_auto = this.functions[function].has_auto_result();
            this.functions[function].is_deducing = is_auto;
            let result = if is_auto {
                TypeId::ERROR
            } else {
                this.sema.b.unit[function].result
            };
            let (ast, earlier) = (this.ast, this.stray_indices.len());
            let body = statements::body(this, ast, body, result);
            this.sema.b.unit[function].body = Body::Statements(body);
            this.report_stray_indices(earlier, body);
            this.warn_if_result_is_missing(function, body);
            if has_own_scope {
                this.names.leave_block(context);
            }
            this.names.leave_block(context);
        });
        self.functions[function].is_deducing = false;
        self.sema.b.unit.items.push(Item::Function(function));
    }

    fn warn_if_result_is_missing(&mut self, function: FunctionId, body: List<StmtId>) {
        let unit = &self.sema.b.unit;
        let (name, span) = (unit[function].name, unit[function].span);
        // A statement that has an error may have been a `return`.
        if unit[function].result != TypeId::VOID
            && flow::follow(unit, body, drop)
            && !self.sema.b.session.diagnostics.has_errors()
        {
            let name = self.sema.b.name(name);
            let message = format!("`{name}` can end without returning a value");
            (self.sema.b.session.diagnostics).warn(Lint::MissingReturn, span, message);
        }
    }

    fn bind_function_parameters(
        &mut self,
        function: FunctionId,
        written: List<ast::DeclarationId>,
    ) {
        for index in 0..self.sema.b.unit[function].parameters.len() {
            let variable = self.sema.b.unit[function].parameters[index];
            let name = Name {
                symbol: self.sema.b.unit[variable].name,
                span: self.sema.b.unit[variable].span,
            };
            self.complete(self.sema.b.unit[variable].ty, name);
            self.bind(name, Meaning::Variable(variable));
        }
        if let Some(this) = self.here.this.filter(|_| self.is_in_template()) {
            self.names.mark_dependent(self.sema.b.unit[this].name);
        }
        for &parameter in &self.ast[written] {
            self.mark_dependent_names(parameter);
        }
    }
}

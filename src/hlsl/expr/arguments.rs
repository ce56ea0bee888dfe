//! Passes arguments, which are copied in and out.

use super::calls::Values;
use crate::{
    hlsl::{Checker, modifiers::Keywords, sema::Steps},
    source::Span,
    tree::{Body, ExprId, ExprKind, Flags, FunctionId, Storage, VariableId},
};

/// One parameter of one call.
struct Passing {
    function: FunctionId,
    variable: VariableId,
    is_out: bool,
    span: Span,
}

impl Checker<'_, '_> {
    /// A call whose arguments are known to fit.
    pub(in crate::hlsl) fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        self.mark_used(function, span);
        let (mut before, mut copies_back, mut passed) =
            (Steps::default(), Vec::new(), Values::new());
        if self.functions[function].has_this {
            let this = self.object_for(function, object, span, &mut before);
            passed.push(this);
        }

        for index in 0..self.functions[function].parameters.len() {
            let facts = self.functions[function].parameters[index];
            let Some(argument) = arguments.get(index).copied().or(facts.default) else {
                break;
            };
            if let Some(demand) = facts.demand.filter(|_| index >= arguments.len()) {
                self.functions.demand(self.here, demand.stages, demand.name);
            }
            let variable = self.sema.b.unit[function].parameters[passed.len()];
            let is_out = facts.modifiers.has(Keywords::OUT);
            let passing = Passing {
                function,
                variable,
                is_out,
                span,
            };
            passed.push(self.pass_argument(argument, passing, &mut before, &mut copies_back));
        }
        if self.here.is_evaluated {
            self.sema.b.note_call(self.here.function, function, span);
        }
        let arguments = self.sema.b.list(&passed);
        let call = self.sema.b.node(
            ExprKind::Call {
                function,
                arguments,
            },
            self.sema.b.unit[function].result,
            span,
        );
        self.sema.copying_back(before, call, copies_back)
    }

    /// What the call takes for an argument: its value, its place, or a temporary to copy back.
    fn pass_argument(
        &mut self,
        argument: ExprId,
        passing: Passing,
        before: &mut Steps,
        copies_back: &mut Vec<[ExprId; 2]>,
    ) -> ExprId {
        let Passing {
            function,
            variable,
            is_out,
            span,
        } = passing;
        let parameter = &self.sema.b.unit[variable];
        let (ty, storage, is_literal) = (
            parameter.ty,
            parameter.qualifiers.storage,
            parameter.qualifiers.has(Flags::LITERAL),
        );
        let argument = if is_out {
            let whole = self.sema.settled(argument, before);
            self.sema.as_base(whole, ty).unwrap_or(whole)
        } else {
            argument
        };
        let is_inline = matches!(self.sema.b.unit[function].body, Body::Instruction { .. });
        match storage {
            Storage::ParameterIn => match self.sema.implicit(argument, ty) {
                value if is_literal && self.sema.b.unit.constant(value).is_none() => {
                    self.sema.b.fail(
                        self.sema.b.span(argument),
                        "a `vk::ext_literal` parameter takes a constant",
                    )
                }
                value => value,
            },
            Storage::ParameterReference if is_inline && !self.sema.is_place(argument) => {
                self.sema.b.fail(
                    self.sema.b.span(argument),
                    "a `vk::ext_reference` parameter takes a variable",
                )
            }
            Storage::ParameterReference
                if (is_inline || self.sema.b.ty(argument) == ty)
                    && self.sema.is_place(argument) =>
            {
                argument
            }
            _ if !is_out => self.sema.implicit(argument, ty),
            // A global resource can be given for `inout`, and stays what it is.
            _ if self.sema.b.unit.types.contains_resource(ty)
                && self.sema.b.obstacle_to_writing(argument).is_some() =>
            {
                let (value, temporary) =
                    (self.sema.implicit(argument, ty), self.sema.unset(ty, span));
                before.assign(&mut self.sema.b, temporary, value);
                temporary
            }
            _ if self.is_unchecked_argument(function, argument) => argument,
            _ if !self.sema.require_writable(argument, &self.wiring) => self.sema.b.poison(span),
            Storage::ParameterOut | Storage::ParameterInOut
                if self.sema.is_copied_plainly(argument, ty) =>
            {
                argument
            }
            _ => self.sema.stand_in(
                argument,
                ty,
                storage != Storage::ParameterOut,
                before,
                copies_back,
            ),
        }
    }

    /// DXC does not check that a method's `out` argument can be written. In `decltype` anything
    /// will do, and a `const` parameter or local becomes writable.
    fn is_unchecked_argument(&mut self, function: FunctionId, argument: ExprId) -> bool {
        let is_method = self.names.contexts[self.functions[function].context]
            .record
            .is_some();
        if is_method
            && self.here.is_evaluated
            && let Some(root) = self.sema.b.unit.root_variable(argument)
        {
            let qualifiers = &mut self.sema.b.unit[root].qualifiers;
            if matches!(qualifiers.storage, Storage::Local | Storage::ParameterIn) {
                qualifiers.flags -= Flags::IMMUTABLE;
            }
        }
        is_method && !self.here.is_evaluated
    }

    /// What is passed as `this`: the object itself, unless it cannot be written to directly.
    fn object_for(
        &mut self,
        method: FunctionId,
        object: Option<ExprId>,
        span: Span,
        before: &mut Steps,
    ) -> ExprId {
        let ty = self.sema.b.unit[self.sema.b.unit[method].parameters[0]].ty;
        let Some(object) = object
            .or_else(|| self.this(span))
            .and_then(|object| self.sema.as_base(object, ty))
        else {
            return self.sema.b.fail(
                span,
                format!(
                    "`{}` is a method, which needs an object",
                    self.sema.b.name(self.sema.b.unit[method].name)
                ),
            );
        };
        if self.sema.b.ty(object) == ty && self.sema.b.obstacle_to_writing(object).is_none() {
            return object;
        }
        let (value, temporary) = (self.sema.plain(object), self.sema.unset(ty, span));
        before.assign(&mut self.sema.b, temporary, value);
        temporary
    }
}

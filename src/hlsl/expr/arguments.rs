//! Passes arguments, which are copied in and out.

use super::{Steps, calls::Values};
use crate::{
    hlsl::{Checker, modifiers::Keywords},
    source::Span,
    tree::{Body, ExprId, ExprKind, Flags, FunctionId, Storage, TypeId},
};

impl Checker<'_> {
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
            let this = self.object_for(function, object, span, &mut before, &mut copies_back);
            passed.push(this);
        }

        for index in 0..self.functions[function].parameters.len() {
            let facts = self.functions[function].parameters[index];
            let Some(argument) = arguments.get(index).copied().or(facts.default) else {
                break;
            };
            if let Some(demand) = facts.demand.filter(|_| index >= arguments.len()) {
                self.demand_for(demand.stages, demand.name);
            }
            let variable = self.b.unit[function].parameters[passed.len()];
            let parameter = &self.b.unit[variable];
            let (ty, storage, is_literal) = (
                parameter.ty,
                parameter.qualifiers.storage,
                parameter.qualifiers.has(Flags::LITERAL),
            );
            let argument = if facts.modifiers.has(Keywords::OUT) {
                let whole = self.settled(argument, &mut before);
                self.as_base(whole, ty).unwrap_or(whole)
            } else {
                argument
            };
            // The callee's own writes go to the outputs, since a copy would undo those of other threads.
            if storage.writes_to_caller()
                && self.b.ty(argument) == ty
                && self
                    .wiring
                    .hand_on_mesh_output(&self.b.unit, argument, variable)
            {
                passed.push(argument);
                continue;
            }
            let is_inline = matches!(self.b.unit[function].body, Body::Instruction { .. });
            passed.push(match storage {
                Storage::ParameterIn => match self.implicit(argument, ty) {
                    value if is_literal && self.b.unit.constant(value).is_none() => self.b.fail(
                        self.b.span(argument),
                        "a `vk::ext_literal` parameter takes a constant",
                    ),
                    value => value,
                },
                Storage::ParameterReference if is_inline && !self.is_place(argument) => {
                    self.b.fail(
                        self.b.span(argument),
                        "a `vk::ext_reference` parameter takes a variable",
                    )
                }
                Storage::ParameterReference
                    if (is_inline || self.b.ty(argument) == ty) && self.is_place(argument) =>
                {
                    argument
                }
                _ if !facts.modifiers.has(Keywords::OUT) => self.implicit(argument, ty),
                // A global resource can be given for `inout`, and stays what it is.
                _ if self.b.unit.types.contains_resource(ty)
                    && self.b.obstacle_to_writing(argument).is_some() =>
                {
                    let (value, temporary) = (self.implicit(argument, ty), self.unset(ty, span));
                    before.assign(&mut self.b, temporary, value);
                    temporary
                }
                _ if self.is_unchecked_argument(function, argument) => argument,
                _ if !self.require_writable(argument) => self.b.poison(span),
                Storage::ParameterOut | Storage::ParameterInOut
                    if self.is_copied_plainly(argument, ty) =>
                {
                    argument
                }
                _ => self.stand_in(
                    argument,
                    ty,
                    storage != Storage::ParameterOut,
                    &mut before,
                    &mut copies_back,
                ),
            });
        }
        if self.here.is_evaluated {
            self.b.note_call(self.here.function, function, span);
        }
        let arguments = self.b.list(&passed);
        let call = self.b.node(
            ExprKind::Call {
                function,
                arguments,
            },
            self.b.unit[function].result,
            span,
        );
        self.copying_back(before, call, copies_back)
    }

    /// DXC does not check that a method's `out` argument can be written. In `decltype` anything
    /// will do, and a `const` parameter or local becomes writable.
    fn is_unchecked_argument(&mut self, function: FunctionId, argument: ExprId) -> bool {
        let is_method = self.names.contexts[self.functions[function].context]
            .record
            .is_some();
        if is_method
            && self.here.is_evaluated
            && let Some(root) = self.b.unit.root_variable(argument)
        {
            let qualifiers = &mut self.b.unit[root].qualifiers;
            if matches!(qualifiers.storage, Storage::Local | Storage::ParameterIn) {
                qualifiers.flags -= Flags::IMMUTABLE;
            }
        }
        is_method && !self.here.is_evaluated
    }

    fn is_place(&self, value: ExprId) -> bool {
        let unit = &self.b.unit;
        unit.access_path(value).all(|part| match unit[part].kind {
            ExprKind::Variable(variable) => unit[variable].qualifiers.storage != Storage::Constant,
            ExprKind::Swizzle { .. } => false,
            kind => matches!(
                kind,
                ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Deref(_)
            ),
        })
    }

    /// Whether the tree's own copying of an `out` argument will do.
    pub(in crate::hlsl) fn is_copied_plainly(&self, argument: ExprId, parameter: TypeId) -> bool {
        let ty = self.b.ty(argument);
        (ty == parameter || ty.shape().is_some() && ty.shape() == parameter.shape())
            && self.container(argument).is_none()
            && !self.wiring.is_mesh_output(&self.b.unit, argument)
    }

    /// A temporary to pass for `argument`, which gets its value after the call.
    pub(in crate::hlsl) fn stand_in(
        &mut self,
        argument: ExprId,
        ty: TypeId,
        is_read: bool,
        before: &mut Steps,
        copies_back: &mut Vec<[ExprId; 2]>,
    ) -> ExprId {
        let (target, temporary) = (
            self.pin_target(argument, before),
            self.unset(ty, self.b.span(argument)),
        );
        if is_read {
            let value = self.implicit(target, ty);
            before.assign(&mut self.b, temporary, value);
        }
        copies_back.push([target, temporary]);
        temporary
    }

    pub(in crate::hlsl) fn copying_back(
        &mut self,
        mut steps: Steps,
        call: ExprId,
        copies_back: Vec<[ExprId; 2]>,
    ) -> ExprId {
        if copies_back.is_empty() {
            return steps.then(&mut self.b, call);
        }
        let result = (self.b.ty(call) != TypeId::VOID).then(|| steps.copy(&mut self.b, call));
        if result.is_none() {
            steps.push(call);
        }
        for [target, temporary] in copies_back {
            let value = self.implicit(temporary, self.b.ty(target));
            self.store(target, value, &mut steps);
        }
        match result {
            Some(result) => steps.then(&mut self.b, result),
            None => steps.finish(&mut self.b),
        }
    }

    /// What is passed as `this`: the object itself, unless it cannot be written to directly.
    fn object_for(
        &mut self,
        method: FunctionId,
        object: Option<ExprId>,
        span: Span,
        before: &mut Steps,
        copies_back: &mut Vec<[ExprId; 2]>,
    ) -> ExprId {
        let ty = self.b.unit[self.b.unit[method].parameters[0]].ty;
        let Some(object) = object
            .or_else(|| self.this(span))
            .and_then(|object| self.as_base(object, ty))
        else {
            return self.b.fail(
                span,
                format!(
                    "`{}` is a method, which needs an object",
                    self.b.name(self.b.unit[method].name)
                ),
            );
        };
        if self.wiring.is_mesh_output(&self.b.unit, object) {
            return self.stand_in(object, ty, true, before, copies_back);
        }
        if self.b.ty(object) == ty && self.b.obstacle_to_writing(object).is_none() {
            return object;
        }
        let (value, temporary) = (self.plain(object), self.unset(ty, span));
        before.assign(&mut self.b, temporary, value);
        temporary
    }
}

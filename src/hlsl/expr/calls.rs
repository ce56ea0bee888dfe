//! Calls of the source's own functions, methods and operators.

use smallvec::SmallVec;

use super::{Steps, conversions::SPLAT};
use crate::{
    check::{Conversions, Direction, Mismatch, Tournament},
    hlsl::{
        Checker,
        intrinsics::Call,
        modifiers::Keywords,
        names::{Found, Meaning, OverloadKeys},
        types::Argument,
    },
    source::{List, Span, Symbol},
    syntax::ast::{self, Name},
    tree::{Body, ExprId, ExprKind, Flags, FunctionId, Storage, TypeId},
};

type Values = SmallVec<[ExprId; 6]>;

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
        let arguments = self.values(written);
        if let ast::ExprKind::Name(_) = self.ast[callee].kind
            && let keys = self.overloads_in_sight(name.symbol, &arguments)
            && !keys.is_empty()
        {
            return self.call_overloads(
                &keys,
                None,
                &Call {
                    name,
                    template: None,
                    arguments: &arguments,
                    span,
                },
            );
        }
        let Some(found) = self.find(callee) else {
            return self.b.poison(span);
        };
        let call = Call {
            name: found.name,
            template: found.arguments,
            arguments: &arguments,
            span,
        };
        match found.meaning {
            _ if self.has_error(&arguments) => self.b.poison(span),
            Meaning::Functions(key) => self.call_overloads(&[key], None, &call),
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

    fn overloads_in_sight(&self, name: Symbol, arguments: &[ExprId]) -> OverloadKeys {
        let mut keys = OverloadKeys::new();
        match self.lookup(name) {
            Some(Meaning::Functions(key)) => keys.push(key),
            Some(_) => return keys,
            None => {}
        }
        self.add_farther_overloads(name, arguments, &mut keys);
        keys
    }

    /// A variable may have an intrinsic's name, and not hide it from a call.
    fn call_variable(&mut self, found: Found, call: &Call) -> ExprId {
        let object = self.value_of(found);
        match self
            .predeclared(found.name)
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
        match self.find_in(record.space, call.name) {
            Meaning::Functions(key) => self.call_overloads(&[key], Some(object), call),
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
        let space = self.facts.record(ty)?.space;
        let symbol = self.b.session.names.find(&format!("operator{operator}"))?;
        let (object, arguments, meaning) = match self.names.member(space, symbol) {
            Some(method) => (Some(object), Values::from(arguments), method),
            None => (
                None,
                [object].iter().chain(arguments).copied().collect(),
                self.lookup(symbol)?,
            ),
        };
        let Meaning::Functions(key) = meaning else {
            return None;
        };
        Some(self.call_overloads(
            &[key],
            object,
            &Call {
                name: Name { symbol, span },
                template: None,
                arguments: &arguments,
                span,
            },
        ))
    }

    /// The parameters that a call's arguments go to, if the function takes that many.
    fn parameters_for(
        &self,
        function: FunctionId,
        count: usize,
    ) -> Option<impl Iterator<Item = (TypeId, Direction)>> {
        let facts = &self.functions[function];
        let takes = count <= facts.parameters.len()
            && facts.parameters[count..]
                .iter()
                .all(|parameter| parameter.default.is_some());
        takes.then(|| self.b.unit.signature(function).skip(facts.has_this.into()))
    }

    fn best_of(
        &self,
        candidates: &[FunctionId],
        arguments: &[ExprId],
    ) -> Result<FunctionId, Mismatch> {
        let mut tournament = Tournament::new(&self.facts, arguments);
        for &candidate in candidates {
            if let Some(parameters) = self.parameters_for(candidate, arguments.len()) {
                // What is passed by reference is copied if it must be converted.
                let copied = parameters.map(|(ty, direction)| {
                    (
                        ty,
                        if direction == Direction::Reference {
                            Direction::In
                        } else {
                            direction
                        },
                    )
                });
                tournament.enter(&self.b.unit, candidate, copied);
            }
        }
        // Of two that fit alike, the less general comes first.
        tournament.winner().or_else(|mismatch| {
            let generality = |&leader: &FunctionId| self.functions[leader].generality;
            let least = tournament
                .leaders()
                .min_by_key(generality)
                .ok_or(mismatch)?;
            let ties = tournament
                .leaders()
                .filter(|leader| generality(leader) == generality(&least));
            (ties.count() == 1).then_some(least).ok_or(mismatch)
        })
    }

    fn choose(
        &mut self,
        keys: &[Symbol],
        template: Option<&[Argument]>,
        arguments: &[ExprId],
    ) -> Result<FunctionId, Mismatch> {
        let types = arguments.iter().map(|&argument| self.b.ty(argument));
        if template.is_none()
            && let Some(exact) = self.functions.overloads.exact(&self.b.unit, keys[0], types)
            && !self.functions[exact].has_this
        {
            return Ok(exact);
        }
        let mut candidates = Vec::new();
        for &key in keys {
            if template.is_none() {
                candidates.extend(self.functions.overloads.named(key));
            }
            candidates.extend(self.function_instances(
                key,
                template.unwrap_or_default(),
                arguments,
            ));
        }
        // `using` gives a function a second key.
        candidates.sort_unstable();
        candidates.dedup();
        self.best_of(&candidates, arguments)
    }

    /// The worst conversion of an argument in a call that fits.
    fn worst_rank(&self, function: FunctionId, arguments: &[ExprId]) -> u32 {
        let pairs = self
            .parameters_for(function, arguments.len())
            .into_iter()
            .flatten()
            .zip(arguments);
        pairs
            .filter(|&((ty, _), &argument)| self.b.ty(argument) != ty)
            .filter_map(|((ty, _), &argument)| {
                self.facts
                    .rank(&self.b.unit, Some(argument), self.b.ty(argument), ty)
            })
            .max()
            .unwrap_or(0)
    }

    fn call_overloads(&mut self, keys: &[Symbol], object: Option<ExprId>, call: &Call) -> ExprId {
        if self.has_error(call.arguments) {
            return self.b.poison(call.span);
        }
        let Ok(template) = call
            .template
            .map(|written| self.arguments(written).ok_or(()))
            .transpose()
        else {
            return self.b.poison(call.span);
        };
        let chosen = self.choose(keys, template.as_deref(), call.arguments);
        let worst = chosen.map_or(u32::MAX, |function| {
            self.worst_rank(function, call.arguments)
        });
        // The source's functions overload the intrinsic of their name, and do not hide it.
        if worst > 0
            && object.is_none()
            && let Some(Meaning::Intrinsic(intrinsic, _, needs)) = self.predeclared(call.name)
        {
            let rival = self.intrinsic_fit(intrinsic, call);
            if rival == Some(true)
                || chosen.is_err() && !intrinsic.is_only_rows()
                || rival.is_some()
                    && (worst >= SPLAT
                        || chosen.is_ok_and(|function| self.here.function == Some(function)))
            {
                return self.call_intrinsic(intrinsic, needs, call);
            }
        }
        match chosen {
            Ok(function) => self.call_function(function, object, call.arguments, call.span),

            Err(mismatch) => {
                let plain = keys
                    .iter()
                    .flat_map(|&key| self.functions.overloads.named(key))
                    .map(|&function| {
                        (
                            self.describe_overload(function, call.name),
                            self.b.unit[function].span,
                        )
                    });
                let candidates = plain
                    .chain(keys.iter().flat_map(|&key| self.describe_templates(key)))
                    .collect();
                let name = self.b.name(call.name.symbol).to_owned();
                self.b
                    .mismatched_call(&name, call.arguments, mismatch, candidates, call.span)
            }
        }
    }

    fn describe_overload(&self, function: FunctionId, name: Name) -> String {
        let types = self
            .b
            .unit
            .parameter_types(function)
            .skip(self.functions[function].has_this.into());
        format!("{}{}", self.b.name(name.symbol), self.b.type_list(types))
    }

    /// A call whose arguments are known to fit.
    pub(in crate::hlsl) fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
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
            let argument = if facts.modifiers.has(Keywords::OUT) {
                self.settled(argument, &mut before)
            } else {
                argument
            };
            let parameter = &self.b.unit[self.b.unit[function].parameters[passed.len()]];
            let (ty, storage, is_literal) = (
                parameter.ty,
                parameter.qualifiers.storage,
                parameter.qualifiers.has(Flags::LITERAL),
            );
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
                    let value = self.implicit(argument, ty);
                    before.copy(&mut self.b, value)
                }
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
            self.need_body(function);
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
            && self.bit_field(argument).is_none()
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

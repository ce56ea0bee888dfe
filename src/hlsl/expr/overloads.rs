//! Chooses among the source's overloads, template instances and the intrinsic of their name.

use super::conversions::SPLAT;
use crate::{
    check::{Conversions, Direction, Mismatch, Tournament},
    hlsl::{
        Checker,
        intrinsics::{Call, Intrinsic},
        names::{Meaning, OverloadKeys},
        types::Argument,
    },
    source::Symbol,
    tree::{ExprId, FunctionId, TypeId},
};

impl Checker<'_> {
    pub(super) fn overloads_in_sight(&self, name: Symbol, arguments: &[ExprId]) -> OverloadKeys {
        let mut keys = OverloadKeys::new();
        match self.lookup(name) {
            Some(Meaning::Functions(key)) => keys.push(key),
            Some(_) => return keys,
            None => {}
        }
        self.add_farther_overloads(name, arguments, &mut keys);
        keys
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
                // What is passed by reference is copied if it must be converted, and a base is
                // written in its place in the derived struct.
                let copied = parameters
                    .zip(arguments)
                    .map(|((ty, direction), &argument)| {
                        let is_base = || {
                            self.facts
                                .path_to_base(&self.b.unit, self.b.ty(argument), ty)
                                .is_some()
                        };
                        match direction {
                            Direction::Out | Direction::InOut if !is_base() => (ty, direction),
                            _ => (ty, Direction::In),
                        }
                    });
                tournament.enter(&self.b.unit, candidate, copied);
            }
        }
        // Of two that fit alike, the less general comes first.
        let generality = |&leader: &FunctionId| self.functions[leader].generality;
        let least_general = tournament.leaders().min_by_key(generality).filter(|least| {
            let mut others = tournament.leaders().filter(|leader| leader != least);
            others.all(|other| generality(&other) > generality(least))
        });
        match least_general {
            Some(least) if tournament.is_tied() => Ok(least),
            _ => tournament
                .winner()
                .or_else(|mismatch| least_general.ok_or(mismatch)),
        }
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

    pub(super) fn call_overloads(
        &mut self,
        keys: &[Symbol],
        object: Option<ExprId>,
        call: &Call,
    ) -> ExprId {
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
        if object.is_none()
            && let Some(Meaning::Intrinsic(intrinsic, _, needs)) = self.predeclared(call.name)
            && self.prefers_intrinsic(intrinsic, chosen.ok(), call)
        {
            return self.call_intrinsic(intrinsic, needs, call);
        }
        match chosen {
            Ok(function) => self.call_function(function, object, call.arguments, call.span),

            Err(mismatch) => {
                let overloads = keys
                    .iter()
                    .flat_map(|&key| self.functions.overloads.named(key));
                let candidates: Vec<_> = overloads
                    .map(|&function| {
                        self.b.describe_function(
                            function,
                            self.functions[function].has_this.into(),
                            call.arguments,
                        )
                    })
                    .collect();
                let templates: Vec<_> = keys
                    .iter()
                    .flat_map(|&key| self.template_spans(key))
                    .collect();
                let (name, tournament) = (
                    self.b.name(call.name.symbol).to_owned(),
                    Tournament::new(&self.facts, call.arguments),
                );
                let failed =
                    self.b
                        .mismatched_call(&name, &tournament, mismatch, &candidates, call.span);
                if let Some(error) = self.b.session.diagnostics.last_mut() {
                    for span in templates {
                        error.label(
                            span,
                            "this template's arguments do not follow from the call's",
                        );
                    }
                }
                failed
            }
        }
    }

    /// The source's functions overload the intrinsic of their name, and do not hide it.
    fn prefers_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        rival: Option<FunctionId>,
        call: &Call,
    ) -> bool {
        let Some(rival) = rival else {
            return !intrinsic.is_only_rows() || self.intrinsic_fit(intrinsic, call).is_some();
        };
        let (facts, worst) = (
            &self.functions[rival],
            self.worst_rank(rival, call.arguments),
        );
        // A template's body is checked late, but does not see what was declared after it.
        let is_later = self.names.spaces[facts.space].record.is_none()
            && self.here.function.is_some_and(|caller| {
                self.functions[caller].declaration < facts.declaration
                    && self.names.spaces[self.here.space].is_in_template
            });
        if worst == 0 && !is_later {
            return false;
        }
        self.intrinsic_fit(intrinsic, call).is_some_and(|is_exact| {
            is_exact || is_later || worst >= SPLAT || self.here.function == Some(rival)
        })
    }
}

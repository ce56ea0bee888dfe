//! Chooses among the source's overloads, template instances and the intrinsic of their name.

use super::conversions::SPLAT;
use crate::{
    check::{Conversions, Direction, Mismatch, Tournament},
    hlsl::{
        Checker,
        intrinsics::{Call, Intrinsic},
        names::{Meaning, OverloadSet},
    },
    tree::{ExprId, FunctionId, TypeId},
};

impl Checker<'_> {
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
        let most_specialised = self.most_specialised(tournament.leaders(), arguments.len());
        match most_specialised {
            Some(function) if tournament.is_tied() => Ok(function),
            _ => tournament
                .winner()
                .or_else(|mismatch| most_specialised.ok_or(mismatch)),
        }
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
        sets: &[OverloadSet],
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
        let candidates = self.candidates(sets, template.as_deref(), call.arguments);
        let chosen = self.best_of(&candidates.functions, call.arguments);
        if object.is_none()
            && let Some(Meaning::Intrinsic(intrinsic, _, needs)) = self.predeclared(call.name)
            && self.prefers_intrinsic(intrinsic, chosen.ok(), call)
        {
            return self.call_intrinsic(intrinsic, needs, call);
        }
        match chosen {
            Ok(function) => self.call_function(function, object, call.arguments, call.span),
            Err(mismatch) => {
                let described: Vec<_> = candidates
                    .functions
                    .iter()
                    .map(|&function| {
                        self.b.describe_function(
                            function,
                            self.functions[function].has_this.into(),
                            call.arguments,
                        )
                    })
                    .collect();
                let (name, tournament) = (
                    self.b.name(call.name.symbol).to_owned(),
                    Tournament::new(&self.facts, call.arguments),
                );
                let failed =
                    self.b
                        .mismatched_call(&name, &tournament, mismatch, &described, call.span);
                self.explain_rejected_templates(&candidates, call);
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
        let worst = self.worst_rank(rival, call.arguments);
        if worst == 0 {
            return false;
        }
        self.intrinsic_fit(intrinsic, call)
            .is_some_and(|is_exact| is_exact || worst >= SPLAT || self.here.function == Some(rival))
    }
}

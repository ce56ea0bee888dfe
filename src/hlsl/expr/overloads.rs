//! Overload resolution among the source's functions, template instances and the intrinsic of their
//! name.

use smallvec::SmallVec;

use crate::{
    check::{Conversions, Direction, Mismatch, Rank},
    hlsl::{
        Checker,
        intrinsics::Call,
        names::{Meaning, OverloadSet},
        sema::{distance, is_literal},
    },
    tree::{ExprId, FunctionId, TypeId, index::Role},
};

/// How a call names its function.
#[derive(Clone, Copy)]
pub enum Callee {
    /// `f(…)` or `::f(…)`, which may also mean an intrinsic.
    Unqualified,
    /// `N::f(…)`, or an operator that is no method.
    Qualified,
    Method(ExprId),
}

impl Checker<'_, '_> {
    /// The types of the parameters that a call's arguments go to.
    fn parameters_of(&self, function: FunctionId) -> impl Iterator<Item = (TypeId, Direction)> {
        let skipped = self.functions[function].has_this.into();
        self.sema.b.unit.signature(function).skip(skipped)
    }

    /// What its arguments' conversions cost a call; none if the function is not viable.
    fn call_cost(&self, function: FunctionId, arguments: &[ExprId]) -> Option<Rank> {
        let left_out = self.functions[function].parameters.get(arguments.len()..)?;
        if left_out.iter().any(|parameter| parameter.default.is_none()) {
            return None;
        }
        let unit = &self.sema.b.unit;
        let cost = |((ty, direction), &argument): ((TypeId, Direction), &ExprId)| {
            // What is passed by reference is copied if it must be converted, and a base is written
            // in its place in the derived struct.
            let is_base = || {
                self.sema
                    .facts
                    .path_to_base(unit, unit[argument].ty, ty)
                    .is_some()
            };
            let direction = match direction {
                Direction::Out | Direction::InOut if !is_base() => direction,
                _ => Direction::In,
            };
            self.sema.facts.rank_argument(unit, argument, ty, direction)
        };
        let mut costs = self.parameters_of(function).zip(arguments).map(cost);
        costs.try_fold(0, |total: Rank, cost| Some(total.saturating_add(cost?)))
    }

    fn best_viable(
        &self,
        candidates: &[FunctionId],
        arguments: &[ExprId],
    ) -> Result<(FunctionId, Rank), Mismatch> {
        let viable =
            |&function: &FunctionId| Some((function, self.call_cost(function, arguments)?));
        let mut best: SmallVec<[_; 4]> = candidates.iter().filter_map(viable).collect();
        let least = best.iter().map(|it| it.1).min().ok_or(Mismatch::NoneFits)?;
        best.retain(|it| it.1 == least);
        let tied = || best.iter().map(|it| it.0);
        let chosen = match best[..] {
            [(only, _)] => Some(only),
            _ => self
                .most_specialised(tied(), arguments.len())
                .or_else(|| self.nearest(tied(), arguments)),
        };
        Ok((chosen.ok_or(Mismatch::Ambiguous)?, least))
    }

    /// Breaks a tie by how near the parameters' types are. DXC finds `f(1)` ambiguous between `int` and
    /// `uint`, but the specification's literal is an `int`, so a literal always breaks one.
    fn nearest(
        &self,
        tied: impl Iterator<Item = FunctionId>,
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let of_argument = |((ty, _), &argument): ((TypeId, Direction), &ExprId)| {
            let given = self.sema.b.ty(argument);
            let counts = self.sema.conventions.breaks_overload_ties
                || is_literal(&self.sema.b.unit, argument);
            match ty.numeric().zip(given.numeric()) {
                Some(((scalar, shape), (own, from))) if counts && ty != given => {
                    let resized = shape.components().abs_diff(from.components());
                    1 + distance(own, scalar) + 32 * usize::from(resized)
                }
                _ => 0,
            }
        };
        let total = |function| {
            self.parameters_of(function)
                .zip(arguments)
                .map(of_argument)
                .sum()
        };
        let mut ranked: SmallVec<[(usize, _); 4]> = tied.map(|it| (total(it), it)).collect();
        ranked.sort_unstable();
        (ranked[0].0 < ranked[1].0).then_some(ranked[0].1)
    }

    pub(super) fn call_overloads(
        &mut self,
        sets: &[OverloadSet],
        callee: Callee,
        call: &Call,
    ) -> ExprId {
        let template = (!self.sema.has_error(call.arguments)).then(|| {
            let arguments = |written| self.template_arguments(written).ok_or(());
            call.template.map(arguments).transpose()
        });
        let Some(Ok(template)) = template else {
            if self.sema.b.is_indexing() {
                self.note_overloads(call.name, sets);
            }

            return self.sema.b.poison(call.span);
        };
        let candidates = self.candidates(sets, template.as_deref(), call);
        let chosen = self.best_viable(&candidates.functions, call.arguments);
        if let Callee::Unqualified = callee
            && let Some(intrinsic) = self.call_intrinsic_instead(chosen.ok(), call)
        {
            return intrinsic;
        }
        match chosen {
            _ if !self.sema.b.is_indexing() => {}
            Ok((function, _)) => self.note_function(call.name, Role::Use, function),
            Err(_) => self.note_overloads(call.name, sets),
        }
        let mismatch = match (chosen, callee) {
            (Ok((method, _)), Callee::Method(object)) => {
                return self.call_function(method, Some(object), call.arguments, call.span);
            }
            (Ok((function, _)), _) => {
                return self.call_function(function, None, call.arguments, call.span);
            }
            (Err(mismatch), _) => mismatch,
        };
        let describe = |&function: &FunctionId| {
            let skipped = self.functions[function].has_this.into();
            self.sema
                .b
                .describe_function(function, skipped, call.arguments)
        };
        let described: Vec<_> = candidates.functions.iter().map(describe).collect();
        let name = self.sema.b.name(call.name.symbol).to_owned();
        let failed = self.sema.b.mismatched_call(
            &name,
            &self.sema.facts,
            call.arguments,
            mismatch,
            &described,
            call.span,
        );
        self.explain_rejected_templates(&candidates);
        failed
    }

    /// The source's functions overload the intrinsic of their name. Only methods hide it.
    fn call_intrinsic_instead(
        &mut self,
        rival: Option<(FunctionId, Rank)>,
        call: &Call,
    ) -> Option<ExprId> {
        let Meaning::Intrinsic(intrinsic, _, needs) = self.predeclared(call.name)? else {
            return None;
        };
        if let Some((function, cost)) = rival {
            let is_method = self.names.contexts[self.functions[function].context]
                .record
                .is_some();
            // HLSL has no recursion, so a function that calls its own name means the intrinsic.
            let yields = self.sema.conventions.intrinsic_beats_overloads
                || self.here.function == Some(function)
                || self.intrinsics().intrinsic_cost(intrinsic, call)? < cost;
            let has_aggregate =
                (call.arguments.iter()).any(|&it| self.sema.b.ty(it).numeric().is_none());
            if is_method || !yields || intrinsic.is_last_resort(has_aggregate) {
                return None;
            }
        }
        // DXC drops the template arguments that are given to an intrinsic which takes none.
        self.sfinae(|this| Some(this.call_intrinsic(intrinsic, needs, call)))
    }
}

//! Calls of the intrinsics that are rows of a table.

use super::{
    super::{Checker, declare::QuadUse, expr::Steps},
    Call, Intrinsic, Values,
};
use crate::{
    builtins::{Conditions, HLSL_FUNCTIONS, NeedsId, Parameter, Pattern},
    check::{Direction, Mismatch, Resolved, Tournament},
    options::Stages,
    source::Span,
    tree::{ExprId, Number, RowId, TypeId},
};

impl Checker<'_> {
    /// Whether an intrinsic takes a call's arguments as they are; none if it does not take them at
    /// all.
    pub(in crate::hlsl) fn intrinsic_fit(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
    ) -> Option<bool> {
        let rows = HLSL_FUNCTIONS.get(self.b.name(call.name.symbol));
        if !intrinsic.is_only_rows() {
            return call
                .arguments
                .iter()
                .all(|&argument| self.b.ty(argument).numeric().is_some())
                .then_some(false);
        }
        let resolved = self.resolve(rows, call.arguments).ok()?;
        Some(
            self.b
                .signature(resolved, call.arguments)?
                .iter()
                .zip(call.arguments)
                .all(|(&(ty, _), &argument)| self.b.ty(argument) == ty),
        )
    }

    fn resolve(
        &mut self,
        rows: &'static [(NeedsId, RowId)],
        arguments: &[ExprId],
    ) -> Result<Resolved, Mismatch> {
        let mut tournament = Tournament::new(&self.facts, arguments);
        let present = rows
            .iter()
            .filter(|row| self.dialect.has(row.0))
            .map(|row| row.1);
        self.b
            .enter_builtins(&mut tournament, present, |resolved| resolved);
        // Rows that tie are alike but for their types, and the first is the most usual.
        tournament
            .winner()
            .or_else(|mismatch| tournament.leaders().next().ok_or(mismatch))
    }

    pub(super) fn call_named(&mut self, call: &Call) -> ExprId {
        self.call_among(
            HLSL_FUNCTIONS.get(self.b.name(call.name.symbol)),
            call.arguments,
            call.span,
        )
    }

    /// Calls the best of the rows that have a name.
    pub(in crate::hlsl) fn call_rows(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        self.call_among(HLSL_FUNCTIONS.get(name), arguments, span)
    }

    pub(super) fn call_among(
        &mut self,
        rows: &'static [(NeedsId, RowId)],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        if self.has_error(arguments) {
            return self.b.poison(span);
        }
        // A side of 1 does not matter to an intrinsic, unless the result has it too.
        let mut passed = Values::from(arguments);
        let resolved = self.resolve(rows, arguments).or_else(|_| {
            passed
                .iter_mut()
                .for_each(|argument| *argument = self.without_unit_sides(*argument));
            self.resolve(rows, &passed)
        });
        let Ok(resolved) = resolved else {
            return self.report_rows(rows, arguments, span);
        };
        let (mut before, mut copies_back) = (Steps::default(), Vec::new());
        let signature = self.b.signature(resolved, &passed).unwrap_or_default();
        for (argument, (ty, direction)) in passed.iter_mut().zip(signature) {
            *argument = match direction {
                Direction::In => self.implicit(*argument, ty),
                Direction::Out
                    if !self.is_copied_plainly(*argument, ty)
                        && self.require_writable(*argument) =>
                {
                    self.stand_in(*argument, ty, false, &mut before, &mut copies_back)
                }
                _ => *argument,
            };
        }
        self.note_needs(rows, resolved, span);
        let call = self
            .b
            .call_builtin(resolved, &passed, span, |_, converted, _| converted);
        // `sqrt(2.0)` has no more of a type than `2.0` has.
        let is_float_literal =
            |&argument: &ExprId| matches!(self.literal_value(argument), Some(Number::Float(_)));
        if arguments.iter().all(is_float_literal)
            && self.b.ty(call) == TypeId::FLOAT
            && let Some(value) = self.b.unit.number(call)
        {
            return self.untyped(value, span);
        }
        self.copying_back(before, call, copies_back)
    }

    pub(super) fn without_unit_sides(&mut self, value: ExprId) -> ExprId {
        match self.b.ty(value).numeric() {
            Some((scalar, shape)) if shape != shape.machine() => {
                self.convert(value, TypeId::new(scalar, shape.machine()))
            }
            _ => value,
        }
    }

    fn note_needs(&mut self, rows: &[(NeedsId, RowId)], resolved: Resolved, span: Span) {
        let Some(needs) = rows
            .iter()
            .find(|row| row.1 == resolved.row)
            .map(|row| row.0.get())
        else {
            return;
        };
        let takes_quads = needs.conditions.contains(Conditions::DERIVATIVES);
        // A library's stages share their functions, so dead code is no excuse there.
        if !takes_quads || self.dialect.stage.is_none() {
            self.demand(needs.stages, shown(resolved.row.get().name()), span);
        }
        if let Some(function) = self.here.function.filter(|_| takes_quads) {
            let usage = match resolved.row.get().parameters().first() {
                _ if needs.stages != Stages::ALL => QuadUse::Derivative,
                Some(Parameter {
                    ty: Pattern::Image(_),
                    ..
                }) => QuadUse::Sampling,
                _ => QuadUse::Exchange,
            };
            let quads = &mut self.functions[function].quads;
            *quads = quads
                .filter(|earlier| earlier.0 >= usage)
                .or(Some((usage, span)));
        }
    }

    #[cold]
    fn report_rows(
        &mut self,
        rows: &[(NeedsId, RowId)],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let name = rows.first().map_or("", |row| row.1.get().name());
        let is_method = name.starts_with("Texture.") || name.starts_with("RayQuery.");
        let relevant: Vec<_> = rows
            .iter()
            .filter(|row| self.dialect.has(row.0) && !self.b.is_for_other_image(row.1, arguments))
            .collect();
        if is_method && relevant.is_empty() {
            return self.b.fail(
                span,
                format!(
                    "`{}` has no method `{}`",
                    self.b.type_name(self.b.ty(arguments[0])),
                    shown(name)
                ),
            );
        }
        let candidates: Vec<_> = relevant
            .into_iter()
            .map(|row| {
                let mut candidate = self.b.describe_builtin(row.1, arguments);
                candidate.parameters.drain(..usize::from(is_method));
                candidate
            })
            .collect();
        let tournament = Tournament::new(&self.facts, &arguments[usize::from(is_method)..]);
        self.b.mismatched_call(
            shown(name),
            &tournament,
            Mismatch::NoneFits,
            &candidates,
            span,
        )
    }
}

/// A row's name as a shader would know it.
fn shown(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

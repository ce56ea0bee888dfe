//! Calls of the intrinsics that are rows of a table.

use super::{
    super::{
        Checker,
        declare::QuadUse,
        expr::{Steps, nearest_scalar, scalar_cost},
    },
    Call, Intrinsic, Values,
};
use crate::{
    builtins::{
        Conditions, HLSL_FUNCTIONS, Mode, NeedsId, Parameter, Pattern, Row, ScalarPattern,
        ShapePattern,
    },
    check::{Conversions, Direction, Mismatch, Rank, Resolved},
    options::Stages,
    source::Span,
    tree::{ExprId, Number, RowId, Scalar, Shape, TypeId},
};

impl Checker<'_> {
    /// What the conversions of a call's arguments cost an intrinsic; none if it cannot take them.
    pub(in crate::hlsl) fn intrinsic_cost(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
    ) -> Option<Rank> {
        if intrinsic.is_only_rows() {
            let rows = HLSL_FUNCTIONS.get(self.b.name(call.name.symbol));
            return Some(self.resolve(rows, call.arguments)?.1);
        }
        let common = self.common_scalar(call.arguments.iter().copied())?;
        let scalars = call
            .arguments
            .iter()
            .filter_map(|&it| self.b.ty(it).scalar());
        Some(scalars.map(|scalar| scalar_cost(scalar, common)).sum())
    }

    /// Whether the best row for a call would change the bits of an argument before it sees them.
    pub(super) fn converts_by_value(&mut self, call: &Call) -> bool {
        let rows = HLSL_FUNCTIONS.get(self.b.name(call.name.symbol));
        let signature = self
            .resolve(rows, call.arguments)
            .and_then(|(resolved, _)| self.b.signature(resolved, call.arguments));
        let machine = |ty: TypeId| ty.scalar().map(Scalar::machine);
        let mut pairs = signature.iter().flatten().zip(call.arguments);
        pairs.any(|(&(ty, direction), &argument)| {
            direction == Direction::In
                && self.literal_value(argument).is_none()
                && machine(ty) != machine(self.b.ty(argument))
        })
    }

    /// The best row for some arguments, and what converting them costs. Of rows that tie, the first is
    /// the most usual.
    fn resolve(
        &mut self,
        rows: &[(NeedsId, RowId)],
        arguments: &[ExprId],
    ) -> Option<(Resolved, Rank)> {
        let mut best: Option<(Resolved, [Rank; 2])> = None;
        for &(needs, row) in rows {
            if self.dialect.has(needs)
                && let Some((resolved, costs)) = self.deduce_row(row, arguments)
                && best.is_none_or(|best| costs < best.1)
            {
                best = Some((resolved, costs));
                if costs == [0; 2] {
                    break;
                }
            }
        }
        best.map(|(resolved, [_, of_arguments])| (resolved, of_arguments))
    }

    /// A type variable is the scalar that its arguments meet in, or the nearest that the row has.
    /// Gives what that detour costs, and what the arguments' conversions do.
    fn deduce_row(&mut self, id: RowId, arguments: &[ExprId]) -> Option<(Resolved, [Rank; 2])> {
        let row = id.get();
        let (mut instance, mut detour) = (self.b.guess(row, arguments)?, 0);
        for (variable, scalar) in instance.scalars.iter_mut().enumerate() {
            let bound = || {
                arguments.iter().zip(row.parameter_sequence()).filter(|(_, it)| matches!(it.ty, Pattern::Numeric(ScalarPattern::Variable(own), _) if usize::from(own) == variable))
            };
            // Neither an image nor what is passed by reference can be converted.
            let is_fixed =
                variable == 0 && row.has_image() || bound().any(|(_, it)| it.mode == Mode::Ref);
            let common = self
                .common_scalar(bound().map(|(&argument, _)| argument))
                .filter(|_| !is_fixed)
                .unwrap_or(*scalar);
            *scalar = match row.admits(variable, common) {
                true => common,
                false if is_fixed => return None,
                false => nearest_scalar(common, |it| row.admits(variable, it))?,
            };
            detour += scalar_cost(common, *scalar);
        }
        if !self.conventions.reshapes_intrinsic_arguments && self.needs_reshaping(row, arguments) {
            return None;
        }
        let resolved = Resolved { row: id, instance };
        let signature = self.b.signature(resolved, arguments)?;
        let costs = signature
            .iter()
            .zip(arguments)
            .map(|(&(ty, direction), &argument)| {
                self.facts
                    .rank_argument(&self.b.unit, argument, ty, direction)
            });
        let cost = costs.sum::<Option<Rank>>()?;
        // A row of fixed types is as far from the arguments as their conversions take it.
        Some((
            resolved,
            [if row.constrains(0) { detour } else { cost }, cost],
        ))
    }

    /// Whether a scalar parameter is given more, or a matrix and a vector stand for one shape.
    fn needs_reshaping(&self, row: &Row, arguments: &[ExprId]) -> bool {
        let (mut has_vector, mut has_matrix) = (false, false);
        for (&argument, parameter) in arguments.iter().zip(row.parameter_sequence()) {
            let shape = self
                .b
                .ty(argument)
                .shape()
                .map_or(Shape::Scalar, Shape::machine);
            match (parameter.ty, shape) {
                (_, Shape::Scalar) => {}
                (Pattern::Numeric(_, ShapePattern::Fixed(Shape::Scalar)), _) => return true,
                (Pattern::Numeric(_, ShapePattern::Any), Shape::Vector(_)) => has_vector = true,
                (Pattern::Numeric(_, ShapePattern::Any), _) => has_matrix = true,
                _ => {}
            }
        }
        has_vector && has_matrix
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
        let resolved = self.resolve(rows, arguments).or_else(|| {
            passed
                .iter_mut()
                .for_each(|argument| *argument = self.without_unit_sides(*argument));
            self.resolve(rows, &passed)
        });
        let Some((resolved, _)) = resolved else {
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

        self.b.mismatched_call(
            shown(name),
            &self.facts,
            &arguments[usize::from(is_method)..],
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
